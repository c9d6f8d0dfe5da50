"""Finds the runs that stop a build, and builds without them. They stay in the lake, and each build tries them again."""

from collections import defaultdict
from collections.abc import Callable, Iterator

import duckdb

from benchhouse.runner.lake import Lake
from benchhouse.runner.outcome import Made, SetAside
from benchhouse.runner.plan import DataTest, Plan
from benchhouse.runner.run import run_plan
from benchhouse.runner.steps import StepError, drop_unfinished
from benchhouse_ingest.errors import BenchhouseError
from benchhouse_ingest.outcome import Progress

_MOST_HALVINGS = 100  # after these, files that fail together are set aside together


def build_tables(
    db: duckdb.DuckDBPyConnection,
    plan: Plan,
    lake: Lake,
    earlier: Made | None = None,
    progress: Progress = lambda *_: None,
) -> tuple[Made, list[SetAside]]:
    set_aside: list[SetAside] = []
    try:
        while True:
            try:
                return run_plan(db, plan, lake._replace(set_aside=set_aside), earlier, progress), set_aside
            except StepError as error:
                drop_unfinished(db, plan)
                if error.run_ids or not earlier:  # else a whole build may not have the fault
                    progress("Finding the runs that stop the build", len(set_aside), None)
                    set_aside = set_aside + _culprits(db, plan, lake._replace(set_aside=set_aside), error)
                earlier = None
    except duckdb.InterruptException:
        raise KeyboardInterrupt from None
    except duckdb.OutOfMemoryException as error:
        cure = "BENCHHOUSE_MEMORY_LIMIT=16GB gives DuckDB more"
        raise BenchhouseError(f"the tables stay as they were: {str(error).splitlines()[0]}. {cure}") from error


def _culprits(db: duckdb.DuckDBPyConnection, plan: Plan, lake: Lake, error: StepError) -> list[SetAside]:
    """The runs that the failing rows name or, where they name none, all runs of the files that it fails with."""
    step = error.step
    fault = step.fault if isinstance(step, DataTest) else f"{step.name} cannot be computed from its file"
    lake.start(db)
    lake.show(db, ["lake.entries"])
    # Without its benchhouse.yml, a good run would have other names and units.
    entries = db.sql("""
        select record_id, file, location from lake.entries where format != 'benchhouse_config' order by file, position
    """).fetchall()
    runs = [SetAside(record_id, file, location, fault) for record_id, file, location in entries]
    if named := [run for run in runs if run.record_id in error.run_ids]:
        return named
    by_file: dict[str, list[SetAside]] = defaultdict(list)
    for run in runs:
        by_file[run.file].append(run)
    part = plan.leading_to(step.inputs if isinstance(step, DataTest) else [step.name])
    part.tests = [step] if isinstance(step, DataTest) else []

    def fails_with(files: list[str]) -> bool:
        kept = {run.record_id for file in files for run in by_file[file]}
        hidden = [run for run in runs if run.record_id not in kept]
        try:
            run_plan(db, part, lake._replace(set_aside=[*lake.set_aside, *hidden]))
        except StepError:
            return True
        return False

    files = [] if fails_with([]) else _halve([], list(by_file), fails_with, iter(range(_MOST_HALVINGS)))
    if not files:
        raise BenchhouseError(f"the tables stay as they were, and no file is at fault. {error}") from error
    return [run for file in files for run in by_file[file]]


def _halve(
    good: list[str], suspects: list[str], fails_with: Callable[[list[str]], bool], halvings: Iterator[int]
) -> list[str]:
    """The suspects that cannot be added to the good files."""
    if not fails_with(good + suspects):
        return []
    if len(suspects) <= 1 or next(halvings, None) is None:
        return suspects
    first, second = suspects[: len(suspects) // 2], suspects[len(suspects) // 2 :]
    bad = _halve(good, first, fails_with, halvings)
    return bad + _halve(good + [file for file in first if file not in bad], second, fails_with, halvings)
