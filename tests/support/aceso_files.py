"""Aceso's files, as {path: text} for `write`."""

import json


def prediction(folder, config, *stages):
    """Each stage is (ms, MiB), of which 100 MiB are reserved."""
    rows = [f"stage-{index},{ms:.2f},{mib:.2f},{mib - 100:.2f},100.00" for index, (ms, mib) in enumerate(stages)]
    header = "stage-index,time,memory(total),memory(normal),memory(reserved)"
    return {f"{folder}/csv/info_{config}.csv": "\r\n".join([header, *rows, ""])}


def plan(folder, config, *ranks):
    content = {"model_size": "1_3B", "num_stages": len(ranks), "num_gpus": ranks}
    return {f"{folder}/top_configs/{config}.json": json.dumps(content)}


def measurement(folder, config, *ranks):
    """Each rank is (stage, ms, MiB). With no config, the files have bare names."""
    return {
        f"{folder}/csv/{config + '_' if config else ''}stage{stage}_rank{rank}.csv": (
            "global_batch_size,time,forward-compute,backward-compute,allocated,max_allocated,reserved,max_reserved\r\n"
            f"64,{ms:.2f},0.00,{ms / 2:.2f},1.00,2.00,3.00,{mib:.2f}\r\n"
        )
        for rank, (stage, ms, mib) in enumerate(ranks)
    }


def stock_pair(tree, config, predicted, measured, size="1_3B"):
    return prediction(f"{tree}/configs/gpt/{size}", config, *predicted) | measurement(
        f"{tree}/runtime/gpt/{size}", config, *measured
    )
