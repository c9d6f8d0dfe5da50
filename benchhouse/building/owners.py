"""Drops the tables of models that are gone. A table that the user made by hand is never touched."""

from collections.abc import Collection

import duckdb

from benchhouse.runner.plan import Plan

# It is in the database, so that it lasts as long as the tables that it lists.
_USER_TABLES = "internal.user_model_tables"
_RELATIONS = """(
    select
        format('"benchhouse"."{}"."{}"', table_schema, table_name) as relation,
        if(table_type = 'VIEW', 'view', 'table') as kind,
        table_schema,
        table_name
    from information_schema.tables where table_catalog = 'benchhouse'
)"""


def user_tables(db: duckdb.DuckDBPyConnection) -> set[str]:
    """What the user's models and seeds have made, as dbt spells it."""
    db.execute(f"create table if not exists {_USER_TABLES} (relation varchar)")
    return {relation for (relation,) in db.execute(f"from {_USER_TABLES}").fetchall()}


def note_user_tables(db: duckdb.DuckDBPyConnection, relations: Collection[str]) -> None:
    """These are now all that the user's models make, and what they made besides is dropped."""
    earlier = user_tables(db)
    if earlier != set(relations):
        gone = {relation.lower() for relation in earlier} - {relation.lower() for relation in relations}
        for relation, kind, *_ in db.execute(f"from {_RELATIONS}").fetchall():
            if relation.lower() in gone:
                db.execute(f"drop {kind} {relation}")
        db.execute(f"truncate {_USER_TABLES}")
        db.execute(f"insert into {_USER_TABLES} select unnest(?::varchar[])", [sorted(relations)])


def drop_former_tables(db: duckdb.DuckDBPyConnection, plan: Plan) -> None:
    """The working tables of other releases. Public ones are never given up."""
    ours, theirs = {model.name for model in plan.tables()}, user_tables(db)
    working = "table_schema = 'internal' and regexp_full_match(table_name, '(stg|int|find)_\\w+')"
    for relation, kind, _, name in db.execute(f"from {_RELATIONS} where {working}").fetchall():
        if name not in ours and relation not in theirs:
            db.execute(f"drop {kind} {relation}")
