"""Any history of edits gives the runs of a fresh build, and those that outlive their files."""

import itertools
import os
import random
import shutil
from dataclasses import dataclass, field, replace

import pytest

from support import write
from support.lakes import Lake, bandwidth, bench_table, mapping, speeds
from support.results import energy_config, energy_report, llama_log, rank_file
from support.tables import Tables

SEEDS = range(int(os.environ.get("SOAK_POINTS", "20")) // 10)
DATE_FORMATS = {"dmy": "%d/%m/%Y", "mdy": "%m/%d/%Y"}
DATED, GROWING, IN_TWO_STEPS = {"log", "table"}, {"table", "markdown"}, {"bandwidth", "ranks", "energy"}
RUNS = """
    select run_id, status, model, hardware, labels, started_at, regexp_extract(source_path, '^[^/]*') as folder,
        (select list(tokens_per_s order by phase) from fct_throughput where run_id = runs.run_id) as rates,
        (select count(*) from fct_bandwidth where run_id = runs.run_id) as points
    from dim_runs as runs order by run_id
"""


@dataclass(eq=False)
class Result:
    """The files of a small folder. Each number is a run."""

    kind: str
    folder: str
    name: str
    numbers: list[int]
    is_whole: bool = True
    read_as: str | None = None  # the mapping, of a table that is no longer there

    @property
    def path(self):
        return f"{self.folder}/{self.name}"

    def files(self, left_out=()):
        number = self.numbers[0]
        kept = [own for own in self.numbers if own not in left_out]
        files = {
            "log": {"out.yml": llama_log(f"2026_03_02-10_00_00.{number:09}", decode_us=1000 * number)},
            "table": {f"t.{self.read_as or 'tab'}": speeds(*(f"03/04/2026,m{own},{own}" for own in kept))},
            "markdown": {"bench.log": "\n".join(bench_table(own, model=f"m{own}") for own in kept)},
            "bandwidth": {"output.csv": bandwidth(*[number, 7, 8, 9][: 4 if self.is_whole else 2])},
            "ranks": {f"c_stage0_rank{n}.csv": rank_file(number + n / 2) for n in range(2 if self.is_whole else 1)},
            "energy": {"benchmark_config.json": energy_config(f"a/m{number}")}
            | ({"benchmark_report.json": energy_report(number / 1000)} if self.is_whole else {}),
        }[self.kind]
        return {f"{self.path}/{name}": text for name, text in files.items() if kept}


@dataclass
class History:
    chance: random.Random
    lake: Lake
    numbers: itertools.count = field(default_factory=lambda: itertools.count(10))
    folders: list[str] = field(default_factory=lambda: ["gpu_A", "gpu_B"])
    present: list[Result] = field(default_factory=list)
    outliving: list[Result] = field(default_factory=list)
    forgotten: set[int] = field(default_factory=set)
    date_format: str | None = "dmy"

    def config(self):
        tables = mapping(DATE_FORMATS[self.date_format]) if self.date_format else ""
        return {"benchhouse.yml": 'paths: ["gpu_{hardware}/"]\n' + tables}

    def pick(self, wanted=lambda result: True):
        return self.chance.choice([own for own in self.present if own.name != "first" and wanted(own)] or [None])

    def add(self, kind=None, folder=None, name=None):
        kind, number = kind or self.chance.choice(sorted(DATED | GROWING | IN_TWO_STEPS)), next(self.numbers)
        is_whole = kind not in IN_TWO_STEPS or self.chance.random() < 0.4
        result = Result(kind, folder or self.chance.choice(self.folders), name or f"r{number}", [number], is_whole)
        self.present.append(result)
        write(self.lake.root, result.files())

    def grow(self):
        if result := self.pick(lambda own: own.kind in GROWING or not own.is_whole):
            if result.kind in GROWING:
                result.numbers.append(next(self.numbers))
            elif result.kind == "energy":
                self.forgotten -= set(result.numbers)  # what was forgotten is the failure, not the result
            result.is_whole = True
            write(self.lake.root, result.files())
            if self.chance.random() < 0.6:
                self.move(result)

    def move(self, result=None):
        if result := result or self.pick():
            old, history = result.path, [own for own in self.outliving if own.path == result.path]
            result.folder, result.name = self.chance.choice(self.folders), f"r{next(self.numbers)}"
            for own in history:
                own.folder, own.name = result.folder, result.name
            (self.lake.root / old).rename(self.lake.root / result.path)

    def outlive(self, result):
        if result.kind != "table" or self.date_format:
            self.outliving.append(replace(result, read_as=self.date_format))

    def overwrite(self):
        if result := self.pick(lambda own: own.is_whole):
            if result.kind in DATED:
                self.outlive(result)
            result.numbers = [next(self.numbers)]
            write(self.lake.root, result.files())

    def delete(self):
        if result := self.pick():
            self.outlive(result)
            self.present.remove(result)
            shutil.rmtree(self.lake.root / result.path)

    def rename_folder(self):
        old, new = self.folders.pop(self.chance.randrange(2)), f"gpu_{next(self.numbers)}"
        self.folders.append(new)
        (self.lake.root / old).rename(self.lake.root / new)
        for result in self.present + self.outliving:
            result.folder = new if result.folder == old else result.folder

    def rename_source(self):
        self.lake.root = self.lake.root.rename(self.lake.root.with_name(f"results{next(self.numbers)}"))

    def change_mapping(self):
        # A forgotten row is known again only while its table is mapped or unchanged.
        may_remove = not any(own.kind == "table" and self.forgotten & set(own.numbers) for own in self.present)
        self.date_format = self.chance.choice([*DATE_FORMATS, *[None] * may_remove])
        write(self.lake.root, self.config())

    def forget(self):
        result = self.pick(
            lambda own: own.numbers[0] not in self.forgotten and (own.kind != "table" or self.date_format)
        )
        if result:
            ((run_id,),) = self.lake.rows(
                "select record_id from entries where position = 1 and not is_overwritten "
                f"and starts_with(file, '{self.lake.root / result.path}/')"
            )
            self.lake.forget(run_id)
            self.forgotten.add(result.numbers[0])

    def expected_files(self):
        config = self.config()["benchhouse.yml"].partition("tables")[0]
        rules = [mapping(own, f"*.{name}") for name, own in DATE_FORMATS.items()]
        rules += [mapping(DATE_FORMATS[self.date_format])] if self.date_format else []
        files = {"benchhouse.yml": config + "tables:\n" + "".join(f"  - {rule[9:-2]}\n" for rule in rules)}
        outliving = [replace(own, name=f"kept{number}") for number, own in enumerate(self.outliving)]
        for result in self.present + outliving:
            files |= result.files(self.forgotten)
        return files


def random_history(seed, lake):
    history = History(random.Random(seed), lake)
    write(lake.root, history.config())
    for folder in history.folders:
        history.add("log", folder, "first")
    for kind in sorted(DATED | GROWING | IN_TWO_STEPS):
        history.add(kind)
    edits = [history.add, history.move, history.delete, history.forget, history.change_mapping, history.rename_folder]
    edits = [*edits * 2, *[history.grow] * 4, *[history.overwrite] * 3, history.rename_source]
    lake.read()
    for edit in history.chance.sample(edits, len(edits)):
        edit()
        lake.read()
    return history


@pytest.mark.parametrize("seed", SEEDS)
def test_any_history_gives_the_runs_of_a_fresh_build(tables, tmp_path, seed):
    history = random_history(seed, Lake(tables, tmp_path / "results"))
    fresh = Tables(tmp_path / "fresh").build(write(tmp_path / "expected", history.expected_files()))
    assert len(fresh.rows(RUNS)) > 5
    assert tables.refresh().rows(RUNS) == fresh.rows(RUNS)
