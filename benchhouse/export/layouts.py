"""Makes the draft of an export, in any layout."""

from collections.abc import Sequence

import duckdb

from benchhouse.error_text.shared import SharedErrors
from benchhouse.export.columns import learn_names
from benchhouse.export.draft import Draft
from benchhouse.export.privacy import Scrubber
from benchhouse.export.scripts import draft_aceso, draft_hugs_energy, draft_llama_cpp
from benchhouse.export.selection import Selection
from benchhouse.export.tables import draft_tables

_SCRIPT_LAYOUTS = {"hugs-energy": draft_hugs_energy, "aceso": draft_aceso, "llama-cpp": draft_llama_cpp}
_MODELS = "select distinct model from dim_runs where model is not null"
# By a pattern, as the database of an earlier release lacks a column.
_USERS_WORDS = "select columns('^(source_path|error|settings|labels|excluded_reason)$') from dim_runs"
_NAMES_SHOWN = 10


def fill_draft(
    db: duckdb.DuckDBPyConnection,
    draft: Draft,
    tables: Sequence[str],
    selection: Selection,
    keep: Sequence[str],
    *,
    keep_error_text: bool,
) -> None:
    db.execute("set TimeZone = 'UTC'")  # or the bytes would depend on where they are written
    scrubber = Scrubber(keep, [model for (model,) in db.sql(_MODELS).fetchall()])
    learn_names(db.sql("select distinct source from source_files"), scrubber)
    learn_names(db.sql(_USERS_WORDS), scrubber)
    if draft.layout == "tables":
        errors = SharedErrors(db, keep_text=keep_error_text, counted=selection.keeps("run_id"))
        draft_tables(db, draft, tables, selection, scrubber, errors)
        draft.notes += filter(None, [errors.note])
    else:
        _SCRIPT_LAYOUTS[draft.layout](db, draft, selection, scrubber)
    if scrubber.hidden:
        hidden = ", ".join(f"{name} as {stand_in}" for name, stand_in in list(scrubber.hidden.items())[:_NAMES_SHOWN])
        more = " and more" if len(scrubber.hidden) > _NAMES_SHOWN else ""
        draft.notes.append(f"Names are hidden: {hidden}{more}. --keep-name NAME lets one through.")
