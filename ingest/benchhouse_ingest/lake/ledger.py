"""The lake's own datasets: which files were seen, and what came from each."""

from typing import Literal

from benchhouse_ingest.reader import Int, Row


class SeenFile(Row):
    dataset = "files"
    location: str
    size_bytes: Int
    stamp: str | None  # None where the file should be tried again although it has not changed
    format: str | None
    status: Literal["read", "skipped", "rejected"]
    message: str | None
    read_with: str  # the signature of the reader, or of all readers if none could read it
    mappings: str | None
    is_present: bool = True


class Entry(Row):
    """A record, as found in one place. Copies are entries with the same record_id, and SQL picks one.

    The rows that readers return all carry the entry_id of their entry.
    """

    dataset = "entries"
    entry_id: Int
    record_id: str
    format: str
    unit: str  # the file, or the bundle of files, that it was read from
    location: str  # the file or the run's folder
    file: str
    position: Int  # among the records of its unit
    stamp: str | None
    is_failed: bool
    is_copy: bool
    unfinished_id: str | None  # the record_id that it had as a failed run
    bytes_hash: str
    rows_hash: str
    ingest_number: Int


class Forgotten(Row):
    """Keeps a record out for as long as its files hold these bytes."""

    dataset = "forgotten"
    record_id: str
    bytes_hash: str
    unit: str | None  # None: in any place
    file: str


class Replaced(Row):
    """A place that was read anew, so that its earlier entries are out of date. Never stored."""

    dataset = "replaced"
    unit: str
    location: str
    only_failed: bool


LEDGER: tuple[type[Row], ...] = (SeenFile, Entry, Forgotten)
