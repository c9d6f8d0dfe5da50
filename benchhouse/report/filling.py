"""Fills the sections with rows and charts, within limits that keep the page of any warehouse usable."""

import math
from collections.abc import Iterable
from decimal import Decimal
from typing import Any

import duckdb

from benchhouse.report.layout import Chapter, Group, Panel, Part, Section, View, split
from benchhouse.report.text import shareable

ROWS_PER_PANEL = 5_000
ROWS_PER_VIEW = 20_000
PANELS_PER_VIEW = 500
DRAWN_PANELS_PER_VIEW = 40


def fill(db: duckdb.DuckDBPyConnection, sections: Iterable[Section]) -> list[Chapter]:
    """The sections that have something to show."""
    chapters = [
        Chapter(section, [part for view in section.views if (part := _part(db, view)).panels]) for section in sections
    ]
    return [chapter for chapter in chapters if chapter.parts]


def _part(db: duckdb.DuckDBPyConnection, view: View) -> Part:
    groups, count = _groups(db, view)
    panels, drawn = [], 0
    for group in groups:
        figures = list(view.draw(group)) if drawn < DRAWN_PANELS_PER_VIEW else []
        if len(group.rows) < group.size:
            cut = f"Drawn from the first {len(group.rows):,} of {group.size:,} rows."
            figures = [figure._replace(note=f"{figure.note} {cut}") for figure in figures]
        drawn += bool(figures)
        columns = view.columns(group.rows[0]) if callable(view.columns) else view.columns
        panels.append(Panel(group, columns, figures))
    return Part(view, panels, count - len(groups), drawn == DRAWN_PANELS_PER_VIEW and not panels[-1].figures)


def _groups(db: duckdb.DuckDBPyConnection, view: View) -> tuple[list[Group], int]:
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
    rows = [dict(zip(names, map(_plain, row), strict=True)) for row in relation.fetchall()]
    panels = split(rows, "panel_number").values()
    groups = [Group(members[0]["title"], members, members[0]["panel_size"]) for members in panels]
    return groups, rows[0]["panel_count"] if rows else 0


def _plain(value: Any) -> Any:
    """As JSON could hold it, with text that is fit to be shown."""
    if isinstance(value, float | Decimal):
        return float(value) if math.isfinite(value) else None
    if value is None or isinstance(value, int):
        return value
    if isinstance(value, list):
        return [_plain(item) for item in value]
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    return shareable(str(value))
