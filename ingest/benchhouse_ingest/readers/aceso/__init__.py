"""Aceso: what its cost model predicted for a pipeline, and what was measured."""

from benchhouse_ingest.readers.aceso import measured, plans, predicted, summary

READERS = [measured.READER, predicted.READER, plans.READER, summary.READER]
