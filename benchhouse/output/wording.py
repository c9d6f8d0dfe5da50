"""Counts and paths, as people say them."""

import os


def count_of(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def short_path(location: str) -> str:
    """Relative to the working folder, where that is shorter."""
    return location if "://" in location else min(location, os.path.relpath(location), key=len)
