"""Alpa: the profiles from which it plans a pipeline, and the results of its benchmark scripts."""

from benchhouse_ingest.readers.alpa import benchmark, profile

READERS = [profile.READER, benchmark.READER]
