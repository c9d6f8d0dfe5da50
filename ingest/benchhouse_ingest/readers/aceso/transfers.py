"""Transfers between GPUs: `prim_*gpus.csv` for a collective, and `p2p_*_node.csv` from one GPU to another."""

import re
from collections.abc import Iterator

from benchhouse_ingest.errors import ReadError
from benchhouse_ingest.files.raw_file import RawFile
from benchhouse_ingest.parsing.numbers import decimal_marks, looks_numeric, parse_number, whole
from benchhouse_ingest.parsing.tables import DELIMITERS, Table, cut_line_note, has_columns, split_rows
from benchhouse_ingest.reader import Int, Reader, Record, Row, Run, each_file, settings_json

_COLUMNS = ("data_size(MB)", "time(ms)")
_COLLECTIVE_NAME = re.compile(
    r"prim_(?:(?P<model>.+)_)?(?P<test>all_gather|all_reduce|reduce_scatter|all_to_all)_(?P<devices>\d{1,9})gpus", re.I
)
_P2P_NAME = re.compile(r"p2p_(?:(?:inter|intra)_node|band)", re.I)
# The profiler always sends these sizes, in MiB.
_P2P_SIZES = re.compile(rb"1,2,4,8,16,32,64,128,256,512,1024\s*\n\d+\.\d\d,")
_SPEED = re.compile(r"\d+\.\d\d")
_STARTS_AS_NUMBER = re.compile(r"[-+]?[\d.,]+(?:e[-+]?\d+)?|nan|inf", re.I)


class AcesoTransfer(Row):
    """A collective has a time, of 1000000000 if it was not tried and 1000000 if it failed. The others have a speed."""

    dataset = "aceso_transfers"
    test: str
    size_mib: Int
    time_ms: float | None
    gib_per_s: float | None


def _record(file: RawFile, run: Run, transfers: list[tuple[int, AcesoTransfer]]) -> Record:
    by_size: dict[int, AcesoTransfer] = {}
    for line, transfer in transfers:
        if not 0 <= transfer.size_mib < 2**40:
            raise ReadError(f"{transfer.size_mib} MiB is no size of a transfer", line)
        if by_size.setdefault(transfer.size_mib, transfer) != transfer:
            raise ReadError(f"the size {transfer.size_mib} comes twice, with different numbers", line)
    rows = [by_size[size] for size in sorted(by_size)]
    run.machine_folder = file.folder
    numbers = [(row.size_mib, row.time_ms, row.gib_per_s) for row in rows]
    return Record((run.model, run.settings, numbers), [run, *rows], file)


def _read_collective(file: RawFile) -> Iterator[Record]:
    name = _COLLECTIVE_NAME.match(file.name)
    test = name["test"].lower() if name else "collective"
    transfers = []
    for row in Table(file, *_COLUMNS).rows:
        size = row.integer(_COLUMNS[0])
        if size is None:
            raise ReadError("the row has no size", row.line)
        transfers.append((row.line, AcesoTransfer(test, size, row.number(_COLUMNS[1]), None)))
    if not transfers:
        raise ReadError(file.notes[-1] if file.notes else "it has a header, but no row")
    devices = int(name["devices"]) if name else None
    settings = settings_json({"test": test, "devices": devices})
    yield _record(file, Run(model=name["model"] if name else None, settings=settings, devices=devices), transfers)


def _recognises_p2p(file: RawFile) -> bool:
    # Two rows of bare numbers could be anything, so the name or the exact sizes must vouch for them.
    is_named = _P2P_NAME.match(file.name) is not None and file.name.lower().endswith((".csv", ".tsv", ".log"))
    return is_named or _P2P_SIZES.match(file.head) is not None


def _p2p_rows(file: RawFile) -> list[tuple[int, list[str]]]:
    for delimiter in reversed(DELIMITERS):  # the comma last, as it may be a decimal mark
        rows = [
            (line, [cell for cell in cells if cell])
            for line, cells in split_rows(file.text, delimiter)
            if _STARTS_AS_NUMBER.fullmatch(cells[0])
        ]
        if rows and len(rows[0][1]) > 1 and all(map(looks_numeric, rows[0][1])):
            return rows
    raise ReadError("it should start with a row of sizes in MiB, above a row of speeds in GiB/s")


def _read_p2p(file: RawFile) -> Iterator[Record]:
    """The profiler appends two rows each time that it runs."""
    rows = _p2p_rows(file)
    line, last = rows[-1]
    is_cut = len(last) < len(rows[0][1]) or [bool(_SPEED.fullmatch(cell)) for cell in last[-2:]] == [True, False]
    if len(rows) % 2 or (is_cut and not file.text.endswith(("\n", "\r"))):
        if len(rows) <= 2:
            raise ReadError("it holds no whole row of speeds", line)
        file.notes.append(cut_line_note(line))
        rows.pop()
    name = _P2P_NAME.match(file.name)
    test = name[0].lower().removesuffix("_band") if name else "p2p"
    marks = decimal_marks(cell for _, cells in rows for cell in cells)
    for (above, written), (line, speeds) in zip(rows[::2], rows[1::2], strict=False):
        if len(written) != len(speeds) or speeds == written:
            raise ReadError("each row of sizes should be followed by a row of as many speeds", line)
        sizes = [whole(parse_number(cell, marks, "the size", above), "the size", above) or 0 for cell in written]
        if sizes != sorted(sizes):
            raise ReadError("the sizes should grow from left to right; save them ungrouped", above)
        transfers = [
            (line, AcesoTransfer(test, size, None, parse_number(speed, marks, "the speed", line)))
            for size, speed in zip(sizes, speeds, strict=True)
        ]
        yield _record(file, Run(settings=settings_json({"test": test})), transfers)


READERS = [
    Reader(
        format="aceso_collective",
        description="Aceso's profiles of collectives, prim_*gpus.csv",
        version=2,
        rows=(AcesoTransfer,),
        recognises=lambda file: has_columns(file, *_COLUMNS),
        read=each_file(_read_collective),
    ),
    Reader(
        format="aceso_p2p",
        description="Aceso's profiles of point-to-point transfers, p2p_*_node.csv",
        version=1,
        rows=(AcesoTransfer,),
        recognises=_recognises_p2p,
        read=each_file(_read_p2p),
    ),
]
