labels: {hardware: a100, price_per_hour: 1.79}
paths: ["batched-bench/{model}.md"]  # these tables name no model
