"""`<phase>_codecarbon.json`: what the energy tracker returned for a phase. Only these files hold the CO2."""

import math
import re
from typing import NamedTuple

import msgspec

from benchhouse_ingest.files.raw_file import RawFile
from benchhouse_ingest.parsing.json_text import parse_json, typed

_NAME = re.compile(
    r"(?:(?:load|preprocess)(?:_model|_dataset)?|(?:first_)?(?:generate|forward|call)|prefill|train|task)"
    r"_codecarbon\.json"
)


class _Measure(msgspec.Struct):
    energy_consumed: float | None = None
    emissions: float | None = None


class Tracked(NamedTuple):
    """A file covers all iterations of its phase, or only the last pass, so just the ratio of the two is of use."""

    kwh: float | None = None
    co2_kg: float | None = None
    has_generation: bool | None = None


def is_tracker_name(name: str) -> bool:
    return _NAME.fullmatch(name.lower()) is not None


def read_tracked(files: list[RawFile]) -> Tracked:
    """One tracker wrote them all, so the largest measure stands for the run."""
    own = [file for file in files if is_tracker_name(file.name)]
    measures = []
    for file in own:
        with file.rejecting():
            measure = typed(parse_json(file.data), _Measure)
            kwh, co2_kg = measure.energy_consumed, measure.emissions
            if kwh is not None and co2_kg is not None and math.isfinite(kwh + co2_kg):
                measures.append((kwh, co2_kg))
    has_generation = any(file.name.lower().startswith("generate") for file in own) if own else None
    kwh, co2_kg = max(measures) if measures else (None, None)
    return Tracked(kwh, co2_kg, has_generation)
