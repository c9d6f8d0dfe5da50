labels:
  hardware: a100
