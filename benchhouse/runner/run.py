"""Runs a plan. A model is run only if it can have rows, and again only if what it reads has changed."""

import graphlib
import threading
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from typing import Any

import duckdb

from benchhouse.runner.lake import Lake
from benchhouse.runner.outcome import Made
from benchhouse.runner.plan import DataTest, Model, Plan
from benchhouse_ingest.outcome import Progress

_THREADS = 2  # DuckDB plans a query on one core, and planning is most of a small build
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

    def __init__(self, step: Model | DataTest, detail: str, run_ids: frozenset[str] = frozenset()) -> None:
        super().__init__(f"{step.name}: {detail}")
        self.step = step
        self.run_ids = run_ids


def run_plan(
    db: duckdb.DuckDBPyConnection,
    plan: Plan,
    lake: Lake,
    earlier: Made | None = None,
    progress: Progress = lambda *_: None,
) -> Made:
    """`earlier` says what the tables in `db` were made from, if nothing else has changed them since."""
    run = _Run(db, plan, lake, earlier if earlier and earlier.plan == plan.key else Made())
    steps: dict[str, Model | DataTest] = {step.name: step for step in (*plan.tables(), *plan.tests)}
    order = graphlib.TopologicalSorter(
        {name: [own for own in step.inputs if own in steps] for name, step in steps.items()}
    )
    order.prepare()
    running: dict[Future[None], str] = {}
    done = 0
    with ThreadPoolExecutor(_THREADS) as pool:
        try:
            while order.is_active():
                for name in order.get_ready():
                    if run.is_due(steps[name]):
                        running[pool.submit(run.take, steps[name])] = name
                    else:
                        order.done(name)
                        done += 1
                for future in wait(running, return_when=FIRST_COMPLETED).done:
                    future.result()
                    order.done(running.pop(future))
                    done += 1
                    progress("Building tables", done, len(steps))
        finally:
            pool.shutdown(wait=False, cancel_futures=True)
            for cursor in run.cursors if running else []:
                cursor.interrupt()
    for cursor in run.cursors:
        cursor.close()
    return Made(plan.key, run.versions, run.rows)


class _Run:
    def __init__(self, db: duckdb.DuckDBPyConnection, plan: Plan, lake: Lake, earlier: Made) -> None:
        contents = lake.contents()
        self.versions = {name: own.version for name, own in contents.items()}
        self.rows = earlier.rows | {name: own.rows for name, own in contents.items()}
        self.cursors: list[duckdb.DuckDBPyConnection] = []
        self._db, self._lake, self._earlier = db, lake, earlier
        self._changed = {name for name, version in self.versions.items() if version != earlier.versions.get(name)}
        self._read_by_others = {name for model in plan.tables() for name in model.inputs}
        self._unshown = set(contents)
        self._lock, self._local = threading.Lock(), threading.local()
        lake.start(db)

    def is_due(self, step: Model | DataTest) -> bool:
        if isinstance(step, DataTest):
            return self.rows[step.model] > 0 and not self._changed.isdisjoint(step.inputs)
        if step.name not in self._earlier.rows:
            return True
        stays_empty = self._earlier.rows[step.name] == 0 and not self._can_have_rows(step)
        return not (stays_empty or self._changed.isdisjoint(step.inputs))

    def take(self, step: Model | DataTest) -> None:
        if not hasattr(self._local, "cursor"):
            with self._lock:
                self._local.cursor = self._db.cursor()
                self.cursors.append(self._local.cursor)
        try:
            if isinstance(step, Model):
                self._make(self._local.cursor, step)
            else:
                _check(self._local.cursor, step)
        except (StepError, *_MACHINE_ERRORS):
            raise
        except Exception as error:  # DuckDB's, or any that a Python model raises
            raise StepError(step, str(error)) from error

    def _can_have_rows(self, model: Model) -> bool:
        return not model.rows_from or any(self.rows[name] for name in model.rows_from)

    def _make(self, db: duckdb.DuckDBPyConnection, model: Model) -> None:
        if not self._can_have_rows(model):
            columns = ", ".join(f'"{name}" {kind}' for name, kind in model.columns.items())
            db.execute(f"create or replace table {model.relation} ({columns})")
            self.rows[model.name] = 0
        else:
            with self._lock:
                self._lake.show(db, self._unshown.intersection(model.inputs))
                self._unshown.difference_update(model.inputs)
            if model.name not in self._earlier.rows or model.name not in self._read_by_others:
                self.rows[model.name] = create_table(db, model, model.relation)
            elif not self._replace_if_different(db, model):
                return
        self._changed.add(model.name)
        if model.comments:
            db.execute(model.comments)

    def _replace_if_different(self, db: duckdb.DuckDBPyConnection, model: Model) -> bool:
        """A table that comes out as it was spares all that reads it."""
        old, new = model.relation, f"{model.relation}__new"
        rows = self.rows[model.name] = create_table(db, model, new)
        if rows == self._earlier.rows[model.name] and not (
            rows and db.execute(f"(from {new} except all from {old}) limit 1").fetchall()
        ):
            db.execute(f"drop table {new}")
            return False
        db.execute(f"drop table {old}; alter table {new} rename to {model.name}")
        return True


def create_table(db: duckdb.DuckDBPyConnection, model: Model, relation: str) -> int:
    """Returns the number of its rows."""
    query = model.code
    if model.kind == "python":
        # dbt's compiled code is the model with the class that it is called with.
        module: dict[str, Any] = {"__name__": model.name}
        exec(compile(model.code, model.path, "exec"), module)
        db.register("python_rows", module["model"](module["dbtObj"](lambda name: db.sql(f"from {name}")), db))
        query = "from python_rows"
    return int(db.execute(f"create or replace table {relation} as (\n{query}\n)").fetchall()[0][0])


def _check(db: duckdb.DuckDBPyConnection, test: DataTest) -> None:
    if failures := db.execute(test.code).fetchall():
        names = [column[0] for column in db.description]
        run_ids = frozenset(row[names.index("run_id")] for row in failures) if "run_id" in names else frozenset()
        raise StepError(test, f"{len(failures):,} row(s) fail, such as {failures[0]}", run_ids)
