"""Small made-up result files, for tests that are about something other than a format."""

import json


def llama_log(stamp="2026_03_02-10_00_00.000000001", batch=8, decode_us=100_000, model="tiny-7b"):
    """10 decode tokens, so the default is 100 tokens/s."""
    return (
        f"binary: main\nbuild_commit: abc1234\nmodel_desc: llama 7B\ntime: {stamp}\n\n"
        "###############\n# User Inputs #\n###############\n\n"
        f"batch_size: {batch} # default: 512\nctx_size: 512 # default: 512\nmodel: m/{model}.gguf # default: x\n"
        "n_predict: 11 # default: -1\nthreads: 4 # default: 2\n\n"
        "###########\n# Timings #\n###########\n\n"
        f"n_eval: 10  # n\nn_p_eval: 20  # n\nn_sample: 11  # n\nt_eval_us: {decode_us}  # us\n"
        "t_load_us: 500  # us\nt_p_eval_us: 40000  # us\nt_sample_us: 100  # us\n"
    )


def energy_report(gpu_kwh=0.002):
    """1,000 queries, so the default is 2 GPU Wh per 1,000 queries."""
    energy = {"unit": "kWh", "cpu": 0.0005, "ram": 0.0005, "gpu": gpu_kwh, "total": gpu_kwh + 0.001}
    efficiency = {"unit": "samples/kWh", "value": 1000 / energy["total"]}
    phase = {"memory": None, "latency": None, "throughput": None, "energy": energy, "efficiency": efficiency}
    return json.dumps({"forward": phase}, indent=1)


def energy_config(model="acme/small", gpu="Fictional G1"):
    backend = {"name": "pytorch", "_target_": "optimum_benchmark.backends.X", "model": model, "device": "cuda"}
    scenario = {"name": "energy_star", "num_samples": 1000, "input_shapes": {"batch_size": 1}}
    return json.dumps(
        {
            "name": "test",
            "backend": backend | {"task": "text-classification", "device_ids": "0"},
            "scenario": scenario,
            "environment": {"gpu": [gpu] if gpu else []},
        },
        indent=1,
    )


def energy_run(folder, gpu_kwh=0.002, **config):
    return {
        f"{folder}/benchmark_report.json": energy_report(gpu_kwh),
        f"{folder}/benchmark_config.json": energy_config(**config),
    }


def rank_file(time_ms=1000.0):
    return f"global_batch_size,time,forward-compute,max_reserved\r\n64,{time_ms:.2f},1.00,2048.00\r\n"


def timings(*operators):
    return "attr,env,threads,d1t1,d1t2,d1t3\n" + "".join(f"{name},default,0,9,1,2\n" for name in operators)
