import csv
import datetime
import io
import json
import os
import stat
import subprocess
import sys
from decimal import Decimal

import duckdb
import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from benchhouse.output import chosen_format, for_people, print_groups, replacing, write_relation, write_rows
from benchhouse_ingest.errors import UsageError


class Terminal(io.StringIO):
    def isatty(self):
        return True


def written(output_format, columns, rows, stream_type=io.StringIO):
    stream = stream_type(newline="")
    write_rows(columns, rows, output_format, stream)
    return stream.getvalue()


def csv_cells(*values):
    _, row = csv.reader(io.StringIO(written("csv", ["c"] * len(values), [values]), newline=""))
    return row


@pytest.mark.parametrize(
    "text", ["=1+1", "+A1", "-2+3", "@SUM(A1)", "\t=1", "\r=1", " =1", "\n=1", "\uff1d1", "-1.2.3"]
)
def test_csv_text_is_never_a_formula(text):
    assert csv_cells(text) == [f"'{text}"]


def test_csv_leaves_numbers_and_other_text_alone():
    values = [-1.5, -2, "-1", "-1e-05", 1 / 3, None, "a=b", "a\r=1+1", 'say "x", twice', True, [1, None]]
    assert csv_cells(*values) == [
        *["-1.5", "-2", "-1", "-1e-05", "0.3333333333333333", ""],
        *["a=b", "a\r=1+1", 'say "x", twice', "true", "[1, null]"],
    ]


def test_csv_headings_are_guarded_and_lines_end_in_a_line_feed():
    assert written("csv", ["=a", "b"], [[1, 2]]) == "'=a,b\n1,2\n"


@given(st.text("<>&;#*_`~[]()!|\\$ab1=-:/ ", min_size=1).map(str.strip).filter(bool))
def test_markdown_renders_as_the_text_itself(text):
    tokens = MarkdownIt("commonmark").enable(["table", "strikethrough"]).parse(written("markdown", "ab", [[text, 1]]))
    cells = [token.children for token in tokens if token.type == "inline"]
    assert [[(part.type, part.content) for part in cell] for cell in cells[2:]] == [[("text", text)], [("text", "1")]]


def test_markdown_keeps_a_row_on_one_line_and_names_readable():
    text = written("markdown", ["run_id"], [["<script>\nx"], [None]])
    assert text == "| run_id |\n| --- |\n| &lt;script&gt; x |\n|  |\n"


@pytest.mark.parametrize("output_format", ["table", "csv", "markdown", "json"])
def test_no_name_steers_the_terminal(output_format):
    text = written(output_format, ["\x1b[2J"], [["\x1b]0;x\x07[red]a\u202e\x9b"]], Terminal)
    assert not set(text) & set("\x1b\x07\u202e\x9b")
    assert "red" in text


def test_table_aligns_numbers_right_and_wide_letters_by_their_width():
    assert written("table", ["model", "n"], [["模型", 1.5], ["a\nb", None]]).splitlines() == [
        "model     n",
        "-----  ----",
        "模型    1.5",
        "a b    NULL",
    ]


def test_a_narrow_terminal_folds_text_but_no_number(monkeypatch):
    monkeypatch.setenv("COLUMNS", "40")
    lines = written("table", ["name", "n"], [["[bold]" + "x" * 60, 123456789012]], Terminal).splitlines()
    assert max(map(len, lines)) <= 40
    assert "[bold]" in lines[2]
    assert "123456789012" in lines[2]
    assert "".join(lines).count("x") == 60


def test_only_a_terminal_gets_a_part_of_the_rows(capsys):
    rows = [[number] for number in range(1500)]
    assert len(written("table", ["n"], rows).splitlines()) == 1502
    assert not capsys.readouterr().err
    assert len(written("table", ["n"], rows, Terminal).splitlines()) == 1002
    assert "first 1,000 rows" in capsys.readouterr().err


def test_groups_drop_their_empty_columns(capsys):
    assert print_groups(["group", "a", "b"], [["one\ntwo", 0, None], ["three", None, 2]]) == 2
    assert capsys.readouterr().out == "one two\na\n-\n0\n\nthree\nb\n-\n2\n\n"


@pytest.mark.parametrize(
    ("value", "text"),
    [(999999.7, "1000000"), (12345678.9, "12345679"), (1 / 3, "0.333333"), (2e-9, "2e-09"), (b"a\xff", r"a\xff")],
)
def test_values_for_people(value, text):
    assert for_people(value) == text


def test_json_is_strict_and_loses_no_column_or_digit():
    row = [float("nan"), Decimal("1.5"), Decimal(10**20 + 1), datetime.date(2026, 4, 1)]
    assert json.loads(written("json", ["a", "a", "a_1", "day"], [row])) == [
        {"a": None, "a_1_1": 1.5, "a_1": 10**20 + 1, "day": "2026-04-01"}
    ]
    assert json.loads(written("json", ["a"], [])) == []


def test_json_columns_are_nested_where_they_are_json(capsys):
    write_relation(duckdb.sql("""select '{"k": [1]}'::json as a, '[1,]'::json as b, '[1]' as c"""), "json", None)
    assert json.loads(capsys.readouterr().out) == [{"a": {"k": [1]}, "b": "[1,]", "c": "[1]"}]


def test_the_format_follows_the_file_name(tmp_path):
    assert [chosen_format(None, tmp_path / name) for name in ("a.CSV", "a.md", "a.txt")] == ["csv", "markdown", "table"]
    assert chosen_format("csv", tmp_path / "a.tsv") == "csv"
    with pytest.raises(UsageError, match="xlsx cannot be written"):
        chosen_format(None, tmp_path / "a.xlsx")
    with pytest.raises(UsageError, match="needs --output"):
        chosen_format("parquet", None)


def test_parquet_keeps_text_exactly(tmp_path):
    write_relation(duckdb.sql("select '=1+1' as model"), "parquet", tmp_path / "new" / "a.parquet")
    assert duckdb.read_parquet(str(tmp_path / "new" / "a.parquet")).fetchall() == [("=1+1",)]


def test_a_failed_query_leaves_the_earlier_file(tmp_path):
    path = tmp_path / "a.csv"
    path.write_text("earlier")
    with pytest.raises(duckdb.Error):
        write_relation(duckdb.connect().sql("select error('no') from range(2)"), "csv", path)
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("a.csv", "earlier")]


def test_a_replaced_file_keeps_its_mode_and_its_links(tmp_path):
    path, link = tmp_path / ("a" * 250), tmp_path / "link"
    path.touch(mode=0o600)
    link.symlink_to(path)
    with replacing(link) as draft:
        draft.write_text("new")
    assert (path.read_text(), stat.S_IMODE(path.stat().st_mode), link.is_symlink()) == ("new", 0o600, True)


@pytest.mark.skipif(not os.path.exists("/dev/fd"), reason="the system has no /dev/fd")
def test_a_stream_that_is_appended_to_keeps_what_it_holds(tmp_path):
    path = tmp_path / "log"
    path.write_text("earlier\n")
    with path.open("a") as log:
        write_relation(duckdb.sql("select 1 as a"), "csv", type(path)(f"/dev/fd/{log.fileno()}"))
    assert path.read_text() == "earlier\na\n1\n"


def test_the_command_line_starts_without_slow_libraries():
    code = "import sys, benchhouse.output, benchhouse.cli.app as cli; cli.create_app(); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert not {"altair", "vl_convert", "jinja2", "pyarrow", "duckdb"} & set(loaded)
