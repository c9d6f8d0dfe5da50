-- One row per row of the user's table.
{{ config(meta={'by_run': true}) }}
{% set energies = ['gpu_energy', 'cpu_energy', 'ram_energy', 'total_energy'] %}
{% set rates = ['tokens_per_s', 'samples_per_s', 'requests_per_s', 'tflops_per_device'] %}
with numbers as (
    select
        entry_id,
        row_number,
        bool_or(quantity like '%_energy') as has_energy,
        count(*) filter (where quantity like '%_energy') as energies,
        sum(value order by quantity) filter (where quantity like '%_energy') as summed_energy_wh,
        bool_or(regexp_matches(quantity, '_per_|^(latency|ttft|tpot)_')) as has_throughput,
        bool_or(quantity in ('time', 'memory')) as has_stages,
        {%- for quantity in energies %}
            max(value) filter (where quantity = '{{ quantity }}') as {{ quantity }}_wh,
        {%- endfor %}
        {%- for quantity in rates %}
            max(value) filter (where quantity = '{{ quantity }}') as {{ quantity }},
        {%- endfor %}
        {%- for what in ['latency', 'ttft', 'tpot'] %}
            {%- for which in ['mean', 'p50', 'p90', 'p99'] %}
                max(value) filter (where quantity = '{{ what }}_{{ which }}') as {{ what }}_{{ which }}_s,
            {%- endfor %}
        {%- endfor %}
        max(value) filter (where quantity = 'time') as time_s,
        max(value) filter (where quantity = 'memory') as memory_bytes
    from {{ ref('stg_mapped_table__values') }}
    group by entry_id, row_number
)

select
    numbers.* exclude (total_energy_wh, energies, summed_energy_wh),
    lines.* exclude (entry_id, row_number, phase, origin, boundary, energy_parts),
    coalesce(lines.phase, 'run') as phase,
    coalesce(lines.origin, 'measured') as origin,
    coalesce(numbers.total_energy_wh, numbers.cpu_energy_wh, numbers.ram_energy_wh) is null as is_gpu_alone,
    coalesce(lines.boundary, if(is_gpu_alone, 'gpu', 'components')) as boundary,
    case
        when is_gpu_alone and coalesce(lines.boundary, 'gpu') = 'gpu' then numbers.gpu_energy_wh
        -- A row that lacks one of the table's parts has no total.
        when numbers.energies = lines.energy_parts and coalesce(lines.boundary, 'components') = 'components'
            then numbers.summed_energy_wh
        else numbers.total_energy_wh
    end as total_energy_wh
from numbers
inner join {{ source('lake', 'mapped_rows') }} as lines
    on numbers.entry_id = lines.entry_id and numbers.row_number = lines.row_number
