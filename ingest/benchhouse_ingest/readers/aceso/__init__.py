"""Aceso: what its cost model predicted for a pipeline, and what was measured."""

from benchhouse_ingest.readers.aceso import measured, operators, plans, predicted, summary, transfers

READERS = [measured.READER, predicted.READER, plans.READER, summary.READER, operators.READER, *transfers.READERS]
