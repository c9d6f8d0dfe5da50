labels: {hardware: a100, price_per_hour: 1.79}
paths: ["batched-bench/{model}.md"]  # this tool names no model
