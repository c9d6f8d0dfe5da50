labels: {hardware: rtx4090, price_per_hour: 0.44}
paths: ["batched-bench/{model}.md"]  # this tool names no model
