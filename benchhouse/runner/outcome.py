"""What a run of the plan reports. It loads no DuckDB, as a build with nothing new needs only this."""

import msgspec


class Made(msgspec.Struct):
    """What the tables of a database were made from."""

    plan: str = ""
    versions: dict[str, str] = {}  # of the lake's datasets
    rows: dict[str, int] = {}


class SetAside(msgspec.Struct, frozen=True):
    """A run that the tables cannot be built with, in one place where it was found."""

    record_id: str
    file: str
    location: str
    fault: str
