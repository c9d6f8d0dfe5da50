"""The user's own models, macros and seeds. Each build here starts dbt, so one warehouse goes through it all."""

from support import cli, write
from support.results import llama_log

COUNT = "select {{ ratio('count(*)') }} as runs, {{ whole('1.2') }} as one from {{ ref('dim_runs') }}"
FILES = {
    "models/my_count.sql": COUNT,
    "models/my_view.sql": "{{ config(materialized='view') }} select * from {{ ref('int_samples') }}",
    "models/int_samples.sql": "select * from {{ ref('prices') }}",  # the name of a working table of ours
    "macros/mine.sql": "{% macro ratio(value) %}10 * {{ value }}{% endmacro %}",  # we have one of this name too
    "seeds/prices.csv": "gpu,price\na100,2\n",
}
FAILING_TEST = """
models:
  - name: my_count
    columns: [{name: runs, data_tests: [{accepted_values: {arguments: {values: [1]}}}]}]
"""


def test_they_are_built_with_ours_never_hold_ours_back_and_go_with_their_files(tables, tmp_path):
    def build(day, status=0):
        log = {f"{day}.yml": llama_log(f"2026_03_0{day}-10_00_00.1")}
        return cli("build", write(tmp_path, log), "-w", tables.folder, status=status).stderr

    def counts():
        return tables.value("select count(*) from dim_runs"), tables.value("select runs from my_count")

    write(tables.folder, FILES)
    build(1)
    assert (counts(), tables.rows("from my_view")) == ((1, 10), [{"gpu": "a100", "price": 2}])
    assert tables.value("select tokens_per_s from mart_throughput_ranking where phase = 'decode'") == 100

    write(tables.folder, {"models/broken.sql": "select no_such_column from {{ ref('dim_runs') }}"})
    errors = build(2, status=1)
    assert "no_such_column" in errors
    assert str(tables.folder / "models" / "broken.sql") in errors
    assert counts() == (2, 10)
    assert "has changed since" in cli("status", "-w", tables.folder).stdout

    (tables.folder / "models" / "broken.sql").unlink()
    write(tables.folder, {"models/tests.yml": FAILING_TEST})
    assert "accepted_values" in build(3, status=1)
    assert counts() == (3, 10)

    for name in ("models/tests.yml", "models/my_view.sql", "models/int_samples.sql"):
        (tables.folder / name).unlink()
    assert "Dropped my_view" in build(3)
    own = (
        "select table_name from information_schema.tables where regexp_matches(table_name, '^(my_|prices)') order by 1"
    )
    assert (counts(), tables.column(own)) == ((3, 30), ["my_count", "prices"])

    (tables.folder / "models").rename(tables.folder / "elsewhere")
    (tables.folder / "models").symlink_to("not mounted")
    assert "models" in build(3, status=1)
    (tables.folder / "models").unlink()
    assert counts() == (3, 30)

    for name in ("macros/mine.sql", "seeds/prices.csv"):
        (tables.folder / name).unlink()
    build(3)
    assert tables.column(own) == []
