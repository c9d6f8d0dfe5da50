"""Look-ups by the path of a run, for the tests of the energy formats."""


def of(tables, table, path, columns="*"):
    """The rows of `table` for the runs at or below `path`, in the order of their start."""
    return tables.rows(
        f"""
        select {columns} from {table} as own
        inner join (select run_id, source_path as run_path, started_at as run_start from dim_runs) using (run_id)
        where starts_with(run_path || '/', ? || '/') order by run_start, run_path
        """,
        path,
    )


def one(tables, table, path, columns="*"):
    (only,) = of(tables, table, path, columns)
    return only


def phases(tables, table, path):
    return {row["phase"]: row for row in of(tables, table, path)}


def findings(tables, path):
    return {row["check_name"]: row for row in of(tables, "mart_findings", path)}


def outcome(tables, path):
    return tuple(tables.row("select status, message from source_files where path = ?", path).values())
