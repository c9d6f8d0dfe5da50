"""llama.cpp: its two benchmarks, and the logs of --logdir."""

from benchhouse_ingest.readers.llama_cpp import bench, log

READERS = [*bench.READERS, *log.READERS]
