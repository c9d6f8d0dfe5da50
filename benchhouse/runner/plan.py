"""The plan: dbt's compiled models and data tests. A wheel carries it, and a checkout compiles it when models change."""

import hashlib
import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Literal

import msgspec
import platformdirs

from benchhouse import dbt_project
from benchhouse_ingest.lake.schema import all_datasets, sql_columns
from benchhouse_ingest.outcome import Progress
from benchhouse_ingest.readers import joint_signature

PLAN_NAME = "plan.json"
_PLANS_KEPT = 8


class Model(msgspec.Struct):
    name: str
    path: str
    kind: Literal["sql", "python", "ephemeral"]  # an ephemeral model is part of the SQL of those that read it
    schema: str
    code: str
    refs: list[str]  # models, and datasets as lake.NAME
    inputs: list[str]  # the same, with each ephemeral model replaced by what it reads
    rows_from: list[str]  # while all of these are empty, so is the model. With none, it is always run
    watched: list[str]  # while none of these changes, nor does the model
    by_run: bool  # see changed_runs.py
    comments: str  # SQL
    columns: dict[str, str] = {}  # with their types

    @property
    def relation(self) -> str:
        return f'"benchhouse"."{self.schema}"."{self.name}"'


class DataTest(msgspec.Struct):
    name: str
    model: str
    code: str  # selects the rows that fail
    inputs: list[str]
    by_run: bool
    fault: str  # in words, what a run does that fails it


Step = Model | DataTest


class Plan(msgspec.Struct):
    key: str
    models: dict[str, Model]  # each after those that it reads
    tests: list[DataTest]

    def tables(self) -> list[Model]:
        return [model for model in self.models.values() if model.kind != "ephemeral"]

    def relation(self, name: str) -> str:
        """Of a model or a source, as it stands in compiled SQL."""
        return self.models[name].relation if name in self.models else f'"lake"."main"."{name.removeprefix("lake.")}"'

    def run_column(self, name: str) -> str | None:
        """The column of a model or a source that says which run a row belongs to."""
        if name in self.models:
            return next((own for own in ("run_id", "record_id", "entry_id") if own in self.models[name].columns), None)
        dataset = all_datasets().get(name.removeprefix("lake."))
        return "entry_id" if dataset and "entry_id" in sql_columns(dataset) else None

    def leading_to(self, names: Iterable[str]) -> "Plan":
        """The part that these models need, with its tests."""
        needed = set(names)
        for model in reversed(self.models.values()):
            if model.name in needed:
                needed.update(model.inputs)
        models = {name: model for name, model in self.models.items() if name in needed}
        return Plan(self.key, models, [test for test in self.tests if needed.issuperset(test.inputs)])


def plan_key(files: dict[str, bytes]) -> str:
    """Changes with all that a plan is made from: the models, the lake's columns, and the code that compiles it.

    The readers' versions count too, so that every table is made whole after one is corrected.
    """
    columns = {name: sql_columns(row) for name, row in all_datasets().items()}
    code = [Path(__file__).with_name(name).read_bytes() for name in ("plan.py", "compile.py")]
    parts = dbt_project.digest(files), columns, code, joint_signature()
    return hashlib.sha256(msgspec.json.encode(parts, order="sorted")).hexdigest()[:24]


def load_plan(progress: Progress = lambda *_: None) -> Plan:
    files = dbt_project.own_files()
    key = plan_key(files)
    cached = platformdirs.user_cache_path("benchhouse") / "plans" / f"{key}.json"
    for path in (dbt_project.bundled_folder() / PLAN_NAME, cached):
        with suppress(OSError, msgspec.DecodeError):
            plan = msgspec.json.decode(path.read_bytes(), type=Plan)
            if plan.key == key:
                return plan
    from benchhouse.runner.compile import compile_plan

    progress("Compiling the changed models with dbt", 0, None)
    plan = compile_plan(files)
    with suppress(OSError):  # without a cache, the next build compiles again
        _keep(plan, cached)
    return plan


def _keep(plan: Plan, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_suffix(f".{os.getpid()}.tmp")
    draft.write_bytes(msgspec.json.encode(plan))
    draft.replace(path)
    for old in sorted(path.parent.glob("*.json"), key=os.path.getmtime)[:-_PLANS_KEPT]:
        old.unlink()
