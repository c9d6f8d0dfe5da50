-- The runs whose input is text. The tool writes a sequence length for images and sound too.
{{ config(materialized='ephemeral', meta={'looks_up': ['lake.runs']}) }}
select runs.entry_id
from {{ source('lake', 'runs') }} as runs
semi join {{ source('lake', 'optimum_runs') }} as configs on runs.entry_id = configs.entry_id
where regexp_full_match(
        lower(runs.task),
        '(text|text2text).generation|(text|token).classification|fill.mask|question.answering|summarization|translation'
    )
