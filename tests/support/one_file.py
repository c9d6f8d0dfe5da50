"""What the readers make of one file, without a warehouse."""

from benchhouse_ingest.reading.preview import preview
from support import write


class Read:
    def __init__(self, folder, name, content):
        (reading,) = (found for found in preview(str(write(folder, {name: content}) / name)))
        (file,) = reading.files
        self.format = reading.reader and reading.reader.format
        self.rejection, self.notes = file.rejection, file.notes
        self.ids = [checked.record_id for checked in reading.records]
        self.rows = [row for checked in reading.records for rows in checked.rows.values() for row in rows]

    def of(self, dataset):
        return [row for row in self.rows if row.dataset == dataset]
