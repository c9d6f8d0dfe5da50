labels: {hardware: rtx4090, price_per_hour: 0.44}
# These tools name no model.
paths: ["batched-bench/{model}.md", "vllm-offline/{model}/*"]
