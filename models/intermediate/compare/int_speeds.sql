-- Every work phase of a run, with its rate and, for a server, whether it kept up with the requests that were sent.
{{ config(meta={'by_run': true}) }}
{% set rates = ['tokens_per_s', 'samples_per_s', 'requests_per_s', 'tflops_per_device'] %}
with phases as (
    select
        * exclude (odd_values),
        coalesce({{ rates | join(', ') }}) as rate,
        case
            {%- for name in rates %}
                when {{ name }} is not null then '{{ name }}'
            {%- endfor %}
        end as rate_name
    from {{ ref('int_throughput') }}
    where coalesce(phase_role, 'work') = 'work'
),

timed as (
    select
        *,
        -- Some tools leave the time of a whole request out unless asked.
        case when coalesce(ttft_mean_s, offered_requests_per_s) is not null then coalesce(
                    latency_mean_s, ttft_mean_s + tpot_mean_s * ({{ ratio('tokens', 'requests') }} - 1)
                )
        end as own_latency_s,
        {{ ratio('requests::double + coalesce(failed_requests, 0)', 'offered_requests_per_s') }} as sending_s,
        {{ ratio('requests', 'requests_per_s') }} as taken_s,
        -- A run ends later than its last request is sent, by the time that a long answer takes. Requests are also sent
        -- at random, so sending takes its expected time only to within 2 / sqrt(requests).
        sending_s * (1.05 + {{ ratio(2, 'sqrt(greatest(requests, 0))') }})
        + least(2 * greatest(own_latency_s - ttft_mean_s, 0), sending_s / 2) as allowed_s,
        case
            when coalesce(offered_requests_per_s, 0) <= 0 then null
            when failed_requests > 0.01 * requests then false
            else coalesce(taken_s <= allowed_s, requests_per_s * 1.05 >= offered_requests_per_s)
        end as own_keeps_up
    from phases
)

select
    * exclude (own_latency_s, own_keeps_up, sending_s, taken_s, allowed_s),
    -- The main phase speaks for the run: that is the one that generates tokens.
    row_number() over main_first = 1 as is_main_phase,
    if(first(own_latency_s) over main_first > 0, first(own_latency_s) over main_first, null) as request_latency_s,
    first(own_keeps_up) over main_first as keeps_up
from timed
window main_first as (partition by run_id order by rate is null, phase in ('prefill', 'total'), phase)
