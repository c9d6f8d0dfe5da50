labels: {hardware: a100, price_per_hour: 1.79}
