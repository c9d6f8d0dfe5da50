"""Puts the chapters into one HTML page that needs nothing else."""

import base64
import hashlib
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import jinja2

from benchhouse.output.wording import count_of
from benchhouse.report.drawing import svg_for_page
from benchhouse.report.layout import Chapter, Columns, Row
from benchhouse.report.text import shown

_ASSETS = Path(__file__).with_name("assets")


class _Column(NamedTuple):
    name: str
    heading: str
    is_number: bool


def _used_columns(rows: Sequence[Row], columns: Columns) -> list[_Column]:
    samples = {name: next((row[name] for row in rows if row[name] is not None), None) for name in columns}
    return [
        _Column(name, columns[name], not isinstance(sample, str | bool))
        for name, sample in samples.items()
        if sample is not None
    ]


def render_page(overview: Row, chapters: Sequence[Chapter], caution: str, note: str) -> str:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_ASSETS),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    script = (_ASSETS / "page.js").read_text(encoding="utf-8")
    return environment.get_template("page.html").render(
        overview=overview,
        chapters=chapters,
        caution=caution,
        note=note,
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        svg=svg_for_page,
        used_columns=_used_columns,
        shown=shown,
        count_of=count_of,
    )
