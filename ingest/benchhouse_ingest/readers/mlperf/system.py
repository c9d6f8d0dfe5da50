"""systems/<system>.json, which describes the hardware of the results under that name. People type these files."""

import re
from collections.abc import Iterator

from msgspec.structs import astuple

from benchhouse_ingest.errors import ReadError
from benchhouse_ingest.files.raw_file import RawFile
from benchhouse_ingest.parsing.json_text import parse_json
from benchhouse_ingest.reader import Reader, Record, Row, each_file

_START = re.compile(rb'\s*\{.*"host_processor_model_name"\s*:', re.S)


class MlperfSystem(Row):
    """Counts are kept as typed: "8", 8 and "N/A" all occur."""

    dataset = "mlperf_systems"
    name: str
    accelerator_model_name: str | None
    accelerators_per_node: str | None
    host_processor_model_name: str | None
    host_processors_per_node: str | None
    number_of_nodes: str | None
    framework: str | None


def _read(file: RawFile) -> Iterator[Record]:
    fields = parse_json(file.data)
    if not isinstance(fields, dict) or "host_processor_model_name" not in fields:
        raise ReadError("it should be one object that describes a system")
    values = (fields.get(name) for name in MlperfSystem.__struct_fields__[1:])
    texts = (None if value is None else " ".join(str(value).split())[:200] for value in values)
    system = MlperfSystem(re.sub(r"(?i)\.json$", "", file.name), *texts)
    yield Record(astuple(system), [system], file)


SYSTEM_READER = Reader(
    format="mlperf_system",
    description="MLPerf system descriptions",
    version=1,
    rows=(MlperfSystem,),
    recognises=lambda file: b'"accelerator_model_name"' in file.head and _START.match(file.head) is not None,
    read=each_file(_read),
)
