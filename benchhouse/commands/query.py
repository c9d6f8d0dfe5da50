"""`query` and `tables`."""

from typing import Annotated

import typer

from benchhouse.options import FormatOption, OutputOption, WarehouseOption
from benchhouse.warehouse import Warehouse
from benchhouse_ingest.errors import BenchhouseError, UsageError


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

    from benchhouse.database import open_database
    from benchhouse.output import chosen_format, write_relation

    chosen = chosen_format(output_format, output)
    if not sql.strip():
        raise UsageError("the query is empty")
    place = Warehouse.at(warehouse)
    if output and output.resolve() == place.database:
        raise UsageError("--output names the warehouse's own database")
    with open_database(place) as db:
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
    from benchhouse.database import open_database
    from benchhouse.output import chosen_format, write_relation

    chosen = chosen_format(output_format, output)
    ours = "database_name = 'benchhouse' and schema_name = 'main'"
    with open_database(Warehouse.at(warehouse)) as db:
        listed = db.sql(f"""
            select table_name as table, estimated_size as rows,
                coalesce(rtrim(split_part(comment, '. ', 1), '.'), '') as description
            from duckdb_tables() where {ours} order by table_name
        """)
        if table:
            names = [name for name, *_ in listed.fetchall()]
            if table.lower() not in map(str.lower, names):
                raise BenchhouseError(f"there is no table {table}. The tables are: {', '.join(names)}")
            listed = db.sql(
                f"""
                select column_name as column, lower(data_type) as type, coalesce(comment, '') as description
                from duckdb_columns() where {ours} and lower(table_name) = lower($table) order by column_index
                """,
                params={"table": table},
            )
        write_relation(listed, chosen, output)
