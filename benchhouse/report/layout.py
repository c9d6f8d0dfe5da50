"""What a section of the report declares, and what it becomes once it is filled with rows."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import altair as alt

Row = dict[str, Any]
Columns = Mapping[str, str]  # a query's column, and its heading in tables and tooltips


class Figure(NamedTuple):
    title: str
    chart: alt.TopLevelMixin
    rows: list[Row]  # they reach the chart as data, so that no text of a user's is ever part of an expression
    note: str = ""


class Group(NamedTuple):
    """Rows that belong in one table. `size` counts those that were too many to fetch, too."""

    title: str
    rows: list[Row]
    size: int


@dataclass(frozen=True)
class View:
    """A query whose rows become a panel, of charts and a table, for each value of `by`."""

    source: str  # the table that has every row
    query: str  # has a column `title`
    order: str  # of a panel's rows; it must leave no ties
    columns: Columns | Callable[[Row], Columns]  # the latter is given a panel's first row
    draw: Callable[[Group], Iterable[Figure]] | None = None
    by: str = "title"
    priority: str = "panel_size desc"  # of the panels
    heading: str = ""
    intro: str = ""
    open_panels: int = 2
    opens_table: bool = False  # below a chart


class Section(NamedTuple):
    name: str
    title: str
    intro: str
    views: list[View]


class Panel(NamedTuple):
    group: Group
    columns: Columns
    figures: list[Figure]
    is_beyond_charts: bool = False  # it has no figures, as no axis can hold its numbers


class Part(NamedTuple):
    view: View
    panels: list[Panel]
    panels_left_out: int
    ran_out_of_charts: bool


class Chapter(NamedTuple):
    section: Section
    parts: list[Part]


def settings_in_words(column: str) -> str:
    """SQL that writes a JSON object as the marts write `differs_by`."""
    pairs = f"[entry.key || '=' || entry.value for entry in map_entries(({column})::map(varchar, varchar))]"
    return f"nullif(array_to_string({pairs}, ', '), '')"


def split(rows: Iterable[Row], column: str) -> dict[Any, list[Row]]:
    """The rows of each value of a column, in the order in which the values first appear."""
    groups: dict[Any, list[Row]] = {}
    for row in rows:
        groups.setdefault(row[column], []).append(row)
    return groups
