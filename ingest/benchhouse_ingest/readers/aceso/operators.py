"""`<model>_<size>_mbs<M>_tp<T>_algo<A>.csv`: the time and sizes of each operator, as the cost model is given them."""

import re
from collections.abc import Iterator

from msgspec.structs import astuple

from benchhouse_ingest.errors import ReadError
from benchhouse_ingest.files.raw_file import RawFile
from benchhouse_ingest.parsing.tables import Table, has_columns
from benchhouse_ingest.reader import Reader, Record, Row, Run, each_file, settings_json

_REQUIRED = ("op_name", "forward-compute", "backward-compute")
_SIZES = ("input_size", "output_size", "weights", "activations", "fwd_reserved", "bwd_reserved")
_NAME = re.compile(r"(?P<model>.+)_mbs(?P<micro_batch_size>\d{1,9})_tp(?P<tp>\d{1,9})_algo(?P<algo>\d{1,9})", re.I)


class AcesoOperator(Row):
    """10000000 stands for what a failed operator could not measure."""

    dataset = "aceso_operators"
    operator: str
    forward_us: float | None
    backward_us: float | None
    input_mib: float | None
    output_mib: float | None
    weights_mib: float | None
    activations_mib: float | None
    forward_reserved_mib: float | None
    backward_reserved_mib: float | None


def _read(file: RawFile) -> Iterator[Record]:
    operators: dict[str, AcesoOperator] = {}
    for row in Table(file, *_REQUIRED).rows:
        name = row.text("op_name")
        if name is None:
            raise ReadError("the row names no operator", row.line)
        operator = AcesoOperator(name, *map(row.number, (*_REQUIRED[1:], *_SIZES)))
        if operators.setdefault(name, operator) != operator:
            raise ReadError(f"the operator {name[:60]} comes twice, with different numbers", row.line)
    if not operators:
        raise ReadError(file.notes[-1] if file.notes else "it has a header, but no operator")
    named = _NAME.match(file.name)
    settings = {part: int(named[part]) for part in ("micro_batch_size", "tp", "algo")} if named else {}
    run = Run(
        task="training",
        model=named["model"] if named else None,
        settings=settings_json(settings),
        machine_folder=file.folder,
    )
    # Files of two algorithms are often equal, and only their names tell them apart.
    times = sorted(astuple(operator)[:3] for operator in operators.values())
    yield Record((run.model, settings, times), [run, *operators.values()], file)


READER = Reader(
    format="aceso_operators",
    description="Aceso's operator profiles, *_mbs*_tp*_algo*.csv",
    version=1,
    rows=(AcesoOperator,),
    recognises=lambda file: has_columns(file, *_REQUIRED),
    read=each_file(_read),
)
