select
    source,
    {{ relative_path('location', 'source') }} as path,
    format,
    status,
    message,
    size_bytes,
    is_present
from {{ ref('int_files') }}
order by source, path
