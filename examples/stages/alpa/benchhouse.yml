labels:
  model: gpt_2_6B
