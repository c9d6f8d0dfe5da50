"""Writes text and names into SQL, where they stay text."""


def sql_text(value: object) -> str:
    """A byte of an argument that is not UTF-8 becomes a question mark, as DuckDB takes no other text."""
    return "'" + str(value).encode(errors="replace").decode().replace("'", "''") + "'"


def sql_name(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def under(column: str, locations: list[str]) -> str:
    """SQL: whether `column` is one of these locations, or lies below one."""
    if not locations:
        return "false"
    folders = ", ".join(sql_text(location.rstrip("/") + "/") for location in locations)
    return f"list_bool_or(list_transform([{folders}], lambda folder: starts_with({column} || '/', folder)))"
