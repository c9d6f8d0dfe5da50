labels: {hardware: a100, model: Qwen/Qwen2.5-1.5B-Instruct, task: training}  # CodeCarbon knows neither model nor task
