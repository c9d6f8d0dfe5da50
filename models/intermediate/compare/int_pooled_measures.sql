-- One row per sitting, phase and metric.
{{ pooled_measures(ref('int_measures')) }}
