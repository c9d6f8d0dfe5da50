-- One row per power reading, with the step to the GPU's next one. A missing reading is bridged.
{{ config(meta={'by_run': true}) }}
with readings as (
    select
        entry_id,
        run_id,
        device,
        sample_number,
        power_w,
        -- In UTC where the zone is known, so that a change to summer time is no step.
        epoch_us(coalesce(timezone('UTC', timezone(timezone, sampled_at)), sampled_at)) as at_us
    from {{ ref('int_power_readings') }}
    where power_w is not null
),

steps as (
    select
        *,
        (lead(at_us) over in_order - at_us) / 1e6 as step_s,
        lead(power_w) over in_order as next_power_w
    from readings
    window in_order as (partition by run_id, device order by sample_number)
),

intervals as (
    select
        run_id,
        device,
        quantile_disc(step_s, 0.5) as usual_step_s
    from steps
    where step_s > 0
    group by run_id, device
)

select
    steps.*,
    if(steps.step_s > 0, steps.step_s * (steps.power_w + steps.next_power_w) / 2, 0) as energy_j,
    coalesce(steps.step_s > greatest(3 * intervals.usual_step_s, 1), false) as is_gap
from steps
left join intervals on steps.run_id = intervals.run_id and steps.device = intervals.device
