"""Alpa's stage profiles: NumPy files with the cost of each candidate stage."""

import itertools
import math
import re
import struct
from collections.abc import Iterator
from typing import Any

from benchhouse_ingest.errors import ReadError
from benchhouse_ingest.files import limits
from benchhouse_ingest.files.raw_file import RawFile
from benchhouse_ingest.parsing.times import find_stamp
from benchhouse_ingest.reader import Int, Reader, Record, Row, Run, each_file, settings_json
from benchhouse_ingest.readers.alpa import unpickle
from benchhouse_ingest.readers.alpa.unpickle import Object

_MAGIC = b"\x93NUMPY"
_OBJECT_ARRAY = re.compile(rb"'descr': *'\|O'")
_COST_ARRAY = re.compile(rb"'descr': *'<f8', *'fortran_order': *False, *'shape': *\(([\d, ]+)\)")
_MODULE_FIELDS = 11


class AlpaStage(Row):
    dataset = "alpa_stages"
    start_layer: Int
    end_layer: Int
    submesh: Int
    config: Int
    n_modules: Int | None = None
    available_memory: float | None = None
    initial_var_names: list[str] | None = None
    initial_var_sizes: list[float] | None = None
    compute_cost: float | None = None  # this and the next are in compute-cost-*.npy only, which has no modules
    max_n_succ_stages: float | None = None


class AlpaModule(Row):
    dataset = "alpa_modules"
    start_layer: Int
    end_layer: Int
    submesh: Int
    config: Int
    module: Int
    compute_cost: float
    peak_memory: float
    temp_buffer_size: float
    invar_names: list[str]
    outvar_names: list[str]
    invar_sizes: list[float]
    outvar_sizes: list[float]
    donated_invars: list[bool]
    acc_grad_invars_indices: list[Int]
    acc_grad_outvars_indices: list[Int]
    available_memory: float | None


def _recognises(file: RawFile) -> bool:
    if file.name.lower().startswith(("profile-results", "compute-cost")) and file.name.lower().endswith(".npy"):
        return True
    return file.head.startswith(_MAGIC) and b"alpa.pipeline_parallel" in file.head


def _split(data: bytes) -> tuple[bytes, bytes]:
    """The header of a NumPy file, and what follows it."""
    if not data.startswith(_MAGIC) or len(data) < 12:
        raise ReadError("it does not start as a NumPy file does")
    start = 10 if data[6] == 1 else 12
    end = start + int.from_bytes(data[8:start], "little")
    return data[start:end], data[end:]


class _Budget:
    """A pickle can name one long list many times, and so unfold to far more than its size."""

    def __init__(self) -> None:
        self._left = limits.PICKLE_VALUES

    def spend(self, count: int) -> None:
        self._left -= count
        if self._left < 0:
            raise ReadError(f"the pickle unfolds to more than the limit of {limits.PICKLE_VALUES:,} values")

    def plain(self, values: Any) -> list[Any]:
        if values is None:
            return []
        if not isinstance(values, list | tuple):
            raise ReadError("the variables of a stage should be a list")
        self.spend(len(values))
        if not set(map(type, values)) <= {int, float, bool, str}:
            raise ReadError("the variables of a stage should be names and numbers")
        self.spend(sum(len(value) // 8 for value in values if type(value) is str))
        return list(values)


def _number(value: Any) -> Any:
    if value is not None and type(value) not in (int, float):
        raise ReadError("the costs and sizes of a stage should be numbers")
    return value


def _expect(value: Any, kind: str) -> Object:
    if not (isinstance(value, Object) and value.kind == kind):
        raise ReadError(f"the pickle is no Alpa profile: it holds something else in the place of a {kind}")
    return value


def _stage_rows(key: tuple[int, ...], stage: Any, budget: _Budget) -> Iterator[Row]:
    # Profiled layer by layer, a key has one layer in the place of a first and a last.
    start, end, submesh, config = (key[0], *key) if len(key) == 3 else key
    state = _expect(stage, "StageProfileResult").state
    names, sizes = budget.plain(state.get("initial_var_names")), budget.plain(state.get("initial_var_sizes"))
    modules = state["module_profile_results"]
    budget.spend(50 * (1 + len(modules)))
    yield AlpaStage(start, end, submesh, config, len(modules), _number(state.get("available_memory")), names, sizes)
    for number, module in enumerate(modules):
        if module is not None:
            fields = _expect(module, "ModuleProfileResult").arguments
            if len(fields) != _MODULE_FIELDS:
                raise ReadError(f"a module has {len(fields)} fields, where Alpa writes {_MODULE_FIELDS}")
            values = [*map(_number, fields[:3]), *map(budget.plain, fields[3:10]), _number(fields[10])]
            row = AlpaModule(start, end, submesh, config, number, *values)
            inputs = {len(row.invar_names), len(row.invar_sizes), len(row.donated_invars)}
            if len(inputs) > 1 or len(row.outvar_names) != len(row.outvar_sizes):
                raise ReadError(f"module {number} of stage {key} has not one size for each of its variables")
            yield row


def _profile_rows(pickled: bytes) -> tuple[list[Row], str]:
    state = _expect(unpickle.load(pickled), "_reconstruct").state
    stages = state[4][0] if isinstance(state, tuple) and len(state) == 5 and state[4] else None
    if not isinstance(stages, dict) or not all(isinstance(key, tuple) for key in stages):
        raise ReadError("the pickle is no Alpa profile: it should hold one dict of stages")
    lengths = set(map(len, stages))
    if not (lengths <= {3} or lengths == {4}):
        raise ReadError("the key of every stage should be four numbers, or three in every one")
    budget = _Budget()
    rows = [row for key in sorted(stages) for row in _stage_rows(key, stages[key], budget)]
    return rows, "individual" if lengths == {3} else "composition"


def _cost_rows(header: bytes, body: bytes) -> list[Row]:
    """Up to Alpa 0.2.2: an array of costs, later stacked on one of max_n_succ_stages and one of what was profiled."""
    match = _COST_ARRAY.search(header)
    shape = [int(size) for size in re.findall(rb"\d+", match[1])] if match else []
    if len(shape) not in (4, 5) or not 0 < math.prod(shape) * 8 == len(body):
        raise ReadError("it is neither a pickled profile nor a whole array of costs")
    values, count = struct.unpack(f"<{len(body) // 8}d", body), math.prod(shape[-4:])
    successors = values[count : 2 * count] or itertools.repeat(None)
    return [
        AlpaStage(start, end, submesh, config, compute_cost=cost, max_n_succ_stages=following)
        for (start, end, submesh, config), cost, following in zip(
            itertools.product(*map(range, shape[-4:])), values, successors, strict=False
        )
        if start <= end
    ]


def _read(file: RawFile) -> Iterator[Record]:
    header, body = _split(file.data)
    rows, mode = _profile_rows(body) if _OBJECT_ARRAY.search(header) else (_cost_rows(header, body), "composition")
    written_at = find_stamp(file.name)
    stamp = str(written_at) if written_at else None
    costs = [
        (row.start_layer, row.end_layer, row.submesh, row.config, row.compute_cost)
        for row in rows
        if isinstance(row, AlpaStage | AlpaModule)
    ]
    # The file names neither the model nor the batch, so two profiles are never known to be of one setup.
    run = Run(started_at=written_at, settings=settings_json({"profile_mode": mode, "profile": file.name}))
    yield Record((stamp, costs), [run, *rows], file, stamp=stamp)


READER = Reader(
    format="alpa_profile",
    description="Alpa's stage profiles, profile-results-*.npy and compute-cost-*.npy",
    version=1,
    rows=(AlpaStage, AlpaModule),
    recognises=_recognises,
    read=each_file(_read),
)
