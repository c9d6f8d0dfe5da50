"""A file as readers see it."""

import codecs
import gzip
import os
import zlib
from contextlib import AbstractContextManager
from typing import IO

from benchhouse_ingest.errors import ReadError
from benchhouse_ingest.files import limits


def plain_name(name: str) -> str:
    """The name that conventions are matched against: compression does not change what a file is."""
    return name[:-3] if name[-3:].lower() == ".gz" else name


class RawFile:
    """`location` names the file in the lake, and `path` is where its bytes are."""

    def __init__(self, folder: str, name: str, path: str, size: int) -> None:
        self.folder = folder
        self.location = f"{folder}/{name}"
        self.name = plain_name(name)
        self.path = path
        self.size = size
        self.notes: list[str] = []  # shown in source_files.message
        self.mappings: str | None = None  # the entries under `tables:` that name this file, as JSON
        self.rejection: str | None = None
        self.was_read = False
        self.may_work_later = False  # the system refused, so the next build tries again
        self._is_gzip = self.name != name
        self._head: bytes | None = None
        self._lower_head: bytes | None = None
        self._data: bytes | None = None

    @property
    def head(self) -> bytes:
        """The start of the file, to recognise it by."""
        if self._head is None:
            self._head = self._load(limits.HEAD_BYTES)
        return self._head

    @property
    def lower_head(self) -> bytes:
        if self._lower_head is None:
            self._lower_head = self.head.lower()
        return self._lower_head

    @property
    def head_text(self) -> str:
        return self.head.decode(errors="replace")

    @property
    def data(self) -> bytes:
        """The whole file. Asking for it makes the file part of what the reader returns."""
        self.was_read = True
        if self._data is None:
            fits_in_head = len(self.head) < limits.HEAD_BYTES - len(codecs.BOM_UTF8)
            self._data = self.head if fits_in_head else self._load_all()
        return self._data

    @property
    def text(self) -> str:
        return self.data.decode(errors="replace")

    def read_ahead(self) -> None:
        """Load a small local file now. A fault is left for whoever asks for its bytes."""
        if self.size < limits.HEAD_BYTES and self.path.startswith("/") and not self.rejection:
            try:
                self._head = self._load(limits.HEAD_BYTES)
            except ReadError:
                self.may_work_later = False

    def rejecting(self) -> "_Rejecting":
        """Reject this file alone if the block fails, so that the other files of its run are still read."""
        return _Rejecting(self)

    def _load_all(self) -> bytes:
        data = self._load(limits.FILE_BYTES + 1) if self.size <= limits.FILE_BYTES else None
        if data is None or len(data) > limits.FILE_BYTES:
            raise ReadError(f"it holds more than the limit of {limits.FILE_BYTES // 2**20} MiB; split it")
        return data

    def _load(self, count: int) -> bytes:
        try:
            if self.path.startswith("/") and not self._is_gzip:
                data = _read_local(self.path, count, self.size)
            else:
                with self._open() as stream:
                    data = gzip.GzipFile(fileobj=stream).read(count) if self._is_gzip else stream.read(count)
        except (gzip.BadGzipFile, EOFError, zlib.error) as error:
            raise ReadError(f"it cannot be unpacked: {error}") from error
        except OSError as error:
            self.may_work_later = True
            raise ReadError(f"it cannot be opened: {error.strerror or error}") from error
        return data.removeprefix(codecs.BOM_UTF8)

    def _open(self) -> AbstractContextManager[IO[bytes]]:
        if self.path.startswith("/"):
            return open(self.path, "rb", buffering=limits.HEAD_BYTES)
        from benchhouse_ingest.files.s3_store import open_object

        return open_object(self.path)


class _Rejecting:
    __slots__ = ("_file",)

    def __init__(self, file: RawFile) -> None:
        self._file = file

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> bool:
        if not isinstance(error, ReadError):
            return False
        self._file.rejection = str(error)
        return True


def _read_local(path: str, count: int, listed_size: int) -> bytes:
    """Most files take three system calls: open, one read, and close."""
    descriptor = os.open(path, os.O_RDONLY)
    try:
        data = os.read(descriptor, count)
        if len(data) in (listed_size, count):
            return data
        with open(descriptor, "rb", closefd=False) as stream:  # the file changed, or the read fell short
            return data + stream.read(count - len(data))
    finally:
        os.close(descriptor)
