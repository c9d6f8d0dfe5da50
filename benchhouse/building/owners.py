"""Drops the tables of models that are gone. A table that the user made by hand is never touched."""

from collections.abc import Collection

import duckdb

# It is in the database, so that it lasts as long as the tables that it lists.
_USER_TABLES = "internal.user_model_tables"
# Working tables that earlier releases made. Public ones are never given up.
_FORMER_TABLES = """
    int_aceso_errors int_aceso_pairs int_aceso_summary_errors int_alpa_joined_layers int_alpa_layer_modules int_machines
    stg_vllm__serving_phases
""".split()
_RELATIONS = """(
    select
        format('"benchhouse"."{}"."{}"', table_schema, table_name) as relation,
        if(table_type = 'VIEW', 'view', 'table') as kind,
        table_name
    from information_schema.tables where table_catalog = 'benchhouse'
)"""


def user_tables(db: duckdb.DuckDBPyConnection) -> set[str]:
    """What the user's models and seeds have made, as dbt spells it."""
    db.execute(f"create table if not exists {_USER_TABLES} (relation varchar)")
    return {relation for (relation,) in db.execute(f"from {_USER_TABLES}").fetchall()}


def note_user_tables(db: duckdb.DuckDBPyConnection, relations: Collection[str]) -> list[str]:
    """These are now all that the user's models make. What they made besides is dropped, and its names returned."""
    earlier, dropped = user_tables(db), []
    if earlier != set(relations):
        gone = {relation.lower() for relation in earlier} - {relation.lower() for relation in relations}
        for relation, kind, name in db.execute(f"from {_RELATIONS} order by relation").fetchall():
            if relation.lower() in gone:
                db.execute(f"drop {kind} {relation}")
                dropped.append(name)
        db.execute(f"truncate {_USER_TABLES}")
        db.execute(f"insert into {_USER_TABLES} select unnest(?::varchar[])", [sorted(relations)])
    return dropped


def drop_former_tables(db: duckdb.DuckDBPyConnection) -> None:
    db.execute("".join(f"drop table if exists internal.{name};" for name in _FORMER_TABLES))
