sources:
  - name: lake
    database: lake
    schema: main
    tables:
      - name: ml_energy_configs
        description: One row per configuration of ML.ENERGY's leaderboard.
