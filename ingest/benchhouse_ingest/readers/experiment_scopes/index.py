"""Experiment scopes and machines, as generate_experiment_scope.py lists them."""

import re
from collections.abc import Iterator
from datetime import UTC, datetime

import msgspec

from benchhouse_ingest.errors import ReadError
from benchhouse_ingest.files.raw_file import RawFile
from benchhouse_ingest.parsing.json_text import parse_json, typed
from benchhouse_ingest.reader import Int, Reader, Record, Row, each_file

_DAY_FIRST = re.compile(r"(\d\d?)[/.-](\d\d?)[/.-](\d{4})[ T](\d\d?):(\d\d)(?::(\d\d))?(?:[- ]?UTC)?")


class Scope(Row):
    dataset = "scopes"
    scope_id: str
    created_at: datetime | None
    machine_index: Int | None
    data_size: str | None
    dtype: str | None
    commit_hash: str | None
    tag: str | None
    has_uncommitted_changes: bool | None


class Machine(Row):
    dataset = "machines"
    machine_index: Int | None  # None for one that a scope holds itself
    cpu_name: str | None
    architecture: str | None
    physical_cores: Int | None
    logical_cores: Int | None
    max_freq_mhz: float | None
    memory_bytes: Int | None
    gpu_names: list[str]
    gpu_memory_mib: list[float | None]


class _Cpu(msgspec.Struct):
    name: str | None = None
    arch: str | None = None
    physical_cores: int | None = None
    logical_cores: int | None = None
    max_freq: float | None = None
    memory: int | None = None


class _Gpu(msgspec.Struct):
    name: str | None = None
    memory: float | None = None


class _Machine(msgspec.Struct):
    CPU: _Cpu | None = None
    GPU: list[_Gpu] | None = None


class _Scope(_Machine):
    machine: int | None = None
    data_size: str | int | None = None
    dtype: str | None = None
    commit_hash: str | None = None
    creation_time: str | None = None
    tag: str | int | float | None = None
    uncommitted_changes: bool | None = None


def _machine(written: _Machine, index: int | None) -> Machine:
    cpu, gpus = written.CPU or _Cpu(), written.GPU or []
    return Machine(
        machine_index=index,
        cpu_name=cpu.name,
        architecture=cpu.arch,
        physical_cores=cpu.physical_cores,
        logical_cores=cpu.logical_cores,
        max_freq_mhz=cpu.max_freq,
        memory_bytes=cpu.memory,
        gpu_names=[gpu.name or "unnamed GPU" for gpu in gpus],
        gpu_memory_mib=[gpu.memory for gpu in gpus],
    )


def _created_at(scope_id: str, text: str) -> datetime:
    try:
        if match := _DAY_FIRST.fullmatch(text.strip()):
            day, month, year, hour, minute, second = (int(part or 0) for part in match.groups())
            return datetime(year, month, day, hour, minute, second)
        moment = datetime.fromisoformat(re.sub(r"[- ]?UTC$", "", text.strip()))
        return moment.astimezone(UTC).replace(tzinfo=None) if moment.tzinfo else moment
    except ValueError as error:
        raise ReadError(
            f"scope {scope_id} has the creation_time {text!r}; it should be day/month/year, then time"
        ) from error


def _read_scopes(file: RawFile) -> Iterator[Record]:
    for scope_id, written in typed(parse_json(file.data), dict[str, _Scope]).items():
        scope = Scope(
            scope_id=scope_id,
            created_at=_created_at(scope_id, written.creation_time) if written.creation_time else None,
            machine_index=written.machine,
            data_size=None if written.data_size is None else str(written.data_size),
            dtype=written.dtype,
            commit_hash=written.commit_hash,
            tag=None if written.tag is None else str(written.tag),
            has_uncommitted_changes=written.uncommitted_changes,
        )
        machines = [_machine(written, None)] if written.CPU or written.GPU else []
        yield Record(scope_id, [scope, *machines], file, stamp=scope_id)


def _read_machines(file: RawFile) -> Iterator[Record]:
    for index, written in enumerate(typed(parse_json(file.data), list[_Machine])):
        machine = _machine(written, index)
        yield Record((index, machine.cpu_name, machine.gpu_names), [machine], file)


def _starts_and_holds(file: RawFile, start: bytes, *keys: bytes) -> bool:
    is_index = file.name.endswith("index.json")  # then whatever else it starts with is a fault to report
    return all(key in file.head for key in keys) and (is_index or file.head.lstrip().startswith(start))


def _is_machine_index(file: RawFile) -> bool:
    return file.name == "machine_index.json" or _starts_and_holds(file, b"[", b'"CPU"', b'"physical_cores"')


READERS = [
    Reader(
        format="scope_index",
        description="experiment scopes, index.json and experiment_index.json",
        version=1,
        rows=(Scope, Machine),
        recognises=lambda file: _starts_and_holds(file, b"{", b'"data_size"', b'"creation_time"'),
        read=each_file(_read_scopes),
    ),
    Reader(
        format="machine_index",
        description="the machines of experiment scopes, machine_index.json",
        version=1,
        rows=(Machine,),
        recognises=_is_machine_index,
        read=each_file(_read_machines),
    ),
]
