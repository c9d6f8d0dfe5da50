labels:
  hardware: a100
  model: gpt_2_6B
