"""SGLang's bench_serving. Its server_info holds keys, hosts and paths, so only the fields named here are read."""

from typing import Any

import msgspec

from benchhouse_ingest.files.raw_file import RawFile
from benchhouse_ingest.parsing.json_text import typed
from benchhouse_ingest.parsing.privacy import hub_id_or_base_name, without_private_parts
from benchhouse_ingest.reader import Int, Record, settings_json
from benchhouse_ingest.readers.vllm.result import load_settings, serving_result, serving_run


class _Server(msgspec.Struct):
    model_path: str | None = None
    version: str | None = None
    tp_size: Int | None = None
    dp_size: Int | None = None
    pp_size: Int | None = None
    dtype: str | None = None
    quantization: str | None = None
    speculative_algorithm: str | None = None
    # Where prefill and decode are served apart, the router lists workers of each kind, though not always all.
    prefill: "list[_Server] | None" = None
    decode: "list[_Server] | None" = None


class _Client(msgspec.Struct):
    tag: str | int | None = None
    backend: str | None = None
    dataset_name: str | None = None
    random_input_len: Int | None = None
    random_output_len: Int | None = None
    random_range_ratio: float | None = None
    sharegpt_output_len: Int | None = None
    server_info: _Server | None = None


def _server_settings(server: _Server) -> dict[str, Any]:
    names = ("tp_size", "dp_size", "dtype", "quantization", "speculative_algorithm")
    return {name: getattr(server, name) for name in names} | {
        "pp_size": None if server.pp_size == 1 else server.pp_size
    }


def sglang_record(written: dict[str, Any], line: int, file: RawFile) -> Record:
    client = typed(written, _Client, line)
    # The lengths of every data set are written, whichever was used.
    is_random = client.dataset_name in ("random", "random-ids")
    fixed_output_len = client.sharegpt_output_len if client.dataset_name == "sharegpt" else None
    lengths = {
        "requested_input_len": client.random_input_len if is_random else None,
        "requested_output_len": client.random_output_len if is_random else fixed_output_len,
        "random_range_ratio": client.random_range_ratio if is_random else None,
    }
    result = serving_result(written | lengths, line)

    info = client.server_info or _Server()
    server = (info.decode or info.prefill or [info])[0]
    settings = load_settings(result) | _server_settings(server)
    settings |= {"backend": client.backend, "tag": without_private_parts(str(client.tag or ""), 80)}
    if info.prefill and info.decode:
        settings["prefill_tp_size"] = info.prefill[0].tp_size
    run = serving_run(
        result,
        model=hub_id_or_base_name(server.model_path or "") or None,
        settings=settings_json(settings),
        tool_version=server.version,
    )
    return Record((result.duration, result.completed, result.total_output_tokens), [run, result], file)
