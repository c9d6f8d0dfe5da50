"""Takes one step of a plan. A model is run only if it can have rows, and again only if what it reads has changed."""

import threading
from typing import Any

import duckdb

from benchhouse.runner.changed_runs import MOST_RUNS, ChangedRuns, Runs, note_entries
from benchhouse.runner.lake import Lake
from benchhouse.runner.outcome import Made
from benchhouse.runner.plan import DataTest, Model, Plan, Step

LARGE_TABLE_ROWS = 50_000  # below this, finding the runs that changed costs more than it saves
# These say nothing about the rows.
_MACHINE_ERRORS = (
    duckdb.IOException,
    duckdb.OutOfMemoryException,
    duckdb.InterruptException,
    duckdb.FatalException,
    MemoryError,
)


class StepError(Exception):
    """A model or a data test fails on these rows."""

    def __init__(self, step: Step, detail: str, run_ids: Runs = frozenset()) -> None:
        super().__init__(f"{step.name}: {detail}")
        self.step = step
        self.run_ids = run_ids


class Steps:
    """Each step must be taken after those that it reads."""

    def __init__(self, db: duckdb.DuckDBPyConnection, plan: Plan, lake: Lake, earlier: Made) -> None:
        contents = lake.contents()
        self._plan, self._lake, self._earlier = plan, lake, earlier
        self._versions = {name: own.version for name, own in contents.items()}
        self._rows = earlier.rows | {name: own.rows for name, own in contents.items()}
        self._read = {name for model in plan.tables() for name in model.inputs}
        self._read_by_run = {name for model in plan.tables() if model.by_run for name in model.inputs}
        self._unshown, self._showing = set(contents), threading.Lock()
        lake.start(db)
        self._show(db, ["lake.entries"])
        self._runs = ChangedRuns(db, plan) if max(earlier.rows.values(), default=-1) >= LARGE_TABLE_ROWS else None
        note_entries(db)
        # With the runs that each change concerns, where those are known.
        self._changed: dict[str, Runs | None] = {
            name: self._runs.in_lake if self._runs and plan.run_column(name) else None
            for name, version in self._versions.items()
            if version != earlier.versions.get(name)
        }

    def made(self) -> Made:
        return Made(self._plan.key, self._versions, self._rows)

    def take(self, db: duckdb.DuckDBPyConnection, step: Step) -> None:
        try:
            if isinstance(step, DataTest):
                self._check(db, step)
            else:
                self._make(db, step)
        except (StepError, *_MACHINE_ERRORS):
            raise
        except Exception as error:  # DuckDB's, or any that a Python model raises
            raise StepError(step, str(error)) from error

    def _check(self, db: duckdb.DuckDBPyConnection, test: DataTest) -> None:
        runs = self._runs_concerned(test, test.inputs)
        if runs == frozenset() or not self._rows[test.model]:
            return
        code = test.code
        if runs and self._runs:
            code = self._runs.narrowed(code, test.inputs, self._runs.conditions(db, runs))
        if failures := db.execute(code).fetchall():
            names = [column[0] for column in db.description]
            run_ids = frozenset(row[names.index("run_id")] for row in failures) if "run_id" in names else frozenset()
            raise StepError(test, f"{len(failures):,} row(s) fail, such as {failures[0]}", run_ids)

    def _make(self, db: duckdb.DuckDBPyConnection, model: Model) -> None:
        rows_before = self._earlier.rows.get(model.name)
        runs = None if rows_before is None else self._runs_concerned(model, model.watched)
        can_have_rows = not model.rows_from or any(self._rows[name] for name in model.rows_from)
        if runs == frozenset() or (rows_before == 0 and not can_have_rows):
            return
        if can_have_rows:
            self._show(db, model.inputs)
        if not can_have_rows:
            columns = ", ".join(f'"{name}" {kind}' for name, kind in model.columns.items())
            db.execute(f"create or replace table {model.relation} ({columns})")
            self._rows[model.name], self._changed[model.name] = 0, None
        elif runs:
            self._replace_runs(db, model, runs)
        elif rows_before is not None and model.name in self._read:
            self._replace_if_different(db, model, rows_before)
        else:
            self._rows[model.name], self._changed[model.name] = create_table(db, model, model.relation), None
        if model.comments and model.name in self._changed:
            db.execute(model.comments)

    def _runs_concerned(self, step: Step, inputs: list[str]) -> Runs | None:
        """No runs if the step is up to date, and None if it must be taken for all."""
        changes = [self._changed[name] for name in inputs if name in self._changed]
        if None in changes or (any(changes) and not step.by_run):
            return None
        runs = frozenset(run for change in changes for run in change or ())
        return runs if len(runs) <= MOST_RUNS else None

    def _show(self, db: duckdb.DuckDBPyConnection, names: list[str]) -> None:
        with self._showing:
            self._lake.show(db, self._unshown.intersection(names))
            self._unshown.difference_update(names)

    def _replace_runs(self, db: duckdb.DuckDBPyConnection, model: Model, runs: Runs) -> None:
        column = self._plan.run_column(model.name)
        assert self._runs
        assert column
        conditions = self._runs.conditions(db, runs)
        removed = _count(db, f"delete from {model.relation} where {conditions[column]}")
        added = _count(
            db, f"insert into {model.relation} (\n{self._runs.narrowed(model.code, model.inputs, conditions)}\n)"
        )
        self._rows[model.name] += added - removed
        if added or removed:
            self._changed[model.name] = runs

    def _replace_if_different(self, db: duckdb.DuckDBPyConnection, model: Model, rows_before: int) -> None:
        """A table that comes out as it was spares all that reads it."""
        old, new = model.relation, _successor(model)
        rows = self._rows[model.name] = create_table(db, model, new)
        column, runs = self._plan.run_column(model.name), None
        if self._runs and self._runs.in_lake is not None and column and model.name in self._read_by_run:
            runs = self._runs.between(db, old, new, column)
        elif rows == rows_before and not (
            rows and db.execute(f"(from {new} except all from {old}) limit 1").fetchall()
        ):
            runs = frozenset()
        if runs == frozenset():
            db.execute(f"drop table {new}")
        else:
            db.execute(f"drop table {old}; alter table {new} rename to {model.name}")
            self._changed[model.name] = runs


def _successor(model: Model) -> str:
    return f"benchhouse.{model.schema}.{model.name}__new"


def drop_unfinished(db: duckdb.DuckDBPyConnection, plan: Plan) -> None:
    """What steps that were cut short have left."""
    db.execute("".join(f"drop table if exists {_successor(model)};" for model in plan.tables()))


def create_table(db: duckdb.DuckDBPyConnection, model: Model, relation: str) -> int:
    """Returns the number of its rows."""
    query = model.code
    if model.kind == "python":
        # dbt's compiled code is the model with the class that it is called with.
        module: dict[str, Any] = {"__name__": model.name}
        exec(compile(model.code, model.path, "exec"), module)
        db.register("python_rows", module["model"](module["dbtObj"](lambda name: db.sql(f"from {name}")), db))
        query = "from python_rows"
    return _count(db, f"create or replace table {relation} as (\n{query}\n)")


def _count(db: duckdb.DuckDBPyConnection, statement: str) -> int:
    return int(db.execute(statement).fetchall()[0][0])
