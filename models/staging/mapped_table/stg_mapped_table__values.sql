-- Each mapped number in our units: Wh, seconds and bytes.
{{ config(meta={'by_run': true}) }}
select
    entry_id,
    row_number,
    quantity,
    predictor,
    unit like '%B' as is_memory,
    case
        when unit is null then value
        when unit like '%J' then {{ joules_to_wh('value') }} * 1e3 ^ (list_position(['mJ', 'J', 'kJ', 'MJ'], unit) - 2)
        when unit like '%Wh' then value * 1e3 ^ (list_position(['mWh', 'Wh', 'kWh'], unit) - 2)
        when unit like '%iB' then value * 1024 ^ list_position(['KiB', 'MiB', 'GiB'], unit)
        when unit like '%B' then value * 1000 ^ (list_position(['B', 'kB', 'MB', 'GB'], unit) - 1)
        when unit = 'min' then value * 60
        when unit = 'h' then value * 3600
        else {{ to_seconds('value', 'unit') }}
    end as value
from {{ source('lake', 'mapped_values') }}
