-- Where it times stages, the time of each is that of a whole iteration.
{{ config(materialized='ephemeral') }}
select
    'aceso_' || kind as format,
    'aceso' as tool,
    kind in ('measured', 'predicted') as times_whole_iterations
from unnest(['measured', 'predicted', 'summary', 'operators', 'collective', 'p2p']) as kinds (kind)
