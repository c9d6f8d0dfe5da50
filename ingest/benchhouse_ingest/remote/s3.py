"""Lists and opens files on S3. Credentials and the endpoint come from AWS's usual variables and files."""

import errno
import posixpath
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import IO, Any

from benchhouse_ingest.errors import BenchhouseError
from benchhouse_ingest.remote.address import Address, joined
from benchhouse_ingest.remote.selection import Listing, RemoteFile, as_listing, choose, config_paths_above
from benchhouse_ingest.walk import PART_OF_PARENT

_READ_AHEAD_BYTES = 2**18  # most files are only looked at, and s3fs would fetch 50 MiB of each


def _file_system() -> Any:
    try:
        import s3fs
    except ImportError as error:
        raise BenchhouseError("s3:// needs the extra s3: pip install 'benchhouse[s3]'") from error
    return s3fs.S3FileSystem(use_listings_cache=False)


@contextmanager
def _as_system_errors() -> Iterator[None]:
    """s3fs turns the server's refusals into OSError, but not a lost connection or a lack of credentials."""
    from aiohttp import ClientError
    from botocore.exceptions import BotoCoreError, NoCredentialsError
    from fsspec.exceptions import FSTimeoutError

    try:
        yield
    except NoCredentialsError as error:
        cure = "set AWS_PROFILE or AWS_ACCESS_KEY_ID, or FSSPEC_S3_ANON=true for a public bucket"
        raise OSError(errno.EACCES, f"there are no AWS credentials; {cure}") from error
    except (BotoCoreError, ClientError, FSTimeoutError) as error:
        raise OSError(errno.EIO, str(error) or type(error).__name__) from error


@contextmanager
def open_object(url: str) -> Iterator[IO[bytes]]:
    """Like `open`, it fails with OSError."""
    store = _file_system()
    with _as_system_errors(), store.open(url, "rb", block_size=_READ_AHEAD_BYTES) as stream:
        yield stream


def list_s3(address: Address) -> Listing:
    store = _file_system()
    try:
        with _as_system_errors():
            files = {_remote_file(entry) for entry in _entries(store, address) if entry["type"] == "file"}
            chosen = choose(files, address.path, lambda file: store.cat_file(joined(address.root, file.path)))
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        raise BenchhouseError(f"{address.location} cannot be listed: {cause}. Nothing was changed") from error
    return as_listing(address, chosen, address.root)


def _entries(store: Any, address: Address) -> Iterator[dict[str, Any]]:
    """What lies at and below the address, beside it if it is a file, and the configs above it."""
    found = store.find(address.location, detail=True)
    if address.path and address.location.removeprefix("s3://") in found:
        folder = posixpath.dirname(address.location)
        yield from store.ls(folder, detail=True)
        found = store.find(joined(folder, PART_OF_PARENT), detail=True)
    yield from found.values()
    for path in config_paths_above(address.path):
        with suppress(FileNotFoundError, PermissionError):  # a policy often grants one folder only
            yield store.info(joined(address.root, path))


def _remote_file(entry: dict[str, Any]) -> RemoteFile:
    stamp = entry.get("ETag") or entry.get("LastModified")
    return RemoteFile(entry["name"].partition("/")[2], entry["size"], str(stamp).strip('"'))
