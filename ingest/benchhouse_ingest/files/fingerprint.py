"""Tells whether a file starts with the bytes that another had, without keeping those."""

import hashlib
import zlib


def short_hash(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]


def start_crc(data: bytes) -> int:
    """Of the longest start whose size is a power of two, so that a longer file has few such starts to try."""
    return zlib.crc32(data[: 1 << len(data).bit_length() >> 1])


def start_crcs(data: bytes) -> set[int]:
    """The `start_crc` of every start of `data`."""
    return {zlib.crc32(data[: 1 << power]) for power in range(len(data).bit_length())}


def starts_with(data: bytes, size: int, hashed: str) -> bool:
    return 0 < size <= len(data) and short_hash(data[:size]) == hashed
