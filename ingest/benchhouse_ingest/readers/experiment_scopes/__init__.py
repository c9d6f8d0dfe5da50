"""The indexes of experiment scopes, and the timings that lie under them."""

from benchhouse_ingest.readers.experiment_scopes import index, timings

READERS = [*index.READERS, *timings.READERS]
