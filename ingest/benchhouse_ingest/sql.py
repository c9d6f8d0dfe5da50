"""Writes text and names into SQL, where they stay text."""


def sql_text(value: object) -> str:
    """A byte of an argument that is not UTF-8 becomes a question mark, as DuckDB takes no other text."""
    return "'" + str(value).encode(errors="replace").decode().replace("'", "''") + "'"


def sql_name(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'
