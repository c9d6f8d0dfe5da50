"""Hands files to the readers that recognise them. Runs in worker processes, and knows nothing of the lake's state."""

import functools
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import msgspec

from benchhouse_ingest.errors import ReadError
from benchhouse_ingest.files.fingerprint import short_hash
from benchhouse_ingest.files.raw_file import RawFile
from benchhouse_ingest.reader import Reader, Record, Row, Run
from benchhouse_ingest.readers import all_readers, mapped_table
from benchhouse_ingest.sources.bundles import bundle_of

_TOO_DEEP = "it is nested more deeply than any real result"
_RSYNC_DRAFT = re.compile(r"\..+\.(?![a-z]+$)[A-Za-z0-9]{6}")
_KEY_ENCODER = msgspec.msgpack.Encoder(order="sorted")


@dataclass(slots=True)
class CheckedRecord:
    record: Record
    record_id: str
    rows: dict[type[Row], list[Row]]
    rows_hash: str
    key_id: str | None  # the id of its printed row, or of the first equal record of its file if that is another


@dataclass(slots=True)
class Reading:
    """What became of one file, or of the files of one run."""

    unit: str
    reader: Reader | None
    files: list[RawFile]
    records: list[CheckedRecord]


def encoded_key(format_name: str, key: Any) -> bytes:
    return _KEY_ENCODER.encode((format_name, key))


def read_bundle(files: list[RawFile], name: str) -> Iterator[Reading]:
    """Read files that `bundle_of` put together; `name` is that of any of them. Each is in exactly one reading."""
    if name[0] == "." and len(files) == 1 and _RSYNC_DRAFT.fullmatch(name):
        files[0].notes.append("it is named as a file that rsync is still writing")
        yield Reading(files[0].location, None, files, [])
        return
    if files[0].mappings and not files[0].rejection:  # what the user says beats what the file looks like
        yield _read(mapped_table.READER, files[0].location, files)
        return
    owner, bundle = bundle_of(name)
    if owner and any(_recognises(owner, file) for file in files):
        reading = _read(owner, f"{files[0].folder}/{bundle}", [file for file in files if not file.rejection])
        yield reading
        # A name is only a hint: what the reader left may be of another format.
        if len(reading.files) == len(files):
            return
        taken = set(reading.files)
        files = [file for file in files if file not in taken]
    for file in files:
        reader = next((reader for reader in all_readers() if reader is not owner and _recognises(reader, file)), None)
        yield _read(reader, file.location, [file]) if reader else Reading(file.location, None, [file], [])


def _recognises(reader: Reader, file: RawFile) -> bool:
    if file.rejection is None:
        try:
            return reader.recognises(file)
        except ReadError as error:
            file.rejection = str(error)
        except RecursionError:
            file.rejection = _TOO_DEEP
    return False


def _read(reader: Reader, unit: str, files: list[RawFile]) -> Reading:
    records: list[CheckedRecord] = []
    cause = None
    try:
        records = _checked(reader, list(reader.read(files)))
    except ReadError as error:
        cause = str(error)
    except RecursionError:
        cause = _TOO_DEEP
    except MemoryError:
        cause = "it needs more memory than there is"
    except Exception as error:  # one odd file must not stop the others; it is reported, not dropped
        cause = f"it does not have the layout of {reader.format} ({type(error).__name__}: {str(error)[:200]})"
    main_files = {checked.record.file for checked in records}
    used = [file for file in files if file.was_read or file.rejection or file in main_files] or files
    if cause:
        for file in used:
            file.rejection = file.rejection or cause
    return Reading(unit, reader, used, records)


def _checked(reader: Reader, records: list[Record]) -> list[CheckedRecord]:
    checked = []
    seen: dict[bytes, int] = {}
    for record in records:
        key_format = record.key_format or record.format or reader.format
        key = encoded_key(key_format, record.key)
        seen[key] = count = seen.get(key, 0) + 1
        # Equal rows of one file are separate runs.
        record_id = short_hash(key if count == 1 else key + str(count).encode())
        first_id = short_hash(key) if count > 1 else None
        if record.printed_key is not None:
            first_id = short_hash(encoded_key(key_format, record.printed_key))
        rows: dict[type[Row], list[Row]] = {}
        for row in record.rows:
            rows.setdefault(type(row), []).append(row)
        measured = b""
        try:
            for kind, unchecked in rows.items():
                data = msgspec.msgpack.encode(unchecked)
                rows[kind] = _decoder(kind).decode(data)
                if kind is not Run:
                    measured += data
        except (msgspec.ValidationError, OverflowError, UnicodeEncodeError) as error:
            raise ReadError(f"a value is of the wrong type or out of range: {error}") from error
        checked.append(CheckedRecord(record, record_id, rows, short_hash(measured), first_id))
    return checked


@functools.cache
def _decoder(kind: Any) -> "msgspec.msgpack.Decoder[list[Row]]":
    return msgspec.msgpack.Decoder(list[kind])
