-- The zones that labels name and DuckDB knows. It is slow to list them, so that happens only for a new name.
select name
from pg_timezone_names()
where name in (from {{ ref('int_labelled_zones') }})
