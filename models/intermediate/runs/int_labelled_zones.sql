-- Only a label gives a run its zone, though an alias may then replace the name.
{{ config(meta={'looks_up': ['int_names']}) }}
select distinct names.timezone
from {{ ref('int_names') }} as names
semi join {{ ref('int_labels') }} as labels on names.record_id = labels.record_id and labels.label_key = 'timezone'
