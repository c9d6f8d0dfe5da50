"""Lists the scopes of a warehouse and of an index together."""

import json
from pathlib import Path
from typing import Any

import duckdb

from benchhouse.scopes.json_file import read_index
from benchhouse.scopes.new import TIME_FORMAT, machine_index_of

_BUILT = """
    select
        scope_id, scopes.created_at, coalesce(machines.name, machines.cpu_name) as machine, scopes.data_size,
        scopes.dtype, scopes.commit_hash, scopes.has_uncommitted_changes as uncommitted, scopes.tag,
        coalesce(counts.runs, 0) as runs
    from dim_scopes as scopes
    left join dim_machines as machines using (machine_id)
    left join (select scope_id, count(*) as runs from dim_runs group by scope_id) as counts using (scope_id)
"""
_INDEXED = f"""
    select
        scope ->> 'scope_id' as scope_id, try_strptime(scope ->> 'creation_time', '{TIME_FORMAT}') as created_at,
        scope ->> '$.CPU.name' as machine, scope ->> 'data_size' as data_size, scope ->> 'dtype' as dtype,
        scope ->> 'commit_hash' as commit_hash, try_cast(scope ->> 'uncommitted_changes' as boolean) as uncommitted,
        scope ->> 'tag' as tag, null::bigint as runs
    from unnest($scopes::json::json[]) as scopes(scope)
"""


def list_scopes(db: duckdb.DuckDBPyConnection, index: Path, *, is_built: bool) -> duckdb.DuckDBPyRelation:
    """A scope that the warehouse has not read yet comes from the index, and has no count of runs."""
    query = _INDEXED
    if is_built:
        query = f"{_BUILT} union all from ({_INDEXED}) anti join dim_scopes using (scope_id)"
    return db.sql(f"from ({query}) order by created_at, scope_id", params={"scopes": json.dumps(_indexed(index))})


def _indexed(index: Path) -> list[dict[str, Any]]:
    scopes = read_index(index, dict)
    machines = {str(number): machine for number, machine in enumerate(read_index(machine_index_of(index), list))}
    return [machines.get(str(scope.get("machine")), {}) | scope | {"scope_id": key} for key, scope in scopes.items()]
