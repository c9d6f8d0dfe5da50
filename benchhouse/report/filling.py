"""Fills the sections with rows and charts, within limits that keep the page of any warehouse usable."""

import math
from collections.abc import Iterable
from decimal import Decimal
from typing import Any

import duckdb

from benchhouse.error_text.shared import COLUMNS, SharedErrors
from benchhouse.output.wording import count_of
from benchhouse.report.layout import Chapter, Group, Panel, Part, Row, Section, View, split
from benchhouse.report.text import shareable

ROWS_PER_PANEL = 5_000
ROWS_PER_VIEW = 20_000
PANELS_PER_VIEW = 500
DRAWN_PANELS_PER_VIEW = 40
# Within these, the sums, ratios and margins of an axis cannot overflow.
_SMALLEST, _LARGEST = 1e-100, 1e100


def fill(db: duckdb.DuckDBPyConnection, sections: Iterable[Section], errors: SharedErrors) -> list[Chapter]:
    """The sections that have something to show."""
    chapters = [
        Chapter(section, [part for view in section.views if (part := _part(db, view, errors)).panels])
        for section in sections
    ]
    return [chapter for chapter in chapters if chapter.parts]


def undrawn_note(chapters: Iterable[Chapter]) -> str:
    count = sum(panel.is_beyond_charts for chapter in chapters for part in chapter.parts for panel in part.panels)
    return f"The charts of {count_of(count, 'panel')} are left out: a number is too large or too small to draw." * (
        count > 0
    )


def _part(db: duckdb.DuckDBPyConnection, view: View, errors: SharedErrors) -> Part:
    groups, count = _groups(db, view, errors)
    panels, drawn = [], 0
    for group in groups:
        columns = view.columns(group.rows[0]) if callable(view.columns) else view.columns
        draw = view.draw if drawn < DRAWN_PANELS_PER_VIEW else None
        # Without the one row, a ranking or a frontier would mislead, so the whole chart goes.
        is_beyond_charts = draw is not None and any(_is_extreme(row, columns) for row in group.rows)
        figures = list(draw(group)) if draw and not is_beyond_charts else []
        if len(group.rows) < group.size:
            cut = f"Drawn from the first {len(group.rows):,} of {group.size:,} rows."
            figures = [figure._replace(note=f"{figure.note} {cut}") for figure in figures]
        drawn += bool(figures)
        panels.append(Panel(group, columns, figures, is_beyond_charts))
    return Part(view, panels, count - len(groups), drawn == DRAWN_PANELS_PER_VIEW and not panels[-1].figures)


def _groups(db: duckdb.DuckDBPyConnection, view: View, errors: SharedErrors) -> tuple[list[Group], int]:
    """The first groups, and how many there are in all."""
    relation = db.sql(f"""
        with sized as (
            select *, count(*) over panel as panel_size, row_number() over (panel order by {view.order}) as panel_row
            from ({view.query})
            window panel as (partition by {view.by})
        ),
        numbered as (
            select *, dense_rank() over (order by {view.priority}, title, {view.by}) as panel_number
            from sized where panel_row <= {ROWS_PER_PANEL}
        )
        select *, max(panel_number) over () as panel_count
        from numbered
        qualify panel_number <= {PANELS_PER_VIEW} and count(*) over (order by panel_number) <= {ROWS_PER_VIEW}
        order by panel_number, panel_row
    """)
    names = relation.columns
    rows = [_row(dict(zip(names, values, strict=True)), errors) for values in relation.fetchall()]
    panels = split(rows, "panel_number").values()
    groups = [Group(members[0]["title"], members, members[0]["panel_size"]) for members in panels]
    return groups, rows[0]["panel_count"] if rows else 0


def _row(row: Row, errors: SharedErrors) -> Row:
    row |= {column: errors.cell(row[column]) for column in COLUMNS if row.get(column)}
    return {column: _plain(value) for column, value in row.items()}


def _is_extreme(row: Row, columns: Iterable[str]) -> bool:
    """A chart draws the columns of its table, and the parts of a row, such as its phases."""
    parts = [part for value in row.values() if isinstance(value, list) for part in value if isinstance(part, dict)]
    numbers = (abs(value) for value in map(row.get, columns) if isinstance(value, float))
    return any(size > _LARGEST or 0 < size < _SMALLEST for size in numbers) or any(
        _is_extreme(part, part) for part in parts
    )


def _plain(value: Any) -> Any:
    """Of a type that JSON has, with text that is fit to be shown."""
    if isinstance(value, float | Decimal):
        return None if math.isnan(value) else float(value)
    if value is None or isinstance(value, int):
        return value
    if isinstance(value, list):
        return [_plain(item) for item in value]
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    return shareable(str(value))
