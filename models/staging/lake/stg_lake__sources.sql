-- One row per folder that was given, or that holds a file that was given.
select
    if(is_file, {{ parent_folder('location') }}, rtrim(location, '/')) as folder,
    bool_and(is_file) as holds_given_files,
    max(revision) as revision
from {{ source('lake', 'sources') }}
group by folder
