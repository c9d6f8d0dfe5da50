labels: {hardware: a100, price_per_hour: 1.79}
# These tools name no model.
paths: ["batched-bench/{model}.md", "vllm-offline/{model}/*"]
