import duckdb
import jinja2
import pytest
from hypothesis import given
from hypothesis import strategies as st

from support import ROOT, write
from support.benchmark_files import energy_config_row, energy_task, serve_result

DOMINATORS = jinja2.Template((ROOT / "macros" / "dominance.sql").read_text()).module.dominators("points", "xyz")


def beats(one, other):
    return one != other and all(own <= others for own, others in zip(one, other, strict=True))


@given(st.lists(st.tuples(st.sampled_from("ab"), *[st.integers(0, 4)] * 3), min_size=1, max_size=40))
def test_dominators_agree_with_trying_all_pairs(points):
    values = ", ".join(str((index, *point)) for index, point in enumerate(points))
    with duckdb.connect() as db:
        db.execute(f"create table points as from (values {values}) as given(run_id, comparison_group, x, y, z)")
        found = db.sql(DOMINATORS).fetchall()
    rivals = [
        [other for other, rival in enumerate(points) if rival[0] == point[0] and beats(rival[1:], point[1:])]
        for point in points
    ]
    assert sorted(loser for _, loser, _ in found) == [index for index, better in enumerate(rivals) if better]
    for _, loser, winner in found:
        assert winner in rivals[loser]
        assert not rivals[winner]


def test_a_group_of_100_000_with_half_on_the_frontier():
    with duckdb.connect() as db:
        db.execute("""
            create table points as
            select range as run_id, 'a' as comparison_group, range // 2 as x, -x as y, range % 2 as z from range(100000)
        """)
        found = db.sql(f"select count(*), bool_and(winner_run_id = run_id - 1) from ({DOMINATORS})").fetchall()
    assert found == [(50_000, True)]


def test_the_frontier_and_its_costs(tables, tmp_path, command):
    files = {
        "tasks/benchhouse.yml": "labels: {price_per_hour: 3.6}",
        "tasks/chat.json": energy_task(
            energy_config_row("quick", 8, 1000, 8, 0.4),
            energy_config_row("balanced", 64, 4000, 16, 0.15),
            energy_config_row("frugal", 512, 3000, 100, 0.1),
            energy_config_row("beaten", 64, 2000, 20, 0.3),
        ),
        # Both keep up, so the small lead in tokens per second is no lead.
        "serve.json": serve_result("prompt", rate=10, duration=103) + serve_result("tardy", rate=10, tpot_ms=30),
    }
    rows = {row["model"]: row for row in tables.build(write(tmp_path, files)).rows("from mart_efficiency_frontier")}
    assert {model for model, row in rows.items() if not row["is_pareto"]} == {"beaten", "tardy"}
    assert rows["beaten"]["dominated_by_run_id"] == rows["balanced"]["run_id"]
    assert rows["beaten"]["dominated_by"] == "balanced on G1, batch_size=64"
    assert [rows["quick"][name] for name in ("energy_j", "latency_s", "cost_per_million_tokens")] == pytest.approx(
        [0.4, 0.008, 1]
    )
    assert (rows["prompt"]["energy_j"], rows["prompt"]["cost_per_million_tokens"]) == (None, None)

    shown = command("frontier", "--work", "chat", "-w", tables.folder).out
    assert "(3 of 4 setups)" in shown
    assert "beaten" not in shown
    assert "balanced on G1" in command("frontier", "--all", "-w", tables.folder).out


def test_the_public_leaderboard_agrees_with_trying_all_pairs(samples):
    wrong = samples.column("""
        select own.is_pareto = exists (
            from mart_efficiency_frontier as other
            where other.comparison_group = own.comparison_group
                and other.speed >= own.speed and other.latency_s <= own.latency_s and other.energy_j <= own.energy_j
                and (other.speed, other.latency_s, other.energy_j) != (own.speed, own.latency_s, own.energy_j)
        )
        from mart_efficiency_frontier as own where comparison_group like 'ml_energy%'
    """)
    assert wrong == [False] * len(wrong)
    assert len(wrong) > 600
