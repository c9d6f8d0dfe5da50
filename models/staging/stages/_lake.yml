sources:
  - name: lake
    database: lake
    schema: main
    tables:
      - name: aceso_setups
      - name: aceso_ranks
      - name: aceso_predictions
      - name: aceso_plans
      - name: aceso_summaries
      - name: aceso_operators
      - name: aceso_transfers
      - name: alpa_cases
      - name: alpa_stages
      - name: alpa_modules
      - name: scope_timings
