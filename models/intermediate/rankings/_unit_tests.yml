unit_tests:
  - name: the_latest_good_run_of_a_setup_is_ranked
    model: int_energy_candidates
    given:
      - input: ref('int_runs')
        rows:
          - {run_id: a, series_id: s, series_position: 1, status: ok, format: f}
          - {run_id: b, series_id: s, series_position: 2, status: ok, format: f}
          - {run_id: c, series_id: s, series_position: 3, status: ok, format: f}
          - {run_id: d, series_id: s, series_position: 4, status: failed, format: f}
          - {run_id: e, series_id: t, series_position: 1, status: ok, format: speed_only}
          - {run_id: w, series_id: u, series_position: 1, status: ok, format: speed_only}
      - {input: ref('int_energy'), rows: [{run_id: a}, {run_id: w, power_run_id: log}]}
      - input: ref('int_run_energy')
        rows:
          - {run_id: a, workload: w, boundary: gpu, uses_gpu: true, gpu_wh: 1, gpu_wh_per_1000_queries: 1}
          - {run_id: b, workload: w, boundary: gpu, uses_gpu: true, gpu_wh: 2, gpu_wh_per_1000_queries: 2}
          - {run_id: c, workload: w, boundary: gpu, uses_gpu: true, gpu_wh: -1, is_negative: true}
          - {run_id: w, workload: w, boundary: gpu, uses_gpu: true, gpu_wh: 1, gpu_wh_per_1000_queries: 1}
    expect:
      rows:
        - {run_id: a, unranked_reason: a later run of the same setup is ranked, has_later_unusable_run: true}
        - {run_id: b, unranked_reason: null, has_later_unusable_run: true}
        - {run_id: c, unranked_reason: negative energy, has_later_unusable_run: false}
        - {run_id: d, unranked_reason: failed, has_later_unusable_run: false}
        - {run_id: w, unranked_reason: null, has_later_unusable_run: null}
  - name: a_run_with_no_gpu_ranks_by_its_total_and_unknown_work_only_within_its_place
    model: int_energy_candidates
    given:
      - input: ref('int_runs')
        rows: [{run_id: a, status: ok, format: f, place: here}]
      - {input: ref('int_energy'), rows: [{run_id: a}]}
      - input: ref('int_run_energy')
        rows: [{run_id: a, boundary: components, uses_gpu: false, total_wh: 3, total_wh_per_1000_queries: 3}]
    expect:
      rows:
        - {ranked_by: total_wh_per_1000_queries, figure: 3, comparison_group: f; unknown work; total energy; in here}
  - name: a_server_keeps_up_if_only_its_last_answers_make_the_run_longer
    model: int_speeds
    given:
      - input: ref('int_throughput')
        format: csv
        rows: |
          run_id,phase,offered_requests_per_s,requests,requests_per_s,tokens,ttft_mean_s,tpot_mean_s
          long_answers,output,10,400,8,13200,1,0.125
          queueing,output,10,400,8,1200,5,0.125
          unlimited,output,,400,8,1200,5,0.125
    expect:
      rows:
        - {run_id: long_answers, request_latency_s: 5, keeps_up: true}
        - {run_id: queueing, request_latency_s: 5.25, keeps_up: false}
        - {run_id: unlimited, request_latency_s: 5.25, keeps_up: null}
