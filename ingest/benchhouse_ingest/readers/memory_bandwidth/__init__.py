"""CSV files of the `bandwidth` memory benchmark: a title, then a named section for each test."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from benchhouse_ingest.errors import ReadError
from benchhouse_ingest.files.raw_file import RawFile
from benchhouse_ingest.parsing.numbers import decimal_marks, parse_number, whole
from benchhouse_ingest.parsing.tables import cut_line_note, is_cut_number, split_rows
from benchhouse_ingest.reader import Int, Reader, Record, Row, Run, each_file

_TEST = r"(?:sequential|random) [^\r\n]{0,60}(?:reads?|writes?|copy)"
_FIRST_SECTION = re.compile(
    rf'^\W*{_TEST}[^\r\n]{{0,20}}[\r\n](?:.*\n){{0,5}}?[\s,;|]*"?\d[\d.,]*?"? *[,;\t|]', re.I | re.M
)
_TEST_NAME = re.compile(r"(?:sequential|random) ", re.I)
_SYSTEM = re.compile(r"\s*\b(?:GNU/Linux|Linux|Darwin|macOS|Mac OS|Windows|Cygwin|FreeBSD|Android)\b.*")
_NUMBER = re.compile(r"[-+]?(?:\d[\d., ]*(?:e[-+]?\d+)?|nan|inf)", re.I)


class BandwidthPoint(Row):
    dataset = "bandwidth_points"
    test: str
    size_bytes: Int
    mib_per_s: float | None


@dataclass
class _Sweep:
    title: str
    points: dict[tuple[str, int], float | None] = field(default_factory=dict)


def _recognises(file: RawFile) -> bool:
    start = file.head[:4096].lower()
    return (b"sequential " in start or b"random " in start) and _FIRST_SECTION.search(file.head_text) is not None


def _rows(file: RawFile) -> list[tuple[int, list[str]]]:
    delimiter = next((mark for mark in ";\t|" if re.search(rf"^\"?[\d.,]+\"? *\{mark}", file.text, re.M)), ",")
    rows = [(line, [cell for cell in cells if cell]) for line, cells in split_rows(file.text, delimiter)]
    line, last = rows[-1]
    if not file.text.endswith(("\n", "\r")) and _NUMBER.fullmatch(last[0]):
        earlier = [cells[1] for _, cells in rows[-200:-1] if len(cells) == 2 and _NUMBER.fullmatch(cells[0])]
        if len(last) < 2 or is_cut_number(last[1], earlier):
            file.notes.append(cut_line_note(line))
            rows.pop()
    return rows


def _sweeps(file: RawFile) -> list[_Sweep]:
    rows = _rows(file)
    marks = decimal_marks(cell for _, cells in rows for cell in cells)
    sweeps: list[_Sweep] = []
    headings: list[str] = []  # the lines since the last row
    test = ""
    for line, cells in rows:
        if not _NUMBER.fullmatch(cells[0]) or not (test or any(map(_TEST_NAME.match, headings))):
            headings.append(" ".join(", ".join(cells).split()))
            continue
        size = whole(parse_number(cells[0], marks, "the size", line), "the size", line)
        if named := [index for index, heading in enumerate(headings) if _TEST_NAME.match(heading)]:
            test = headings[named[-1]]
            # A file that was appended to starts its tests over.
            if not sweeps or any(name == test for name, _ in sweeps[-1].points):
                titles = headings[: named[0]] or [sweeps[-1].title if sweeps else ""]
                sweeps.append(_Sweep(titles[-1]))
        elif headings and (test, size) in sweeps[-1].points:
            test = headings[-1]  # the sizes start over, so this was no log line, but a test of another kind
        headings = []
        if size is None or len(cells) > 2:
            raise ReadError("a row should hold a size in bytes and a speed, and nothing else", line)
        if (test, size) in sweeps[-1].points:
            raise ReadError(f"{test} has the size {size} twice", line)
        sweeps[-1].points[test, size] = parse_number("".join(cells[1:]), marks, "the speed", line)
    if not sweeps:
        raise ReadError("it holds no whole row")
    return sweeps


def _read(file: RawFile) -> Iterator[Record]:
    for sweep in _sweeps(file):
        points = [BandwidthPoint(test, size, speed) for (test, size), speed in sweep.points.items()]
        run = Run(
            hardware=_SYSTEM.sub("", sweep.title).strip(", ") or None,
            machine_folder=file.folder.removesuffix("/bandwidth"),
        )
        yield Record(
            [(test.lower(), size, speed) for (test, size), speed in sweep.points.items()], [run, *points], file
        )


READERS = [
    Reader(
        format="bandwidth",
        description="CSV files of the bandwidth memory benchmark",
        version=1,
        rows=(BandwidthPoint,),
        recognises=_recognises,
        read=each_file(_read),
    )
]
