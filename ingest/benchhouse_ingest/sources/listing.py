"""The files of some sources, from one walk."""

import hashlib
import marshal
import tempfile
from collections.abc import Iterable, Iterator
from typing import Self

from benchhouse_ingest.readers import joint_signature
from benchhouse_ingest.sources.walk import Folder, Listed

Chunk = list[tuple[str, str | None, list[Listed]]]  # folders as plain tuples, with no path where it is the location

_CHUNK_FILES = 2048
_BYTES_IN_MEMORY = 16 * 2**20
_MARSHAL_VERSION = 2  # later ones write equal values in different ways, depending on what else refers to them


class SourceListing:
    """Use it as a context. A long listing moves to a file with no name, which a kill cannot leave behind."""

    def __init__(self) -> None:
        self.starts: list[int] = []  # for each chunk, the number of folders before it
        self._folders = 0
        self._offsets = [0]
        self._store = tempfile.SpooledTemporaryFile(_BYTES_IN_MEMORY)  # noqa: SIM115 (__exit__ closes it)
        self._hash = hashlib.sha256(joint_signature().encode())

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._store.close()

    def fill(self, folders: Iterable[Folder]) -> Iterator[int]:
        """Yields the number of files so far."""
        chunk: Chunk = []
        count = stored = 0
        for location, path, files in folders:
            chunk.append((location, None if path == location else path, files))
            count += len(files)
            if count - stored >= _CHUNK_FILES:
                self._add(chunk)
                chunk, stored = [], count
                yield count
        self._add(chunk)
        yield count

    def _add(self, chunk: Chunk) -> None:
        data = marshal.dumps(chunk, _MARSHAL_VERSION)
        self._hash.update(data)
        self._store.seek(self._offsets[-1])
        self._offsets.append(self._offsets[-1] + self._store.write(data))
        self.starts.append(self._folders)
        self._folders += len(chunk)

    @property
    def fingerprint(self) -> str:
        """Equal for two listings if there is nothing new to read."""
        return self._hash.hexdigest()[:24]

    def chunk(self, number: int) -> Chunk:
        start, end = self._offsets[number : number + 2]
        self._store.seek(start)
        chunk: Chunk = marshal.loads(self._store.read(end - start))
        return chunk
