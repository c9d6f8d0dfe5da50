labels: {hardware: rtx4090, price_per_hour: 0.44}
paths: ["offline/{model}/*"]  # these files name no model
