name: benchhouse
profile: benchhouse
require-dbt-version: ">=1.11.0"

model-paths: [models]
macro-paths: [macros]
seed-paths: [seeds]
test-paths: [data_tests]  # tests/ belongs to pytest

flags:
  send_anonymous_usage_stats: false
  require_ref_searches_node_package_before_root: true  # a user's model may have the name of a working table of ours

models:
  benchhouse:
    +materialized: table
    +persist_docs: {relation: true, columns: true}
    staging: &working_tables
      +schema: internal
      +persist_docs: {relation: false, columns: false}
    intermediate: *working_tables
    exports: *working_tables

seeds:
  benchhouse:
    +schema: internal
    settings:
      +column_types: {format: varchar, setting: varchar, role: varchar, default_value: varchar, stands_for: varchar}
    catalogue:
      +column_types: {family: varchar, versions: varchar, named_without_size: varchar, architectures: varchar}
