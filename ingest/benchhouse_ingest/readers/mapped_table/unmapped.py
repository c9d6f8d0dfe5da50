"""Rows that agree in all that is mapped are repeats, unless a column that is not mapped tells them apart."""

import re
from collections.abc import Collection

from benchhouse_ingest.files.raw_file import RawFile
from benchhouse_ingest.parsing.stated_settings import Setting, stated_settings
from benchhouse_ingest.readers.mapped_table.cells import other_columns, read_cells

_FRACTION = re.compile(r"[-+]?\d*[.,]\d*[1-9]\d*(?:e[-+]?\d+)?", re.I)


def telling_cells(file: RawFile, wanted: list[str], alike: Collection[list[int]]) -> dict[int, dict[str, Setting]]:
    """By line, the cells of the columns that differ among the lines of any list in `alike`.

    A column with a fraction in it is taken for a figure.
    """
    notes = list(file.notes)
    others = other_columns(file, wanted)
    rows = dict(read_cells(file, [*wanted, *others]).rows) if others else {}
    file.notes[:] = notes  # the first reading said all that
    telling = [
        column
        for column in others
        if any(len({rows[line][column] for line in lines}) > 1 for lines in alike)
        and not any(_FRACTION.fullmatch(row[column]) for row in rows.values())
    ]
    return {line: stated_settings({column: row[column] for column in telling}) for line, row in rows.items() if telling}
