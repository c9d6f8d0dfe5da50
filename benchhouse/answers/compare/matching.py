"""Pairs the measurements of two sides."""

import itertools
import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from typing import NamedTuple

from benchhouse.answers.compare.sides import Measure, Side

Pair = tuple[Measure, Measure]
_Key = Callable[[Measure], Hashable]
# These follow the machine, so two machines need not agree on them, though some of their runs happen to.
_MACHINE_SETTINGS = ("backends", "n_threads", "n_threads_batch", "device_name", "system", "submitter", "target_qps")


class Matched(NamedTuple):
    pairs: list[Pair]
    base_only: list[Measure]
    new_only: list[Measure]


def match(base: Side, new: Side) -> Matched:
    """Pairs did the same work with the same model, and agree on each setting that has a value common to both sides.

    A setting with no common value, such as the hardware of `hardware=A` and `hardware=B`, is what is being compared.
    """
    compared = base.label if base.label == new.label else None
    pairs: list[Pair] = []
    for bases, news in _together(base.measures, new.measures, lambda measure: measure.format):
        for alike in _together(bases, news, _match_key(bases, news, compared)):
            pairs += _pair_alike(*alike)
    paired_bases, paired_news = ({id(pair[side]) for pair in pairs} for side in (0, 1))
    return Matched(
        pairs,
        [measure for measure in base.measures if id(measure) not in paired_bases],
        [measure for measure in new.measures if id(measure) not in paired_news],
    )


def _together(
    bases: Iterable[Measure], news: Iterable[Measure], key: _Key
) -> Iterator[tuple[list[Measure], list[Measure]]]:
    """For each key that both sides have, their measurements."""
    groups: dict[Hashable, tuple[list[Measure], list[Measure]]] = defaultdict(lambda: ([], []))
    for side, measures in enumerate((bases, news)):
        for measure in measures:
            groups[key(measure)][side].append(measure)
    return (group for group in groups.values() if all(group))


def _setting(name: str) -> _Key:
    return lambda measure: measure.settings.get(name)


def _match_key(bases: Sequence[Measure], news: Sequence[Measure], compared: str | None) -> _Key:
    def is_shared(value: _Key) -> bool:
        return not set(map(value, bases)).isdisjoint(map(value, news))

    def stand_in(measure: Measure) -> str | None:
        return None if measure.model else measure.place

    names = sorted({name for measure in (*bases, *news) for name in measure.settings})
    if not is_shared(lambda measure: measure.hardware):
        names = [name for name in names if name not in _MACHINE_SETTINGS]
    soft = [*map(_setting, names), stand_in]
    shared = [value for value in soft if is_shared(value)]
    work = [name for name in ("model", "task", "workload", "phase", "metric") if name != compared]
    return lambda measure: (*(getattr(measure, name) for name in work), *(value(measure) for value in shared))


def _pair_alike(bases: list[Measure], news: list[Measure], tried: int = 0) -> list[Pair]:
    """Where several match, their machines' settings or their paths may tell which belong together."""
    if len(bases) == len(news) == 1:
        return [(bases[0], news[0])]
    if tried < len(_TIE_BREAKS):
        groups = list(_together(bases, news, _TIE_BREAKS[tried])) or [(bases, news)]
        return [pair for group in groups for pair in _pair_alike(*group, tried + 1)]
    if len(bases) == len(news) and all(map(_are_rows_of_one_file, (bases, news))):
        return list(zip(bases, news, strict=True))
    if 1 in (len(bases), len(news)) and (bases[0].model or all(map(_are_rows_of_one_file, (bases, news)))):
        return list(itertools.product(bases, news))
    return []


def _are_rows_of_one_file(measures: list[Measure]) -> bool:
    return all((one.source_path, one.settings) == (measures[0].source_path, measures[0].settings) for one in measures)


_TIE_BREAKS: list[_Key] = [
    *(_setting(name) for name in _MACHINE_SETTINGS),
    lambda measure: measure.place,
    lambda measure: measure.place.partition("/")[2] or id(measure),  # below a folder for each side
    lambda measure: re.sub(r".*/", "", measure.place),
]


def what_differs(pairs: Sequence[Pair]) -> dict[str, tuple[list[str], list[str]]]:
    """For each setting in which some pair differs, its values on each side."""
    values: dict[str, tuple[set[str], set[str]]] = defaultdict(lambda: (set(), set()))
    for pair in pairs:
        for name, both in differences(pair).items():
            for side in 0, 1:
                values[name][side].add(both[side])
    return {name: (sorted(values[name][0]), sorted(values[name][1])) for name in sorted(values)}


def differences(pair: Pair) -> dict[str, tuple[str, str]]:
    base, new = ({"model": one.model, "commit": one.version, **one.settings} for one in pair)
    return {
        name: (base.get(name) or "not set", new.get(name) or "not set")
        for name in sorted(base.keys() | new.keys())
        if base.get(name) != new.get(name)
    }
