"""`info_<config>.csv`: the cost model's time and memory for each stage."""

import re
from collections.abc import Iterator
from pathlib import PurePosixPath

from msgspec.structs import astuple

from benchhouse_ingest.errors import ReadError
from benchhouse_ingest.files.raw_file import RawFile
from benchhouse_ingest.parsing.tables import Table, has_columns
from benchhouse_ingest.reader import Int, Reader, Record, Row, Run, each_file, settings_json
from benchhouse_ingest.readers.aceso.layout import AcesoSetup, model_name, read_setup

_REQUIRED = ("stage-index", "time", "memory(total)")
_STAGE = re.compile(r"(?:stage[-_ ]?)?(\d{1,6})", re.I)


class AcesoPrediction(Row):
    dataset = "aceso_predictions"
    stage: Int
    time_ms: float | None
    total_mib: float | None
    normal_mib: float | None
    reserved_mib: float | None


def _read(file: RawFile) -> Iterator[Record]:
    stages: dict[int, AcesoPrediction] = {}
    for row in Table(file, *_REQUIRED).rows:
        name = _STAGE.fullmatch(row.text("stage-index") or "")
        if name is None:
            raise ReadError(f"the row should start with a stage such as stage-0, not {row.cells[0][:40]!r}", row.line)
        stage = AcesoPrediction(
            int(name[1]),
            row.number("time"),
            row.number("memory(total)"),
            row.number("memory(normal)"),
            row.number("memory(reserved)"),
        )
        if stages.setdefault(stage.stage, stage) != stage:
            raise ReadError(f"stage {stage.stage} comes twice, with different numbers", row.line)
    if not stages:
        raise ReadError(file.notes[-1] if file.notes else "it has a header, but no stage")
    rows = [stages[number] for number in sorted(stages)]
    config = re.sub(r"^info_", "", PurePosixPath(file.name).stem, flags=re.I)
    setup = read_setup(file.folder, config)
    run = Run(
        task="training",
        model=model_name(setup),
        config_name=config,
        # The label config may cover a whole tree, and must not make its predictions one setup.
        settings=settings_json({"folder": setup.variant, "plan": config}),
        machine_folder=setup.tree,
    )
    key = (setup.family, setup.size, setup.variant, config, [astuple(row)[:3] for row in rows])
    yield Record(key, [run, setup, *rows], file)


READER = Reader(
    format="aceso_predicted",
    description="Aceso's predictions, info_*.csv",
    version=1,
    rows=(AcesoSetup, AcesoPrediction),
    recognises=lambda file: has_columns(file, *_REQUIRED),
    read=each_file(_read),
)
