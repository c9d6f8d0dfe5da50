"""`<config>_stage<S>_rank<R>.csv`: one iteration, as one GPU process saw it. All ranks of a config are one run."""

import re
from collections.abc import Iterator

from benchhouse_ingest.errors import ReadError
from benchhouse_ingest.files.raw_file import RawFile
from benchhouse_ingest.parsing.numbers import looks_numeric
from benchhouse_ingest.parsing.tables import Table, column_key, has_columns
from benchhouse_ingest.reader import Int, Reader, Record, Row, Run, settings_json
from benchhouse_ingest.readers.aceso.layout import AcesoSetup, model_name, read_setup

_NAME = re.compile(r"(?:(?P<config>.*)_)?stage(?P<stage>\d{1,6})_rank(?P<rank>\d{1,6})\.\w+", re.I)
_REQUIRED = ("global_batch_size", "time")
_MEMORY = ("allocated", "max_allocated", "reserved", "max_reserved")
_NO_TIMERS = {column_key(name) for name in (*_REQUIRED, *_MEMORY, "total_mb", "")}


class AcesoRank(Row):
    dataset = "aceso_ranks"
    stage: Int | None
    rank: Int | None
    global_batch_size: Int | None
    time_ms: float | None
    allocated_mib: float | None
    max_allocated_mib: float | None
    reserved_mib: float | None
    max_reserved_mib: float | None
    timer_names: list[str]
    timers_ms: list[float | None]


def _group(name: str) -> str | None:
    match = _NAME.fullmatch(name)
    return match["config"] or "" if match else None


def _recognises(file: RawFile) -> bool:
    if not has_columns(file, *_REQUIRED):
        return False
    # Two such common names prove little by themselves.
    return _group(file.name) is not None or has_columns(file, *_REQUIRED, "forward-compute")


def _read_rank(file: RawFile) -> AcesoRank:
    table = Table(file, *_REQUIRED)
    if not table.rows:
        raise ReadError(file.notes[-1] if file.notes else "it has a header, but no row")
    row = table.rows[0]
    if other := next((other for other in table.rows if other.cells != row.cells), None):
        raise ReadError("it has several rows, where Aceso writes one; keep the row of the run that counts", other.line)
    name = _NAME.fullmatch(file.name)
    # Timers differ by stage and fork, so any other column with a number is one.
    others = [column for column in table.columns if column_key(column) not in _NO_TIMERS]
    timers = [column for column in others if looks_numeric(row.text(column) or "")]
    allocated, max_allocated, reserved, max_reserved = map(row.number, _MEMORY)
    return AcesoRank(
        stage=int(name["stage"]) if name else None,
        rank=int(name["rank"]) if name else None,
        global_batch_size=row.integer("global_batch_size"),
        time_ms=row.number("time"),
        allocated_mib=allocated,
        max_allocated_mib=max_allocated,
        reserved_mib=reserved,
        max_reserved_mib=max_reserved,
        timer_names=[re.sub(r"[\s_]+", "-", timer.lower()) for timer in timers],
        timers_ms=[row.number(timer) for timer in timers],
    )


def _read(files: list[RawFile]) -> Iterator[Record]:
    ranks: dict[tuple[int, int], AcesoRank] = {}
    for file in files:
        with file.rejecting():
            rank = _read_rank(file)
            if ranks.setdefault((rank.stage or 0, rank.rank or 0), rank) != rank:
                raise ReadError(f"another file holds other numbers for stage {rank.stage}, rank {rank.rank}")
    if not ranks:
        return
    rows = [ranks[position] for position in sorted(ranks)]
    first = next(file for file in files if not file.rejection)
    config = _group(first.name) or None
    setup = read_setup(first.folder, config)
    run = Run(
        task="training",
        model=model_name(setup),
        batch_size=rows[0].global_batch_size,
        config_name=config,
        settings=settings_json({"global_batch_size": rows[0].global_batch_size, "folder": setup.variant}),
        machine_folder=setup.tree,
    )
    numbers = [(row.stage, row.rank, row.global_batch_size, row.time_ms, row.max_reserved_mib) for row in rows]
    key = (setup.family, setup.size, setup.variant, config, numbers)
    yield Record(key, [run, setup, *rows], first, is_folder=_group(first.name) is not None)


READER = Reader(
    format="aceso_measured",
    description="Aceso's measurements, a CSV file per rank",
    version=1,
    rows=(AcesoSetup, AcesoRank),
    recognises=_recognises,
    read=_read,
    group=_group,
)
