"""Connects to S3 and opens its files. Credentials and the endpoint come from AWS's usual variables and files."""

import errno
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Any

from benchhouse_ingest.errors import BenchhouseError

_READ_AHEAD_BYTES = 2**18  # most files are only looked at, and s3fs would fetch 50 MiB of each


def file_system() -> Any:
    try:
        import s3fs
    except ImportError as error:
        raise BenchhouseError("s3:// needs the extra s3: pip install 'benchhouse[s3]'") from error
    return s3fs.S3FileSystem(use_listings_cache=False)


@contextmanager
def as_system_errors() -> Iterator[None]:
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
    store = file_system()
    with as_system_errors(), store.open(url, "rb", block_size=_READ_AHEAD_BYTES) as stream:
        yield stream
