"""One name for a device and a model, from what the file says or else from its path."""

import csv

import pytest

from support import SHARED, write
from support.names import resolve

DEVICE = ("device_id", "device_family", "device_count")
MODEL = ("base_model", "quantization")
NO_DEVICE = (None, None, None)


def one(name, count=None):
    return name, name, count


DEVICES = {
    "NVIDIA H100 80GB HBM3": ("h100-sxm", "h100", None),
    "16x NVIDIA H200": ("h200-sxm", "h200", 16),
    "H200": (None, "h200", None),
    "NVIDIA A100 80GB PCIe": ("a100-pcie-80gb", "a100", None),
    "a100-sxm4-40gb_x_4": ("a100-sxm-40gb", "a100", 4),
    "NVIDIA GH200 480GB": (None, "gh200", None),
    "NVIDIA RTX PRO 6000 Blackwell Max-Q Workstation Edition": ("rtx-pro-6000-max-q", "rtx-pro-6000", None),
    "NVIDIA RTX PRO 4500 Blackwell": one("rtx-pro-4500"),
    "NVIDIA RTX 4000 SFF Ada Generation": one("rtx-4000-sff-ada"),
    "NVIDIA RTX A2000 8GB Laptop GPU": one("rtx-a2000-laptop"),
    "GeForce RTX 2080 Super with Max-Q Design": one("rtx-2080-super-laptop"),
    "2x NVIDIA GeForce RTX 5060 Ti": one("rtx-5060-ti", 2),
    "NVIDIA TITAN Xp": one("titan-xp"),
    "NVIDIA L40": one("l40"),
    "GB200-NVL72": one("gb200"),
    "Jetson Orin Nano 8GB": ("jetson-orin-nano", "jetson-orin", None),
    "AMD Instinct MI250X": one("mi250x"),
    "AMD Radeon AI PRO R9700 (RADV GFX1201)": one("radeon-ai-pro-r9700"),
    "AMD Radeon PRO W7800 48GB": one("radeon-pro-w7800"),
    "AMD Radeon RX 9070 XT": one("rx-9070-xt"),
    "Intel(R) Arc(TM) B570 Graphics": one("arc-b570"),
    "Workstation (Nvidia A400)": one("rtx-a400"),
    "RTX 4090 D x86_64": one("rtx-4090-d"),
    "L40S PCIe x16": one("l40s"),
    "Apple M3": one("m3"),
    "m3max": one("m3-max"),
    "2x EPYC 9654 + 8x L4": one("l4", 8),
    "Radeon 8060S Graphics + AMD Radeon 8060S Graphics (RADV GFX1151)": one("radeon-8060s"),
    "NVIDIA GeForce RTX 4090 + NVIDIA GeForce RTX 3060": NO_DEVICE,
    "NVIDIA A100-SXM4-40GB + NVIDIA A100-SXM4-80GB": NO_DEVICE,
    "NVIDIA GeForce RTX 4060 + Intel(R) UHD Graphics 770": NO_DEVICE,
    "Radeon 8060S Graphics + RPC": NO_DEVICE,
    "AMD Ryzen 7 7840U w/ Radeon 780M Graphics": NO_DEVICE,
    "AMD Ryzen 9 5900XT 16-Core Processor": NO_DEVICE,
    "AMD A10-7850K": NO_DEVICE,
    "Intel(R) Core(TM) m3-7Y30 CPU": NO_DEVICE,
    "m5.2xlarge": NO_DEVICE,
    "a2-highgpu-1g": NO_DEVICE,
    "CUDA0": NO_DEVICE,
    "": NO_DEVICE,
}
MODELS = {
    "gpt-oss ?B F16 (116.83 B)": (None, "fp16"),
    "gpt-oss 20B MXFP4 MoE": (None, "mxfp4"),
    "llama4 17Bx16E (Scout) Q3_K - Large": (None, "q3_k_l"),
    "hunyuan-moe A13B Q6_K": (None, "q6_k"),
    "llama ?B all F32 (0.51 M)": (None, "fp32"),
    r"C:\models\Phi-4-mini-instruct.Q5_K_S.gguf": ("phi-4-mini-instruct", "q5_k_s"),
    "microsoft/phi-1_5": ("phi-1.5", None),
    "accounts/x/llama-v3-8b-instruct/": ("llama-3-8b-instruct", None),
    "llama3.2:1b": ("llama-3.2-1b-instruct", None),
    "deepseek-r1:14b": ("deepseek-r1-distill-qwen-14b", None),
    "mistralai_Devstral-Small-2507-IQ4_XS.gguf": ("devstral-small-2507", "iq4_xs"),
    "google/mobilenet_v2": ("mobilenet_v2", None),
    "acme/dynamic_tiny_net": ("dynamic_tiny_net", None),
    "blobs/sha256-" + "0a" * 32: (None, None),
    "acme/Big-70B-GPTQ-Int8": ("big-70b", "gptq"),
    "acme/Big-70B-MLX-8-bit": ("big-70b", "8bit"),
    "7B/ggml-model-f16.gguf": (None, "fp16"),
    "/snapshots/" + "0a" * 20: (None, None),
}
# The text that gives the name, the base model and the quantization.
MODELS_IN_PATHS = {
    "r/GLM-4.7-Flash-BF16-00001-of-00002__rocm-7_2_3__fa1.log": (
        "GLM-4.7-Flash-BF16-00001-of-00002",
        "glm-4.7-flash",
        "bf16",
    ),
    "r/meta-llama_Meta-Llama-3.1-8B-Instruct_tp1_throughput.json": (
        "meta-llama_Meta-Llama-3.1-8B-Instruct",
        "llama-3.1-8b-instruct",
        None,
    ),
    "r/NVIDIA-Nemotron-3-Nano-30B-A3B-FP8.log": (
        "NVIDIA-Nemotron-3-Nano-30B-A3B-FP8",
        "nemotron-3-nano-30b-a3b",
        "fp8",
    ),
    "Qwen3-8B/DeepSeek-R1-Distill-Qwen-7B/out.json": (
        "DeepSeek-R1-Distill-Qwen-7B",
        "deepseek-r1-distill-qwen-7b",
        None,
    ),
    "llama.cpp/llama-bench_llama-2-7b.Q4_0_fa1.md": ("llama-2-7b.Q4_0", "llama-2-7b", "q4_0"),
    "r/shisa-v2-llama3.1-8b.i1-Q4_K_M/a.md": ("shisa-v2-llama3.1-8b.i1-Q4_K_M", "shisa-v2-llama3.1-8b", "q4_k_m"),
    "r/llama_3_3_70b_offline.jsonl": ("llama_3_3_70b", "llama-3.3-70b", None),
    "r/qwen3_1_7b-1024-128.json": ("qwen3_1_7b", "qwen3-1.7b", None),
    "r/Llama-4-Scout-17B-16E-Instruct_run3": ("Llama-4-Scout-17B-16E-Instruct", "llama-4-scout-17b-16e-instruct", None),
    "r/Qwen_Qwen3-8B-Q8_0_llama-bench.md": ("Qwen_Qwen3-8B-Q8_0", "qwen3-8b", "q8_0"),
    "r/meta-llama_Llama-3.2-1B_base_flash.json": ("meta-llama_Llama-3.2-1B", "llama-3.2-1b", None),
    "r/llama31_8b_fp8/a.json": ("llama31_8b_fp8", "llama-3.1-8b", "fp8"),
    "r/gpt_2_6B/a.csv": ("gpt_2_6B", "gpt-2.6b", None),
    "r/gpt-oss-20b-vulkan.log": ("gpt-oss-20b", "gpt-oss-20b", None),
    "r/MiniMax-M2.7-UD-Q3_K_S.log": ("MiniMax-M2.7-UD-Q3_K_S", "minimax-m2.7", "ud-q3_k_s"),
    "ré/über_bert-base-uncased_32.csv": ("bert-base-uncased", "bert-base-uncased", None),
}
DEVICES_IN_PATHS = {
    "results_amd-r9700/a.json": ("amd-r9700", *one("radeon-ai-pro-r9700")),
    "h100/2xRTX_4090_tp2.json": ("2xRTX_4090", *one("rtx-4090", 2)),
    "r/A100-SXM4-80GB/run1/a.json": ("A100-SXM4-80GB", "a100-sxm-80gb", "a100", None),
    "r/7950x_rtx3090_d_512.json": ("rtx3090", *one("rtx-3090")),
    "r/b200/a.json": ("b200", *one("b200")),
    "r/nvidia-l4/a.json": ("nvidia-l4", *one("l4")),
    "r/4x3090/a.json": ("4x3090", *one("rtx-3090", 4)),
    "r/macbook_m2/a.json": ("macbook_m2", *one("m2")),
}
NAMELESS_PATHS = [
    "llama.cpp/llama-bench/llama-cpp-fix-wmma/b6100.md",
    "r/9ft4e1/3f6c1a52-a100-4090-b200-5c2e7d90b614/t4.json",
    "m2/a10/l4/run_3090.json",
    "r/in2048_out4090/p100_b100.json",
    "r/128x4080/a5000123.json",
    "gemma4-gpu/llama3/qwen/opt/step-3/seed-1.json",
    "h100/Qwen3-8B/h100_vs_a100_Qwen3-8B_vs_gemma-3-4b.json",
    "r/Qwen3-8B-Zorblax-Q4_K_M.log",
    "r/Zorblax-Llama-3-8B.log",
    "r/DeepSeek-V3-flash-attn.json",
    "rtx4090/cpu/a.json",
]


def resolved(field, texts, columns):
    rows = resolve([{field: text} for text in texts])
    return {text: tuple(row[name] for name in columns) for text, row in zip(texts, rows, strict=True)}


def test_devices():
    assert resolved("hardware", DEVICES, DEVICE) == DEVICES


def test_models():
    assert resolved("model", MODELS, MODEL) == MODELS


@pytest.mark.parametrize(
    ("file", "field", "columns"), [("hardware_names.csv", "hardware", DEVICE), ("model_names.csv", "model", MODEL)]
)
def test_public_spellings(file, field, columns):
    path = SHARED / "expected" / file
    if not path.exists():
        pytest.skip("the public spellings are not beside the checkout")
    _, *rows = csv.reader(path.read_text().splitlines())
    got = resolved(field, [row[0] for row in rows], columns)
    assert [[text, *(str(value or "") for value in values)] for text, values in got.items()] == rows


def test_models_in_paths():
    assert resolved("named_path", MODELS_IN_PATHS, ("model_in_path", *MODEL)) == MODELS_IN_PATHS


def test_devices_in_paths():
    assert resolved("named_path", DEVICES_IN_PATHS, ("device_in_path", *DEVICE)) == DEVICES_IN_PATHS


def test_a_path_in_doubt_names_nothing():
    got = resolved("named_path", NAMELESS_PATHS, ("model_in_path", "device_in_path", *MODEL, *DEVICE))
    assert {path: values for path, values in got.items() if any(values)} == {}


def test_a_path_fills_in_only_what_the_file_leaves_open():
    cases = [
        ({}, "qwen3-32b", "mi300x"),
        ({"model": "qwen3 32B Q8_0", "hardware": "AMD Radeon Graphics (RADV GFX942)"}, "qwen3-32b", "mi300x"),
        ({"model": "Q8_0", "hardware": "gfx942"}, "qwen3-32b", "mi300x"),
        ({"model": "acme/own", "hardware": "Tesla T4"}, "own", "t4"),
        ({"model": "gemma3 27B Q8_0", "hardware": "AMD EPYC 9654"}, None, None),
        ({"model": "qwen3 4B Q8_0", "hardware": "our-big-box"}, None, None),
        ({"settings": {"backends": "CPU"}}, "qwen3-32b", None),
        ({"settings": {"n_gpu_layers": 0}}, "qwen3-32b", None),
        ({"format": "host_test"}, None, None),
        ({"hardware": "gfx1151", "named_path": "rtx4090/a.json"}, None, None),
    ]
    rows = resolve([{"named_path": "mi300x/Qwen3-32B/a.json"} | run for run, *_ in cases])
    assert [(row["base_model"], row["device_id"]) for row in rows] == [case[1:] for case in cases]
    assert [row["model_in_path"] for row in rows[:6]] == ["Qwen3-32B"] * 3 + [None] * 3
    assert [row["device_in_path"] for row in rows[:6]] == ["mi300x"] * 3 + [None] * 3


def test_where_a_quantization_comes_from():
    described = {"model_type": "llama 8B Q4_K - Medium, 4.58 GiB"}
    cases = [
        ({"model": "big-awq", "settings": {"weights.scheme": "fp8"}}, "awq"),
        ({"model": "big", "settings": described | {"weights.scheme": "gptq_marlin"}}, "gptq"),
        ({"model": "big", "settings": {"weights.scheme": "BitsAndBytes"}}, "bitsandbytes"),
        ({"model": "big", "settings": described | {"weights.scheme": "None"}}, "q4_k_m"),
        ({"model": "big", "settings": {"weights.scheme": "awq"}, "format": "other_tool"}, None),
        ({"model": "big", "settings": {"model_type": "bert"}, "named_path": "Qwen3-8B-FP8/a.json"}, None),
        ({"model": "llama 8B Q4_K - Medium", "named_path": "Llama-3-8B-UD-Q4_K_XL.md"}, "ud-q4_k_xl"),
        ({"model": "llama 8B Q8_0", "named_path": "Llama-3-8B-UD-Q4_K_XL.md"}, "q8_0"),
    ]
    assert [row["quantization"] for row in resolve([run for run, _ in cases])] == [right for _, right in cases]


def test_names_from_a_path_get_one_finding_a_file_and_a_label_overrides_them(tables, tmp_path):
    table = (
        "| model | size | params | backend | ngl | test | t/s |\n| --- | --: | --: | --- | --: | --: | --: |\n"
        "| qwen3 8B Q8_0 | 8.11 GiB | 8.19 B | CUDA | 99 | pp512 | 900.00 ± 1.00 |\n"
        "| qwen3 8B Q8_0 | 8.11 GiB | 8.19 B | CUDA | 99 | tg128 | 90.00 ± 1.00 |\n"
    )
    source = write(tmp_path / "in", {"rtx4090/Qwen3-8B-Q8_0.md": table})
    names = "select distinct base_model, quantization, device_id from internal.int_resolved_names"
    findings = "select message from mart_findings where check_name = 'name_from_path'"
    assert tables.build(source).row(names) == {
        "base_model": "qwen3-8b",
        "quantization": "q8_0",
        "device_id": "rtx-4090",
    }
    assert "the model qwen3-8b and the device rtx-4090" in tables.value(findings)
    assert tables.rows("from internal.int_flags") == []
    tables.build(source, model="acme/Own-8B", hardware="NVIDIA L4")
    assert tables.row(names) == {"base_model": "own-8b", "quantization": "q8_0", "device_id": "l4"}
    assert tables.rows(findings) == []
