"""Writes the report of a warehouse."""

from collections.abc import Callable
from pathlib import Path

from altair.utils.schemapi import debug_mode

from benchhouse.answers.filters import Filters
from benchhouse.building.reading import reading_tables
from benchhouse.error_text.shared import SharedErrors
from benchhouse.output import replacing
from benchhouse.report.drawing import save_figures
from benchhouse.report.filling import fill, undrawn_note
from benchhouse.report.narrowing import narrow
from benchhouse.report.page import render_page
from benchhouse.report.sections import SECTIONS
from benchhouse.report.text import shareable
from benchhouse.warehouse.folder import Warehouse

_OVERVIEW = """
    select
        count(*) as runs,
        count(distinct series_id) as setups,
        count(distinct model) as models,
        count(*) filter (status = 'failed') as failed,
        count(excluded_reason) as excluded,
        (select count(*) from internal.int_runs) - count(*) as filtered_out,
        min(started_at)::date::varchar as first_day,
        max(started_at)::date::varchar as last_day
    from dim_runs
"""


def write_report(
    warehouse: Warehouse,
    output: Path,
    figures: Path | None = None,
    *,
    filters: Filters = Filters(),  # noqa: B008 (it is immutable)
    caution: str = "",
    keep_error_text: bool = False,
    tell: Callable[[str], None] = lambda _: None,
) -> int:
    """Writes the page and, if a folder is given, each chart. Returns how many charts were saved there."""
    # Altair would check every part of every chart against its schema, which takes longer than drawing it.
    with debug_mode(False):
        with reading_tables(warehouse) as db:
            narrow(db, filters)
            totals = db.sql(_OVERVIEW)
            overview = dict(zip(totals.columns, totals.fetchall()[0], strict=True))
            overview["filters"] = shareable(filters.in_words())
            errors = SharedErrors(db, keep_text=keep_error_text)
            chapters = fill(db, SECTIONS, errors)
        page = render_page(overview, chapters, caution, errors.note)
        with replacing(output) as draft, draft.open("ab") as stream:
            stream.write(page.encode())
        for note in filter(None, (errors.note, undrawn_note(chapters))):
            tell(note)
        return save_figures(chapters, figures) if figures else 0
