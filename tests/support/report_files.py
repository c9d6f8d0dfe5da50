"""Made-up results in bulk, to see what a report makes of them."""

import json
import random

_SPEED_BY_GPU = {"A100": 1.0, "H100": 1.9, "B200": 3.1, "L40S": 0.6, "RTX 4090": 0.7}
_BATCHES = (1, 2, 4, 8, 16, 32, 64, 128, 256, 512)


def serving_sweeps(models, gpus=tuple(_SPEED_BY_GPU), batches=_BATCHES, task="chat"):
    """One ML.ENERGY file with a setup for each model, GPU and batch size. Earlier models are smaller."""
    noise = random.Random(0)
    setups = []
    for size, model in enumerate(models, start=1):
        for gpu in gpus:
            speed = _SPEED_BY_GPU.get(gpu, 1.0)
            for batch in batches:
                step_s = (0.004 + 0.002 * size) * (1 + batch / 60) / speed * noise.uniform(0.9, 1.1)
                setups.append(
                    {
                        "model_id": model,
                        "gpu_model": gpu,
                        "num_gpus": 1,
                        "max_num_seqs": batch,
                        "energy_per_request_joules": 200 * 300 * speed**1.2 * step_s / batch,
                        "avg_output_len": 200,
                        "output_throughput_tokens_per_sec": batch / step_s,
                        "median_itl_ms": 1000 * step_s,
                    }
                )
    return json.dumps({"task": task, "configurations": setups})


def two_thousand_setups():
    return {"chat.json": serving_sweeps([f"acme/model-{size}B" for size in range(1, 41)])}


# Each would do something in HTML, a spreadsheet, a template, a Vega expression, JavaScript or a path.
NAMES = (
    "<script>document.title=1</script>",
    '"><img src=x onerror="document.title=1">',
    "=1+1",
    "{{ 7 * 7 }} &amp; ]]>",
    "'] + datum[\"x\\",
    "__proto__",
    "constructor",
    "../../模型",
)
