"""Whatever numbers a file holds, the tables are built, and hold no NaN or infinity."""

from support import write
from support.aceso_files import plan, stock_pair
from support.alpa_files import StageProfileResult, cost_file, module, npy

ODD = [float("nan"), float("inf"), -1.0, 0.0, 1e308, 5e-324]
TABLES = ["fct_stage_timing", "fct_stage_modules", "fct_throughput", "fct_bandwidth"]
TABLES += ["mart_prediction_error", "mart_prediction_summary", "mart_pipeline_plans"]


def files(name, odd):
    stage = StageProfileResult(*[module(odd, {"w": 2**62}, {"a": 2**62}, buffer=odd, available=odd)] * 2)
    costly = StageProfileResult(*[module(odd, {"w": 1})] * 2)
    result = f"{{'tflops': 1, 'latencies': [{odd}, 1], 'peak_mem': {odd}, 'param_count': {odd}}}"
    return (
        stock_pair(name, name, [(odd, odd), (1, 200)], [(0, 1, 200), (1, odd, odd)])
        | plan(f"{name}/configs/gpt/1_3B", name, 2**62, 2**62)
        | {
            f"{name}/perf_model_time_gpt.csv": f"size,1B,2B\nactual,{odd},1\npredict,1,{odd}\n",
            f"{name}/perf_model_mem_gpt.csv": f"size,1B,2B\nactual,{odd},1\npredict,1,{odd}\n",
            f"{name}/operators.csv": f"op_name,forward-compute,backward-compute,weights\nqkv,{odd},{odd},{odd}\n",
            f"{name}/collective.csv": f"data_size(MB),time(ms)\n1,{odd}\n",
            f"{name}/p2p_intra_node.csv": f"1,2\n{odd},1.50\n",
            f"{name}/Run01.csv": f"attr,env,threads,d1t1,d1t2,d1t3\nfft,default,0,1,{odd},{odd}\n",
            f"{name}/e2e.tsv": f"e2e\tp3\t1\t1\tgpt\tauto\t{result}\t1767225600\n",
            f"{name}/compute-cost.npy": cost_file(
                {(0, 0, 0, 0): (odd, odd), (1, 1, 0, 0): (odd, 1), (0, 1, 1, 0): (odd, 1)}
            ),
            f"{name}/profile-results-a.npy": npy({(0, 0, 0, 0): stage, (1, 2**63 - 1, 2**63 - 1, -1): costly}),
            f"{name}/profile-results-b.npy": npy(
                {(0, 0, 0): stage, (1, 0, 0): stage, (0, 0, 1): costly, (1, 0, 1): costly}
            ),
        }
    )


def test_odd_values_fail_no_build(tables, tmp_path):
    for index, odd in enumerate(ODD):
        write(tmp_path, files(f"odd{index}", odd))
    tables.build(tmp_path)
    assert tables.rows("select path, message from source_files where status != 'read'") == []
    assert {"negative_value", "non_finite_value"} <= set(tables.column("select check_name from mart_findings"))
    query = "select table_name, column_name from duckdb_columns() where data_type = 'DOUBLE' and table_name in ?"
    counts = [
        f"select '{table}.{column}' from {table} where not isfinite({column})"
        for table, column in (row.values() for row in tables.rows(query, TABLES))
    ]
    assert tables.column(" union ".join(counts)) == []
