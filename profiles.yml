benchhouse:
  target: warehouse
  outputs:
    warehouse:
      type: duckdb
      # `benchhouse build` points BENCHHOUSE_DATABASE at a copy. Plain dbt works in place.
      path: "{{ env_var('BENCHHOUSE_DATABASE', env_var('BENCHHOUSE_WAREHOUSE', 'warehouse') ~ '/benchhouse.duckdb') }}"
      threads: 2
      config_options:
        storage_compatibility_version: v1.4.0  # newer files lock DuckDB 1.x clients out
        default_block_size: 32768  # most tables are small, and each takes whole blocks
        memory_limit: "{{ env_var('BENCHHOUSE_MEMORY_LIMIT', '2500MB') }}"  # beyond it, DuckDB works on disk
        autoinstall_known_extensions: false
      plugins:
        - module: benchhouse.dbt_plugin
