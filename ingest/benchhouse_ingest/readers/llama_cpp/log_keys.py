"""The keys of a --logdir log that are read. It is a list, since the user's text can look like any key."""

import functools
import re
from typing import Any

from benchhouse_ingest.parsing.privacy import base_name

COUNTS = ("n_p_eval", "t_p_eval_us", "n_eval", "t_eval_us", "n_sample", "t_sample_us", "t_load_us")
NUMBERS = ("batch_size", "n_predict", "ctx_size", "threads", "n_gpu_layers", "top_k", "top_p")

_TEXTS = {*COUNTS, *NUMBERS, "build_commit", "model_desc", "time", "model"}  # the reader checks these itself
_FILES = ("model_draft", "lora_base")
_LIBRARIES = {"cpu_has_cublas": "cublas", "cpu_has_cuda": "cuda", "cpu_has_blas": "blas"}
_SETTINGS = frozenset(
    """
    cfg_scale chunks color cont_batching debug display_prompt dry_allowed_length dry_base dry_multiplier
    dry_penalty_last_n escape flash_attn frequency_penalty hellaswag hellaswag_tasks ignore_eos in_prefix_bos instruct
    interactive interactive_first keep lora_init_without_apply low_vram main_gpu memory_f32 min_keep min_p mirostat
    mirostat_ent mirostat_lr mlock multiline_input n_probs no_mmap no_mul_mat_q no_penalize_nl numa optimize
    penalize_nl ppl_output_type ppl_stride presence_penalty prompt_cache_all prompt_cache_ro random_prompt
    repeat_penalty rope_freq_base rope_freq_scale seed simple_io temp tensor_split tfs typ_p typical_p verbose_prompt
    xtc_probability xtc_threshold
    """.split()
)
_NUMBER = re.compile(r"-?\d{1,18}(?:\.\d+)?(?:e[-+]\d\d)?")


def values_in(section: bytes) -> dict[str, Any]:
    """The last occurrence of a key wins, as --alias can forge an earlier one."""
    # Only LF starts a line: the user's text can hold CR and other breaks, followed by what looks like a key.
    return dict(filter(None, map(_value, section.split(b"\n"))))


@functools.lru_cache(512)  # most lines are the same in every log
def _value(line: bytes) -> tuple[str, Any] | None:
    written, colon, _ = line[:40].partition(b": ")
    name = written.decode(errors="replace")
    is_feature = name.startswith("cpu_has_")
    if not colon or not (name in _TEXTS or name in _SETTINGS or name in _FILES or is_feature):
        return None
    text = line[len(written) + 1 :].partition(b" # ")[0].strip().decode(errors="replace")
    if name in _TEXTS:
        return name, text
    if name in _FILES:
        return name, base_name(text)
    if is_feature:
        return (_LIBRARIES.get(name, name), True) if text.lower() == "true" else None
    if name == "tensor_split":
        return name, re.sub(r"(?:/0)+$", "", "/".join(f"{float(share):g}" for share in _NUMBER.findall(text)))
    if text.lower() in ("true", "false"):
        return name, text.lower() == "true"
    if _NUMBER.fullmatch(text):
        return name, int(text) if text.lstrip("-").isdigit() else float(text)
    return None
