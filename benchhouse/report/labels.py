"""Short names for setups, for axes and legends."""

import re
from collections import Counter
from collections.abc import Sequence

from benchhouse.answers.setup_names import in_words, settings_by_key, telling_keys
from benchhouse.report.layout import Row
from benchhouse.report.text import distinct, shortened

NO_DEVICE = "not named"
_WIDTH = 76  # characters


def setup_labels(rows: Sequence[Row], among: Sequence[Row] = (), *, with_model: bool = True) -> list[str]:
    """A distinct name for each row: its model, and what else tells it from the others, or from all of `among`."""
    everyone = among or rows
    models = _short_models({row["model"] for row in everyone if row["model"]})
    several_devices = len({row["hardware"] for row in rows}) > 1

    def name(row: Row) -> tuple[str, str]:
        return models.get(row["model"]) or row["place"] or "unnamed", row["hardware"] or ""

    namesakes = Counter(map(name, everyone))
    drawn = [(name(row), settings_by_key(row)) for row in rows]
    rivals = [(name(row), settings_by_key(row)) for row in everyone]
    holders = Counter((own, setting) for own, settings in rivals for setting in settings.values())
    twins = Counter((name(row), row["differs_by"]) for row in everyone)
    keys, labels = telling_keys(drawn, rivals), []
    for row, (own, settings) in zip(rows, drawn, strict=True):
        model, hardware = own
        told = in_words({key: text for key, text in settings.items() if holders[own, text] < namesakes[own]}, keys)
        place = row["place"] if row["model"] and twins[own, row["differs_by"]] > 1 else ""
        parts = [part for part in (several_devices and hardware, told, place) if part]
        labels.append(_fitted(parts if parts and not with_model else [model, *parts]))
    return distinct(labels)


def device(row: Row) -> str:
    return shortened(row["hardware"] or NO_DEVICE, 60)


def on_one_device(rows: Sequence[Row]) -> str:
    """Labels leave out a device that all share, so a note names it."""
    devices = {row["hardware"] for row in rows}
    return f"On {device(rows[0])}. " if len(devices) == 1 and None not in devices else ""


def _short_models(models: set[str]) -> dict[str, str]:
    """Without the organisation, unless two models then share a name."""
    endings = Counter(model.rpartition("/")[2] for model in models)
    matches = {model: re.fullmatch(r"[\w.-]+/([^/]+)", model) for model in models}
    return {model: match[1] if match and endings[match[1]] == 1 else model for model, match in matches.items()}


def _fitted(parts: list[str]) -> str:
    """The longest parts give way first."""
    limit = next(limit for limit in range(_WIDTH, 0, -1) if sum(min(len(part), limit) for part in parts) <= _WIDTH)
    return " · ".join(shortened(part, limit) for part in parts)
