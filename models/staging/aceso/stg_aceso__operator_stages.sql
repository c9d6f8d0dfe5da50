-- One row per profile and operator.
{% set failure = 10000000 %}
select
    entry_id,
    'profiled' as origin,
    operator,
    if({{ failure }} in (forward_us, backward_us), 'failed', 'complete') as status,
    {%- for side in ['forward', 'backward'] %}
        {{ to_seconds('nullif(' ~ side ~ '_us, ' ~ failure ~ ')', "'us'") }} as {{ side }}_time_s,
    {%- endfor %}
    {%- for size in ['input', 'output', 'weights', 'activations', 'forward_reserved', 'backward_reserved'] %}
        {{ mib_to_bytes('nullif(' ~ size ~ '_mib, ' ~ failure ~ ')') }} as {{ size }}_bytes,
    {%- endfor %}
    forward_time_s + backward_time_s as time_s
from {{ source('lake', 'aceso_operators') }}
