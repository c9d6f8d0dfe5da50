"""Raw benchmark files to Parquet. Internal: the public API is in `benchhouse`."""
