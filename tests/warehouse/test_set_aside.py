"""A run that the tables cannot be built with is set aside, and the rest is built."""

import copy
import shutil

import pytest

from benchhouse.runner import steps
from benchhouse.runner.plan import load_plan
from benchhouse_ingest.errors import BenchhouseError
from benchhouse_ingest.ingest import ingest
from benchhouse_ingest.readers import mapped_table
from support import ROOT, cli, write
from support.results import energy_run, llama_log

BLANK_PHASE = ROOT / "tests" / "cases" / "blank-phase"


def test_a_blank_phase_is_the_whole_run(tables):
    tables.build(BLANK_PHASE)
    speeds = tables.column("select (phase, tokens_per_s) from fct_throughput order by all")
    assert (speeds, tables.value("select count(*) from dim_runs")) == ([("run", 10), ("run", 20)], 2)


def test_a_stored_run_that_breaks_a_grain_is_named_and_the_rest_is_built(tables, tmp_path, monkeypatch):
    source = write(shutil.copytree(BLANK_PHASE, tmp_path / "results"), energy_run("run"))
    write(source, {"t.csv": (source / "t.csv").read_text() + "other,run,30\n"})
    with monkeypatch.context() as patch:  # as the first release read it
        patch.setattr(mapped_table, "_WHOLE_RUN", None)
        ingest(tables.warehouse.lake, [str(source)])
    (source / "t.csv").unlink()

    for _ in range(2):
        warning = cli("build", "-w", tables.folder).stderr
        assert "t.csv: it gives fct_throughput several rows for one run_id and phase" in warning
    assert tables.column("select model from dim_runs order by model") == ["acme/small", "other"]
    finding = tables.row("from mart_findings")
    assert (finding["check_name"], finding["severity"], finding["source_path"]) == ("set_aside", "error", "t.csv")
    assert "set aside" in cli("build", "--strict", "-w", tables.folder, status=1).stderr
    assert "set_aside" in cli("report", "-w", tables.folder, "-o", "/dev/stdout").stdout
    cli("export", tmp_path / "export", "-w", tables.folder)

    cli("forget", finding["run_id"], "-w", tables.folder)
    assert tables.rows("from mart_findings") == []


def with_fault(monkeypatch, condition):
    plan = copy.deepcopy(load_plan())
    model = plan.models["fct_throughput"]
    model.rows_from = []
    model.code = f"from ({model.code}) where if({condition}, error('a value that nobody foresaw'), true)"
    monkeypatch.setattr("benchhouse.building.refresh.load_plan", lambda _: plan)


def test_the_files_that_a_model_fails_on_are_found(tables, tmp_path, monkeypatch):
    with_fault(monkeypatch, "tokens_per_s = 40")
    logs = {
        f"{day}.yml": llama_log(f"2026_03_0{day}-10_00_00.1", decode_us=us)
        for day, us in enumerate([10**5, 250_000] * 2, 1)
    }
    ingest(tables.warehouse.lake, [str(write(tmp_path, logs))])
    tables.refresh(may_set_aside=True)
    assert tables.column("select source_path from dim_runs order by all") == ["1.yml", "3.yml"]
    assert tables.column("select source_path from mart_findings where check_name = 'set_aside'") == ["2.yml", "4.yml"]

    monkeypatch.undo()  # a release that copes with them
    assert tables.build(write(tmp_path, energy_run("run"))).value("select count(*) from dim_runs") == 5


def test_a_fault_that_no_file_causes_sets_nothing_aside(tables, tmp_path, monkeypatch):
    before = tables.build(write(tmp_path, {"a.yml": llama_log()})).everything()
    with_fault(monkeypatch, "no_such_column")
    with pytest.raises(BenchhouseError, match=r"no file is at fault.*no_such_column"):
        tables.build(write(tmp_path, {"b.yml": llama_log("2026_04_01-10_00_00.1")}))
    assert tables.everything() == before


def test_a_step_that_fails_only_on_the_earlier_tables_makes_the_build_whole(tables, tmp_path, monkeypatch):
    def fail_halfway(self, db, model, rows_before):
        steps.create_table(db, model, f"benchhouse.{model.schema}.{model.name}__new")
        raise ValueError

    tables.build(write(tmp_path, {"a.yml": llama_log()}))
    monkeypatch.setattr(steps.Steps, "_replace_if_different", fail_halfway)
    tables.build(write(tmp_path, {"b.yml": llama_log("2026_04_01-10_00_00.1")}))
    assert tables.value("select count(*) from dim_runs") == 2
    assert tables.rows("from duckdb_tables() where ends_with(table_name, '__new')") == []
