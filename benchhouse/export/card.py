"""Puts an export's part into a dataset card, and leaves the rest as its owner wrote it."""

import copy
import re
from collections.abc import Collection
from typing import Any

import yaml

from benchhouse.export.draft import Draft
from benchhouse_ingest.errors import BenchhouseError

CARD = "README.md"
_HEADER = re.compile(r"\s*---[ \t]*\r?\n(.*?)^---[ \t]*(?:\r?\n|\Z)", re.S | re.M)
_USUAL_DATA = "data/train-"


def updated_card(old: bytes | None, draft: Draft, written_before: Collection[str], others: Collection[str]) -> bytes:
    """`written_before` are this layout's earlier files, and `others` the files that stay beside the new ones."""
    try:
        text = (old or b"").decode("utf-8-sig")
        header = _HEADER.match(text)
        metadata = (yaml.safe_load(header[1]) if header else None) or {}
    except (UnicodeDecodeError, yaml.YAMLError, ValueError) as error:
        raise BenchhouseError(f"the {CARD} that is there cannot be read, so nothing was changed: {error}") from error
    configs = metadata.get("configs") or [] if isinstance(metadata, dict) else None
    if not isinstance(configs, list) or not all(isinstance(config, dict) for config in configs):
        raise BenchhouseError(f"the header of the {CARD} that is there should be YAML, with a list under `configs`")
    updated = copy.deepcopy(metadata)
    _set_configs(updated, draft, written_before, others)
    top = header[0] if header and updated == metadata else f"---\n{_as_yaml(updated)}---\n"
    body = text[header.end() :] if header else text
    return (top + _with_section(body if body.strip() else "\n# Benchmark results\n", draft)).encode()


def _as_yaml(metadata: dict[str, Any]) -> str:
    return yaml.safe_dump(metadata, sort_keys=False, allow_unicode=True)


def _config(name: str, path: str) -> dict[str, Any]:
    return {"config_name": name, "data_files": [{"split": "train", "path": path}]}


def _set_configs(metadata: dict[str, Any], draft: Draft, before: Collection[str], others: Collection[str]) -> None:
    old = metadata.get("configs") or []
    if not old and "default" not in draft.configs and any(path.startswith(_USUAL_DATA) for path in others):
        old = [_config("default", f"{_USUAL_DATA}*")]  # it needed no config while it was alone
    earlier = [_config("", path)["data_files"] for path in before]
    configs = {str(config.get("config_name")): config for config in old}
    gone = [name for name, config in configs.items() if config.get("data_files") in earlier]
    for name in gone:
        if name not in draft.configs:
            del configs[name]
    for name, path in draft.configs.items():
        kept = configs.get(name, {})
        if kept and name not in gone and not draft.replaces and kept | _config(name, path) != kept:
            raise BenchhouseError(f"the {CARD} that is there has a config {name} of its own; rename or remove it")
        splits = kept["data_files"] if isinstance(kept.get("data_files"), list) else []
        configs[name] = kept | _config(name, path)
        configs[name]["data_files"] += [
            split for split in splits if isinstance(split, dict) and split.get("split") != "train"
        ]
    if "default" in configs:  # datasets refuses a second default
        if "default" in draft.configs and "dim_runs" in configs:
            configs["dim_runs"].pop("default", None)
    elif "dim_runs" in draft.configs and not any(config.get("default") for config in configs.values()):
        configs["dim_runs"]["default"] = True
    metadata["configs"] = list(configs.values())
    _drop_stale_info(metadata, {*gone, *draft.configs})


def _drop_stale_info(metadata: dict[str, Any], names: set[str]) -> None:
    """push_to_hub notes columns and row counts in the card, and datasets refuses files that differ from them."""
    infos = metadata.get("dataset_info") or []
    infos = infos if isinstance(infos, list) else [infos]
    kept = [info for info in infos if not isinstance(info, dict) or info.get("config_name", "default") not in names]
    if kept != infos:
        metadata["dataset_info"] = kept
        if not kept:
            del metadata["dataset_info"]


def _with_section(body: str, draft: Draft) -> str:
    start, end = f"<!-- benchhouse {draft.layout}: start", f"<!-- benchhouse {draft.layout}: end -->"
    section = f"{start}. Each export rewrites this part; write above or below it. -->\n\n{draft.card_text}\n\n{end}"
    # From the last start on, so that a marker that lost its twin takes none of the owner's text with it.
    before, has_end, after = body.rpartition(end)
    above, has_start, inside = before.rpartition(start)
    if has_end and has_start and end not in inside:
        return above + section + after
    return body.removesuffix("\n") + f"\n\n{section}\n"
