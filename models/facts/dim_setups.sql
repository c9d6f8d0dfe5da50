select * from {{ ref('int_setups') }}
order by series_id
