labels: {hardware: a100, price_per_hour: 1.79}
paths: ["offline/{model}/*"]  # these files name no model
