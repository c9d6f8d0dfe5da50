"""An entry under `tables:` in benchhouse.yml: which column holds what, in which unit."""

import difflib
from collections.abc import Collection
from typing import Any

import msgspec

from benchhouse_ingest.errors import ReadError
from benchhouse_ingest.parsing.json_text import typed

# models/staging/tables/stg_mapped_table.sql converts these.
UNITS = {
    "energy": ("mJ", "J", "kJ", "MJ", "mWh", "Wh", "kWh"),
    "time": ("ns", "us", "ms", "s", "min", "h"),
    "memory": ("B", "kB", "MB", "GB", "KiB", "MiB", "GiB"),
}
_PERCENTILES = [f"{what}_{which}" for what in ("latency", "ttft", "tpot") for which in ("mean", "p50", "p90", "p99")]
# Each quantity, and the kinds of unit that it can have.
QUANTITIES: dict[str, tuple[str, ...]] = (
    dict.fromkeys(["gpu_energy", "cpu_energy", "ram_energy", "total_energy"], ("energy",))
    | dict.fromkeys(["tokens_per_s", "samples_per_s", "requests_per_s", "tflops_per_device"], ())
    | dict.fromkeys([*_PERCENTILES, "time"], ("time",))
    | {"memory": ("memory",), "actual": ("time", "memory"), "predicted": ("time", "memory")}
)
COUNTS = ("queries", "tokens", "batch_size", "concurrency", "stage", "rank")
NAMES = ("model", "model_family", "hardware", "task", "config", "started_at", "phase", "operator", "origin", "boundary")
CHOICES = {"origin": ("measured", "predicted", "profiled"), "boundary": ("gpu", "components", "wall")}
_MOST_LISTED = 40


class Mapping(msgspec.Struct):
    files: list[str] | str
    columns: dict[str, str | dict[str, str]]
    units: dict[str, str] | str = {}
    values: dict[str, str] = {}  # the same for every row
    settings: list[str] = []
    workload: list[str] = []
    missing: list[str] = []
    date_format: str | None = None
    name: str | None = None

    def measures(self) -> list[tuple[str, str | None, str]]:
        """The quantity, the predictor if it is a prediction, and the column."""
        found: list[tuple[str, str | None, str]] = []
        for quantity, column in self.columns.items():
            if isinstance(column, dict):
                found += [(quantity, predictor, own) for predictor, own in column.items()]
            elif quantity in QUANTITIES:
                found.append((quantity, column if quantity == "predicted" else None, column))
        return found

    def wanted_columns(self) -> list[str]:
        named = [column for column in self.columns.values() if isinstance(column, str)]
        return list(
            dict.fromkeys([*(measure[2] for measure in self.measures()), *named, *self.settings, *self.workload])
        )

    def unit(self, quantity: str) -> str | None:
        kinds = QUANTITIES[quantity]
        written = self.units if isinstance(self.units, str) else self.units.get(quantity)
        if not kinds:
            if written and not isinstance(self.units, str):
                raise ReadError(f"{quantity} has its unit in its name, and takes no other")
            return None
        valid = [unit for kind in kinds for unit in UNITS[kind]]
        if not written:
            raise ReadError(f"`units` should give the unit of {quantity}: {', '.join(valid)}")
        written = written.replace("\u00b5", "u").replace("\u03bc", "u")
        # Case counts only where it must: mJ is not MJ.
        matches = [written] if written in valid else [unit for unit in valid if unit.lower() == written.lower()]
        if len(matches) != 1 or written in ("Mb", "Gb", "MWh", "b"):
            raise ReadError(f"{written!r} is no unit of {quantity}; those are {', '.join(valid)}")
        return matches[0]


def not_among(name: str, what: str, valid: Collection[str]) -> ReadError:
    if len(valid) <= _MOST_LISTED:
        return ReadError(f"{name!r} is no {what}; those are {', '.join(valid)}")
    nearest = ", ".join(difflib.get_close_matches(name, valid, n=8, cutoff=0))
    return ReadError(f"{name!r} is no {what}; of the {len(valid):,} that there are, the nearest are {nearest}")


def checked_mapping(entry: dict[str, Any]) -> Mapping:
    for key in entry.keys() - set(Mapping.__struct_fields__):
        raise not_among(key, "key of a table", Mapping.__struct_fields__)
    mapping = typed(entry, Mapping)
    for name, column in mapping.columns.items():
        if name not in (*QUANTITIES, *COUNTS, *NAMES):
            raise not_among(name, "name for a column", [*QUANTITIES, *COUNTS, *NAMES])
        if isinstance(column, dict) and name != "predicted":
            raise ReadError(f"{name} takes one column; only predicted takes one for each predictor")
    for name in mapping.values.keys() - {*COUNTS, *NAMES}:
        raise not_among(name, "name for a value", [*COUNTS, *NAMES])
    quantities = list(dict.fromkeys(quantity for quantity, _, _ in mapping.measures()))
    if not quantities:
        raise ReadError(f"`columns` should map at least one of {', '.join(QUANTITIES)}")
    for name in set(() if isinstance(mapping.units, str) else mapping.units) - set(quantities):
        raise not_among(name, "quantity of this table", quantities)
    units = {quantity: mapping.unit(quantity) for quantity in quantities}
    if ("actual" in units) != ("predicted" in units):
        raise ReadError("actual and predicted must be mapped together")
    if (units.get("actual") in UNITS["time"]) != (units.get("predicted") in UNITS["time"]):
        raise ReadError("actual and predicted should both be times, or both amounts of memory")
    return mapping
