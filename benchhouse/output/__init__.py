"""Writes rows as a table, CSV, JSON, Markdown or Parquet. Nothing slow is imported, as `query` must start fast."""

from benchhouse.output.files import replacing, text_output
from benchhouse.output.formats import OutputFormat, chosen_format, write_relation, write_rows
from benchhouse.output.markdown import markdown_cell, write_markdown
from benchhouse.output.table import print_groups, print_table, write_table
from benchhouse.output.values import Rows, for_people

__all__ = [
    "OutputFormat",
    "Rows",
    "chosen_format",
    "for_people",
    "markdown_cell",
    "print_groups",
    "print_table",
    "replacing",
    "text_output",
    "write_markdown",
    "write_relation",
    "write_rows",
    "write_table",
]
