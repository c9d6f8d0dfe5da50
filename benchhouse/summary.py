"""The few lines that end an ingest."""

import os

from benchhouse_ingest.outcome import Ingested


def count_of(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def short_path(location: str) -> str:
    """Relative to the working folder, where that is shorter."""
    return location if "://" in location else min(location, os.path.relpath(location), key=len)


def ingest_lines(ingested: Ingested) -> list[str]:
    tally = ingested.tally
    formats = ", ".join(f"{name} {count:,}" for name, count in sorted(tally.read.items(), key=lambda item: -item[1]))
    total = sum(tally.read.values()) + tally.skipped + tally.rejected
    counts = f"{sum(tally.read.values()):,} read, {tally.skipped:,} skipped, {tally.rejected:,} rejected"
    lines = [f"{count_of(total, 'file')} ({ingested.files_opened:,} new or changed): {counts}."]
    return [*lines, f"Read by format: {formats}."] if formats else lines


def ingest_warnings(ingested: Ingested) -> list[str]:
    tally = ingested.tally
    lines = []
    for verb, examples, count in (
        ("Rejected", tally.rejections, tally.rejected),
        ("Note on", tally.notes, tally.noted),
    ):
        lines += [f"{verb} {short_path(location)}: {message}" for location, message in examples]
        if count > len(examples):
            lines.append(f"... and {count - len(examples):,} more, which the table source_files lists.")
    lines += [
        f"{short_path(location)} is gone. Its runs stay until you `benchhouse forget` it."
        for location in ingested.missing_sources
    ]
    if ingested.forgotten:
        lines.append(f"{count_of(ingested.forgotten, 'forgotten run')} stayed out; --restore lets them in again.")
    return lines
