"""Made-up results with repeats, for tests of the rankings and comparisons."""

import json
import statistics

SPREAD = (-1.0, 0.5, 0.0, 1.0, -0.5)


def around(mean, noise_pct=0.5):
    return [mean * (1 + step * noise_pct / 100) for step in SPREAD]


def bench_test(rates, model="tiny", gpu="G1", day=1, commit="aaaa111", **settings):
    """One decode test of llama-bench, or a prefill one with n_prompt."""
    return {
        "build_commit": commit,
        "build_number": 100 + day,
        "cpu_info": "Fictional C1",
        "gpu_info": gpu,
        "backends": "CUDA" if gpu else "CPU",
        "model_filename": f"{model}.gguf",
        "model_type": "llama 1B Q8_0",
        "model_size": 10**9,
        "n_batch": 2048,
        "n_ubatch": 512,
        "n_threads": 8,
        "n_gpu_layers": 99,
        "n_prompt": 0,
        "n_gen": 0 if "n_prompt" in settings else 128,
        **settings,
        "test_time": f"2026-03-{day:02}T10:00:00Z",
        "avg_ts": statistics.mean(rates),
        "stddev_ts": statistics.stdev(rates) if len(rates) > 1 else 0,
        "samples_ts": rates,
    }


def bench_json(*tests):
    return json.dumps(tests, indent=1)


def bench_csv(*tests):
    columns = [name for name in tests[0] if name != "samples_ts"]
    return "\n".join([",".join(columns), *(",".join(f'"{test[name]}"' for name in columns) for test in tests)]) + "\n"


def serve_result(
    model="acme/chat", rate="inf", duration=100.0, ttft_ms=100.0, tpot_ms=10.0, date="0301-100000", **more
):
    """`vllm bench serve` with 1,000 requests, each of 200 prompt and 101 new tokens."""
    completed = more.pop("completed", 1000)
    result = {
        "date": f"2026{date}",
        "model_id": model,
        "num_prompts": 1000,
        "request_rate": rate,
        "duration": duration,
        "completed": completed,
        "total_input_tokens": 200 * completed,
        "total_output_tokens": 101 * completed,
        "request_throughput": completed / duration,
        "output_throughput": 101 * completed / duration,
        "total_token_throughput": 301 * completed / duration,
    }
    for name, value in ("ttft", ttft_ms), ("tpot", tpot_ms):
        result |= {f"mean_{name}_ms": value, f"median_{name}_ms": value, f"p99_{name}_ms": 2 * value}
    return json.dumps(result | more) + "\n"


def energy_config_row(model, batch, tokens_per_s, itl_ms, j_per_token, gpu="G1"):
    return {
        "model_id": model,
        "gpu_model": gpu,
        "num_gpus": 1,
        "max_num_seqs": batch,
        "avg_output_len": 100,
        "energy_per_token_joules": j_per_token,
        "energy_per_request_joules": 100 * j_per_token,
        "output_throughput_tokens_per_sec": tokens_per_s,
        "avg_power_watts": j_per_token * tokens_per_s,
        "median_itl_ms": itl_ms,
        "p99_itl_ms": 2 * itl_ms,
    }


def energy_task(*rows):
    """A task file of the ML.ENERGY leaderboard, whose rows have speed, latency and energy."""
    return json.dumps({"task": "chat", "configurations": rows})
