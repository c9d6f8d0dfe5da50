"""Runs the steps of a plan in order, two at a time."""

import graphlib
import queue
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait

import duckdb

from benchhouse.runner.lake import Lake
from benchhouse.runner.outcome import Made
from benchhouse.runner.plan import Plan, Step
from benchhouse.runner.steps import Steps
from benchhouse_ingest.outcome import Progress

_THREADS = 2  # DuckDB plans a query on one core, and planning is most of a small build


def run_plan(
    db: duckdb.DuckDBPyConnection,
    plan: Plan,
    lake: Lake,
    earlier: Made | None = None,
    progress: Progress = lambda *_: None,
) -> Made:
    """`earlier` says what the tables in `db` were made from, if nothing else has changed them since."""
    steps = Steps(db, plan, lake, earlier if earlier and earlier.plan == plan.key else Made())
    listed: list[Step] = [*plan.tables(), *plan.tests]
    by_name = {step.name: step for step in listed}
    order = graphlib.TopologicalSorter({name: by_name.keys() & step.inputs for name, step in by_name.items()})
    order.prepare()
    cursors = [db.cursor() for _ in range(_THREADS)]
    idle: queue.SimpleQueue[duckdb.DuckDBPyConnection] = queue.SimpleQueue()
    for cursor in cursors:
        idle.put(cursor)

    def take(step: Step) -> None:
        cursor = idle.get()
        try:
            steps.take(cursor, step)
        finally:
            idle.put(cursor)

    running: dict[Future[None], str] = {}
    pool, done = ThreadPoolExecutor(_THREADS), 0
    try:
        while order.is_active():
            running |= {pool.submit(take, by_name[name]): name for name in order.get_ready()}
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                future.result()
                order.done(running.pop(future))
                done += 1
                progress("Building tables", done, len(by_name))
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
        for cursor in cursors if running else []:
            cursor.interrupt()
        pool.shutdown()
        for cursor in cursors:
            cursor.close()
    return steps.made()
