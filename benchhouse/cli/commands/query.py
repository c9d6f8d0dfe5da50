"""`query` and `tables`."""

from typing import Annotated

import typer

from benchhouse.cli.options import FormatOption, OutputOption, WarehouseOption
from benchhouse.warehouse.folder import Warehouse
from benchhouse_ingest.errors import BenchhouseError, UsageError
from benchhouse_ingest.sql import sql_name


def register(app: typer.Typer) -> None:
    for command in (query, tables):
        app.command(rich_help_panel="Ask questions")(command)


def query(
    sql: Annotated[str, typer.Argument(metavar="SQL", help="A DuckDB query.")],
    output_format: FormatOption = None,
    output: OutputOption = None,
    warehouse: WarehouseOption = None,
) -> None:
    """Run SQL on the tables, read-only."""
    import duckdb

    from benchhouse.output import chosen_format, write_relation
    from benchhouse.warehouse.database import open_database

    chosen = chosen_format(output_format, output)
    if not sql.strip():
        raise UsageError("the query is empty")
    with open_database(Warehouse.at(warehouse)) as db:
        try:
            relation = db.sql(sql)
            if relation is not None:
                write_relation(relation, chosen, output)
        except duckdb.Error as error:
            hint = "\n`benchhouse tables` lists the tables." if isinstance(error, duckdb.CatalogException) else ""
            raise BenchhouseError(f"{error}{hint}") from error


def tables(
    table: Annotated[str | None, typer.Argument(metavar="[TABLE]", help="Describe the columns of this table.")] = None,
    output_format: FormatOption = None,
    output: OutputOption = None,
    warehouse: WarehouseOption = None,
) -> None:
    """List the tables, or the columns of one."""
    from benchhouse.building.reading import reading_tables
    from benchhouse.output import chosen_format, write_relation

    chosen = chosen_format(output_format, output)
    ours = "database_name = 'benchhouse' and schema_name = 'main'"
    with reading_tables(Warehouse.at(warehouse)) as db:
        names = [
            name for (name,) in db.sql(f"select table_name from duckdb_tables() where {ours} order by all").fetchall()
        ]
        if table:
            if table.lower() not in map(str.lower, names):
                raise BenchhouseError(f"there is no table {table}. The tables are: {', '.join(names)}")
            listed = db.sql(
                f"""
                select column_name as column, lower(data_type) as type, coalesce(comment, '') as description
                from duckdb_columns() where {ours} and lower(table_name) = lower($table) order by column_index
                """,
                params={"table": table},
            )
        else:
            # DuckDB's own estimate counts deleted rows too.
            counts = [db.sql(f"select count(*) from {sql_name(name)}").fetchall()[0][0] for name in names]
            listed = db.sql(f"""
                select table_name as table,
                    list_extract({counts}::bigint[], row_number() over (order by table_name)) as rows,
                    coalesce(rtrim(split_part(comment, '. ', 1), '.'), '') as description
                from duckdb_tables() where {ours} order by table_name
            """)
        write_relation(listed, chosen, output)
