"""Column types of the lake's datasets, from the annotations of their row classes."""

import functools
from typing import TYPE_CHECKING

from msgspec import inspect

from benchhouse_ingest.lake.ledger import LEDGER, Replaced
from benchhouse_ingest.reader import Row, Run
from benchhouse_ingest.readers import all_readers

if TYPE_CHECKING:
    import pyarrow as pa

_SQL_TYPES: dict[type, str] = {
    inspect.StrType: "varchar",
    inspect.LiteralType: "varchar",
    inspect.IntType: "bigint",
    inspect.FloatType: "double",
    inspect.BoolType: "boolean",
    inspect.DateTimeType: "timestamp",
}
_ARROW_TYPES = {"varchar": "string", "bigint": "int64", "timestamp": "timestamp[us]", "boolean": "bool"}


@functools.cache
def record_datasets() -> dict[str, type[Row]]:
    rows: list[type[Row]] = [Run, *(row for reader in all_readers() for row in reader.rows)]
    return {row.dataset: row for row in rows}


def all_datasets() -> dict[str, type[Row]]:
    return {row.dataset: row for row in LEDGER} | record_datasets()


@functools.cache
def sql_columns(row: type[Row]) -> dict[str, str]:
    info = inspect.type_info(row)
    assert isinstance(info, inspect.StructType)
    link = {} if row in (*LEDGER, Replaced) else {"entry_id": "bigint"}
    return link | {field.name: _sql_type(field.type) for field in info.fields}


def _sql_type(kind: inspect.Type) -> str:
    if isinstance(kind, inspect.UnionType):
        (kind,) = (member for member in kind.types if not isinstance(member, inspect.NoneType))
    if isinstance(kind, inspect.ListType):
        return _sql_type(kind.item_type) + "[]"
    return _SQL_TYPES[type(kind)]


@functools.cache
def arrow_schema(row: type[Row]) -> "pa.Schema":
    import pyarrow as pa

    def arrow_type(name: str) -> pa.DataType:
        if name.endswith("[]"):
            return pa.list_(arrow_type(name[:-2]))
        return pa.type_for_alias(_ARROW_TYPES.get(name, name))

    return pa.schema({column: arrow_type(kind) for column, kind in sql_columns(row).items()})
