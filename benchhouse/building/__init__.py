"""What `build`, `ingest` and `forget` do to a warehouse."""
