{{ config(meta={'by_run': true}) }}
select
    record_id,
    null::varchar as device_id,
    null::varchar as device_family,
    null::integer as device_count,
    null::varchar as device_in_path,
    null::varchar as base_model,
    null::varchar as quantization,
    null::varchar as model_in_path
from {{ ref('int_names') }}
