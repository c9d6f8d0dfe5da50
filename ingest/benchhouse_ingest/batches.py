"""Turns a batch of listed files into Arrow rows for the lake."""

import hashlib
import itertools
import os
from collections import defaultdict
from typing import Any, Literal, NamedTuple

import pyarrow as pa
from msgspec.structs import astuple

from benchhouse_ingest.lake.ledger import Entry, Replaced, SeenFile
from benchhouse_ingest.lake.schema import arrow_schema
from benchhouse_ingest.raw_file import RawFile
from benchhouse_ingest.readers import joint_signature, signature
from benchhouse_ingest.reading import Reading, encoded_key, read_bundle, short_hash
from benchhouse_ingest.records import Row, Run


class PendingFile(NamedTuple):
    folder: str
    bundle: str
    name: str
    path: bytes
    size_bytes: int
    stamp: str
    problem: str | None
    is_unchanged: bool  # it is read again because a reader, or another file of its bundle, changed
    mappings: str | None


def read_batch(pending: list[PendingFile], ingest_number: int) -> dict[str, pa.RecordBatch]:
    """The new rows of each dataset. The files of a bundle must follow one another."""
    rows: dict[type[Row], list[tuple[Any, ...]]] = defaultdict(list)
    all_readers = joint_signature()
    for _, bundle in itertools.groupby(pending, key=lambda file: (file.folder, file.bundle)):
        listed = {_raw_file(file): file for file in bundle}
        for reading in read_bundle(list(listed), next(iter(listed.values())).name):
            for file in reading.files:
                rows[SeenFile].append(astuple(_seen(file, listed[file], reading, all_readers)))
            if ingest_number > 1:  # the first has nothing to replace
                rows[Replaced].extend(map(astuple, _replaced(reading, listed)))
            _add_records(rows, reading, ingest_number)
    return {kind.dataset: _to_arrow(kind, values) for kind, values in rows.items() if values}


def _raw_file(pending: PendingFile) -> RawFile:
    file = RawFile(pending.folder, pending.name, os.fsdecode(pending.path), pending.size_bytes)
    file.mappings = pending.mappings
    file.rejection = pending.problem
    file.may_work_later = pending.problem is not None
    return file


def _seen(file: RawFile, listed: PendingFile, reading: Reading, all_readers: str) -> SeenFile:
    status: Literal["read", "skipped", "rejected"]
    notes = "; ".join(file.notes)
    if file.rejection:
        status, message, read_with = "rejected", file.rejection, all_readers
    elif reading.reader is None:
        cause = "not the output of a known tool" if file.size else "it is empty"
        status, message, read_with = "skipped", notes or cause, all_readers
    else:
        status, message, read_with = "read", notes, signature(reading.reader)
    return SeenFile(
        location=file.location,
        size_bytes=file.size,
        stamp=None if file.may_work_later else listed.stamp,
        format=reading.reader.format if reading.reader else None,
        status=status,
        message=message.encode(errors="replace").decode() or None,
        read_with=read_with,
        mappings=file.mappings,
    )


def _replaced(reading: Reading, listed: dict[RawFile, PendingFile]) -> list[Replaced]:
    """A file that broke, or turned into something else, keeps its runs: the lake may hold the only copy."""
    if reading.reader is None:
        file = reading.files[0]
        was_misread = listed[file].is_unchanged and not file.rejection
        return [Replaced(reading.unit, file.location, False)] if was_misread else []
    locations = {file.location for file in reading.files if not file.rejection}
    locations |= {checked.record.file.folder for checked in reading.records if checked.record.is_folder}
    only_failed = all(_is_failed(checked.rows) for checked in reading.records)
    is_correction = all(listed[file].is_unchanged for file in reading.files) and len(listed) == 1
    return [Replaced(reading.unit, location, only_failed and not is_correction) for location in sorted(locations)]


def _is_failed(rows: dict[type[Row], list[Row]]) -> bool:
    return any(isinstance(row, Run) and row.status == "failed" for row in rows.get(Run, ()))


def _add_records(rows: dict[type[Row], list[tuple[Any, ...]]], reading: Reading, ingest_number: int) -> None:
    if not (reading.reader and reading.records):
        return
    hashes = {file: short_hash(file.data) for file in reading.files if file.was_read and not file.rejection}
    for position, checked in enumerate(reading.records, 1):
        record = checked.record
        format_name = record.format or reading.reader.format
        digest = hashlib.sha256(f"{reading.unit}\0{checked.record_id}".encode()).digest()
        entry = Entry(
            entry_id=int.from_bytes(digest[:8], signed=True),
            record_id=checked.record_id,
            format=format_name,
            unit=reading.unit,
            location=record.file.folder if record.is_folder else record.file.location,
            file=record.file.location,
            position=position,
            stamp=record.stamp,
            is_failed=_is_failed(checked.rows),
            is_copy=record.is_copy,
            unfinished_id=record.unfinished_key and short_hash(encoded_key(format_name, record.unfinished_key)),
            bytes_hash=short_hash("".join(hashes.values()).encode()) if record.is_folder else hashes[record.file],
            rows_hash=checked.rows_hash,
            ingest_number=ingest_number,
        )
        rows[Entry].append(astuple(entry))
        for kind, own_rows in checked.rows.items():
            rows[kind].extend([(entry.entry_id, *astuple(row)) for row in own_rows])


def _to_arrow(kind: type[Row], rows: list[tuple[Any, ...]]) -> pa.RecordBatch:
    schema = arrow_schema(kind)
    columns = [pa.array(column, field.type) for column, field in zip(zip(*rows, strict=True), schema, strict=True)]
    return pa.RecordBatch.from_arrays(columns, schema=schema)
