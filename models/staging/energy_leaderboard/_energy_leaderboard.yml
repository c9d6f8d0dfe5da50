sources:
  - name: lake
    database: lake
    schema: main
    tables:
      - name: energy_leaderboard
        description: One row per model of a table of AI Energy Score's leaderboard.
