"""This machine, as machine_index.json lists it."""

import csv
import platform
import re
from pathlib import Path
from typing import Any

import cpuinfo
import psutil

from benchhouse.scopes.json_file import appending_to, read_index
from benchhouse.scopes.programs import output_of

_CACHES = (
    "l1_data_cache_size l1_instruction_cache_size l2_cache_size l2_cache_line_size l2_cache_associativity l3_cache_size"
).split()


def find_gpus() -> list[dict[str, Any]]:
    fields = "--query-gpu=name,driver_version,memory.total,index"
    lines = (output_of("nvidia-smi", fields, "--format=csv,noheader,nounits") or "").splitlines()
    rows = [row for row in csv.reader(lines, skipinitialspace=True) if len(row) == 4 and row[3].isdecimal()]
    return [
        {"name": name, "driver": driver, "memory": float(memory) if memory.isdecimal() else None, "id": int(index)}
        for name, driver, memory, index in rows
    ]


def register_machine(path: Path, gpus: list[dict[str, Any]]) -> tuple[int, dict[str, Any], bool]:
    """This machine's number and entry, and whether it is new. Entries are never changed: scopes point at them."""
    info = cpuinfo.get_cpu_info()
    name = info.get("brand_raw") or platform.processor() or platform.machine()
    machines = read_index(path, list)
    number = _find(machines, name, gpus)
    if number is not None:
        return number, machines[number], False
    machine = {"CPU": _describe_cpu(name, info), "GPU": gpus}
    with appending_to(path, list) as machines:
        number = _find(machines, name, gpus)  # another process may have been quicker
        if number is not None:
            return number, machines[number], False
        machines.append(machine)
        return len(machines) - 1, machine, True


def _find(machines: list[dict[str, Any]], cpu_name: str, gpus: list[dict[str, Any]]) -> int | None:
    """By the processor's name and, if GPUs were looked for, by theirs."""

    def names(devices: Any) -> list[str]:
        listed = devices if isinstance(devices, list) else [devices]
        return sorted(str(device.get("name")) for device in listed if isinstance(device, dict))

    for number, machine in enumerate(machines):
        if names(machine.get("CPU")) == [cpu_name] and (not gpus or names(machine.get("GPU")) == names(gpus)):
            return number
    return None


def _describe_cpu(name: str, info: dict[str, Any]) -> dict[str, Any]:
    try:
        frequency = psutil.cpu_freq()
    except (AttributeError, NotImplementedError, OSError):  # some virtual machines and ARM systems have none
        frequency = None
    target = re.search(r"-march=[ \t]+(\S+)", output_of("gcc", "-march=native", "-Q", "--help=target") or "")
    return {
        "name": name,
        "native_flag": target[1] if target else None,
        "physical_cores": psutil.cpu_count(logical=False),
        "logical_cores": psutil.cpu_count(logical=True),
        "min_freq": (frequency.min or None) if frequency else None,
        "max_freq": (frequency.max or None) if frequency else None,
        **{cache: info.get(cache) for cache in _CACHES},
        "arch": platform.machine(),
        "memory": psutil.virtual_memory().total,
        "flags": info.get("flags", []),
    }
