-- llama-bench's outputs of one test differ in detail only.
{{ config(materialized='ephemeral') }}
select
    'llama_bench' as format,
    true as id_covers_figures
