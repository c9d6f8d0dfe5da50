"""Aceso's profiles of operators and transfers."""

import pytest

from support import write
from support.tables import Tables

MIB, GIB = 2**20, 2**30
HEADER = "op_name,forward-compute,backward-compute,input_size,output_size,weights,activations,fwd_reserved,bwd_reserved"
OPERATORS = (
    f"{HEADER}\r\nqkv,1500.000,2500.000,1.000,2.000,0.000,4.000,5.000,6.000\r\n"
    "head,10000000.000,10000000.000,1.000,0.000,3.000,10000000.000,10000000.000,10000000.000\r\n"
)
FILES = {
    "gpt_1_3B_mbs2_tp4_algo0.csv": OPERATORS,
    "gpt_1_3B_mbs2_tp4_algo1.csv": OPERATORS,
    "twice_mbs1_tp1_algo0.csv": OPERATORS + "qkv,1.000,2.000,1.000,2.000,0.000,4.000,5.000,6.000\r\n",
    "prim_gpt_1_3B_all_gather_4gpus.csv": "data_size(MB),time(ms)\r\n8,2.000\r\n0,0.100\r\n"
    "4096,1000000000.000\r\n1024,1000000.000\r\n",
    "p2p_inter_node.csv": "1,2\r\n1.50,2.00\r\n1,2\r\n1.25,3.00\r\n1,2\r\n1.25,3.",
    "sheet/p2p_intra_node.csv": "Link speeds;\n1;2\n7,41;8,20\n",
    "short/p2p_intra_node.csv": "1,2,4\r\n1.50,2.00\r\n",
    "numbers.csv": "1,2\r\n1.50,2.00\r\n",
}


@pytest.fixture(scope="module")
def profiles(tmp_path_factory):
    return Tables(tmp_path_factory.mktemp("warehouse")).build(write(tmp_path_factory.mktemp("profiles"), FILES))


def operator(tables, name):
    query = """
        select stages.*, model from fct_stage_timing as stages join dim_runs using (run_id)
        where operator = ? and source_path like '%algo0%'
    """
    return tables.row(query, name)


def test_an_operator_is_timed_in_microseconds_and_sized_in_mib(profiles):
    row = operator(profiles, "qkv")
    assert (row["forward_time_s"], row["backward_time_s"], row["time_s"]) == pytest.approx((0.0015, 0.0025, 0.004))
    sizes = ["input", "output", "weights", "activations", "forward_reserved", "backward_reserved"]
    assert [row[f"{size}_bytes"] / MIB for size in sizes] == [1, 2, 0, 4, 5, 6]
    assert (row["model"], row["origin"]) == ("gpt_1_3B", "profiled")


def test_a_failed_operator_keeps_only_what_is_known(profiles):
    row = operator(profiles, "head")
    assert (row["status"], row["time_s"], row["activations_bytes"]) == ("failed", None, None)
    assert row["weights_bytes"] == 3 * MIB


def test_equal_files_of_two_algorithms_both_count(profiles):
    assert sorted(profiles.column("select settings ->> 'algo' from dim_runs where settings ->> 'tp' = '4'")) == [
        "0",
        "1",
    ]


def test_a_collective_that_was_not_tried_or_failed_has_no_time(profiles):
    rows = profiles.rows("select size_bytes, time_s, bytes_per_s from fct_bandwidth where test = 'all_gather'")
    assert [tuple(row.values()) for row in rows] == [
        (0, 0.0001, None),
        (8 * MIB, 0.002, 4000 * MIB),
        (GIB, None, None),
        (4 * GIB, None, None),
    ]


@pytest.mark.parametrize(
    ("test", "runs"), [("p2p_inter_node", [[1.25, 3], [1.5, 2]]), ("p2p_intra_node", [[7.41, 8.2]])]
)
def test_each_appended_pair_of_rows_is_a_run_in_gib_per_s(profiles, test, runs):
    query = "select list(bytes_per_s / 2 ^ 30 order by size_bytes) from fct_bandwidth where test = ? group by run_id"
    assert sorted(profiles.column(query, test)) == runs


@pytest.mark.parametrize(
    ("path", "status", "message"),
    [
        ("p2p_inter_node.csv", "read", "line 6 was cut off"),
        ("short/p2p_intra_node.csv", "rejected", "as many speeds"),
        ("twice_mbs1_tp1_algo0.csv", "rejected", "qkv comes twice"),
        ("numbers.csv", "skipped", "not the output of a known tool"),
    ],
)
def test_what_is_left_out_is_said(profiles, path, status, message):
    row = profiles.row("from source_files where path = ?", path)
    assert row["status"] == status
    assert message in row["message"]
