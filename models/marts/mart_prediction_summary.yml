models:
  - name: mart_prediction_summary
    description: >-
      One row per study, hardware, predictor, model family and metric that has a pair.
    data_tests:
      - unique_grain: {arguments: {columns: [study, hardware, predictor, model_family, metric]}}
    columns:
      - name: study
        description: "{{ doc('study') }}"
      - name: hardware
        description: "{{ doc('hardware') }}"
      - name: predictor
        description: "{{ doc('predictor') }}"
      - name: model_family
        description: "{{ doc('model_family') }}"
      - name: metric
        description: >-
          `time` or `memory`.
      - name: pairs
        description: How many predictions have a measurement.
      - name: mape_pct
        description: The mean absolute error.
      - name: bias_pct
        description: The mean error with its sign. Below 0, predictions are too low.
      - name: rank_correlation
        description: >-
          Spearman's correlation of predicted and actual among the configs of one model size, averaged over the sizes
          that have three pairs or more. NULL if none has.
      - name: regret_pct
        description: >-
          How much slower the config predicted fastest is than the one measured fastest, averaged likewise. Time only.
      - name: underpredicted_pct
        description: The share of pairs that were predicted too low. For memory, those may not fit.
