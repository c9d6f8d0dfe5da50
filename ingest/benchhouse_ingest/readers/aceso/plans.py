"""`top_configs/<config>.json`: the plans chosen to be run. They say how many ranks each stage should have."""

from collections.abc import Iterator
from pathlib import PurePosixPath

import msgspec

from benchhouse_ingest.files.raw_file import RawFile
from benchhouse_ingest.parsing.json_text import parse_json, typed
from benchhouse_ingest.reader import Int, Reader, Record, Row, each_file
from benchhouse_ingest.readers.aceso.layout import AcesoSetup, read_setup


class AcesoPlan(Row):
    dataset = "aceso_plans"
    config_name: str
    num_gpus: list[Int]


class _Plan(msgspec.Struct):
    num_gpus: list[int]


def _read(file: RawFile) -> Iterator[Record]:
    plan = AcesoPlan(PurePosixPath(file.name).stem, typed(parse_json(file.data), _Plan).num_gpus)
    yield Record((plan.config_name, plan.num_gpus), [plan, read_setup(file.folder, plan.config_name)], file)


READER = Reader(
    format="aceso_plan",
    description="Aceso's plans, top_configs/*.json",
    version=1,
    rows=(AcesoSetup, AcesoPlan),
    recognises=lambda file: (
        b'"num_gpus"' in file.head and b'"num_stages"' in file.head and b'"model_size"' in file.head
    ),
    read=each_file(_read),
)
