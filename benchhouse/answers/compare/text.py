"""A comparison for people: in the terminal, or as Markdown for a pull request."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import TextIO

from benchhouse.answers.changes import verdicts_in_words
from benchhouse.answers.compare.result import Comparison
from benchhouse.output import markdown_cell, write_markdown, write_table
from benchhouse.output.display import Row, change_in_words, in_short
from benchhouse.output.terminal import printable
from benchhouse.output.wording import count_of

_WORK = {"model": "model", "work": "work", "phase": "phase", "metric": "metric", "setup": "setup"}
_CHANGE = {"base_value": "base", "new_value": "new", "change": "change", "interval": "interval", "verdict": "verdict"}
_SUMMARY = ("metric", "phase", "better in", "worse in", "changes")
_MOST_LISTED = 20


class _Page:
    def __init__(self, stream: TextIO, is_markdown: bool) -> None:
        self._stream, self._is_markdown = stream, is_markdown

    def text(self, text: str) -> None:
        self._stream.write(f"{markdown_cell(text)}\n\n" if self._is_markdown else f"{printable(text)}\n")

    def table(self, rows: Sequence[Row], headings: Mapping[str, str]) -> None:
        used = [name for name in headings if any(row.get(name) is not None for row in rows)]
        columns, cells = [headings[name] for name in used], [list(map(row.get, used)) for row in rows]
        if self._is_markdown:
            write_markdown(columns, cells, self._stream)
        else:
            write_table(columns, cells, self._stream, null="")
        self._stream.write("\n")

    def listing(self, title: str, rows: Sequence[Row], headings: Mapping[str, str]) -> None:
        if rows:
            cut = f"; the first {_MOST_LISTED} follow, and --format csv has all" if rows[_MOST_LISTED:] else ""
            self.text(f"{title} ({len(rows):,}{cut}):")
            self.table([_for_display(row) for row in rows[:_MOST_LISTED]], headings)


def write_comparison(comparison: Comparison, stream: TextIO, *, is_markdown: bool) -> None:
    page, changes = _Page(stream, is_markdown), [_for_display(row) | _judged(row) for row in comparison.changes]
    if changes:
        page.text(f"From {comparison.base.name} to {comparison.new.name}: {headline(comparison)}")
        # What every row has in common is said once.
        common = [name for name in ("model", "work") if len({row[name] for row in changes}) == 1 and changes[1:]]
        if words := [changes[0][name] for name in common if changes[0][name]]:
            page.text(f"All are of {'; '.join(words)}.")
        headings = {name: heading for name, heading in _WORK.items() if name not in common}
        page.table(changes, headings | _CHANGE)
    if changes[_MOST_LISTED:]:
        page.text(f"By metric, whatever the verdict, {comparison.new.name} is:")
        page.table(_by_metric(comparison.changes), {name: name for name in _SUMMARY})
    differences = [
        {"name": name, "base": _some(bases), "new": _some(news)}
        for name, (bases, news) in comparison.differences.items()
    ]
    page.listing("What differs between the sides", differences, {"name": "setting", "base": "base", "new": "new"})
    for key, side in ("base", comparison.base), ("new", comparison.new):
        unmatched = [row for row in comparison.unmatched if row["only_in"] == key]
        page.listing(f"Only in {side.name}", unmatched, _WORK | {f"{key}_value": "value"})
        failures = [row for row in comparison.failures if row["only_in"] == key]
        page.listing(f"Failed in {side.name}", failures, {"model": "model", f"{key}_path": "path", "error": "error"})
        if side.excluded:
            page.text(f"Left out of {side.name}, as warm-up or excluded: {count_of(side.excluded, 'run')}.")
    for note in _notes(comparison.changes):
        page.text(note)


def headline(comparison: Comparison) -> str:
    return f"{verdicts_in_words(Counter(row['verdict'] for row in comparison.changes))}."


def _for_display(row: Row) -> Row:
    task = (
        None if row.get("task") == "text_generation" and row["workload"] else row.get("task")
    )  # it goes without saying
    work = ", ".join(filter(None, [task, row.get("workload")])) or None
    return in_short(row) | {"work": work, "phase": None if row.get("phase") == "run" else row.get("phase")}


def _judged(row: Row) -> Row:
    """With no verdict, a reader still needs to know which direction is the good one."""
    looks = "better" if _is_better(row) else "worse"
    is_open = row["verdict"] == "inconclusive" and abs(row["change_pct"]) >= 1
    return change_in_words(row) | {"verdict": f"inconclusive (looks {looks})" if is_open else row["verdict"]}


def _by_metric(changes: Sequence[Row]) -> list[Row]:
    groups: dict[tuple[str, str], list[Row]] = defaultdict(list)
    for row in changes:
        groups[row["metric"], row["phase"]].append(row)
    summary = []
    for (metric, phase), rows in sorted(groups.items()):
        percents = sorted(row["change_pct"] for row in rows)
        better = Counter(_is_better(row) for row in rows if row["change_pct"])
        cells = metric, phase, better[True], better[False], f"{percents[0]:+.1f}% to {percents[-1]:+.1f}%"
        summary.append(dict(zip(_SUMMARY, cells, strict=True)))
    return summary


def _is_better(row: Row) -> bool:
    return bool((row["change_pct"] > 0) == row["higher_is_better"])


def _some(values: list[str]) -> str:
    return "; ".join(values[:4]) + (f" and {len(values) - 4:,} more" if values[4:] else "")


def _notes(changes: Sequence[Row]) -> list[str]:
    notes = []
    if any(row["change_low_pct"] is not None for row in changes):
        notes.append("The intervals hold together with 99% confidence.")
    if lone := sum(row["change_low_pct"] is None and row["verdict"] == "inconclusive" for row in changes):
        notes.append(
            f"No verdict on {count_of(lone, 'change')} without repeats. Runs of one setup within 12 hours "
            "count as repeats, and so do files named run1, run2 and so on."
        )
    if any(None in (row["base_repeats"], row["new_repeats"]) for row in changes):
        notes.append("Some files give a spread but no count of repeats, so 5 were assumed.")
    if any(row["model"] is None for row in changes):
        notes.append("Where neither side names its model, it is taken to be the same.")
    return notes
