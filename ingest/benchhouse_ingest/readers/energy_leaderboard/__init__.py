"""The tables of AI Energy Score's leaderboard: a file per task, and a row per model."""

import re
from collections import Counter
from collections.abc import Iterator

from benchhouse_ingest.errors import ReadError
from benchhouse_ingest.files.raw_file import RawFile
from benchhouse_ingest.parsing.tables import Table, has_columns
from benchhouse_ingest.reader import Int, Reader, Record, Row, Run, each_file, settings_json

_REQUIRED = ("model", "total_gpu_energy", "energy_score")
_TASK = re.compile(
    r"(?<![a-z])(?:asr|image_(?:captioning|classification|generation)|object_detection|question_answering|reasoning"
    r"|sentence_similarity|summarization|text_(?:classification|generation))(?![a-z])"
)


class LeaderboardRow(Row):
    dataset = "energy_leaderboard"
    model_class: str | None
    gpu_kwh_per_1000_queries: float | None
    published_stars: Int | None


def _read(file: RawFile) -> Iterator[Record]:
    table = Table(file, *_REQUIRED)
    named = _TASK.search(re.sub(r"[-\s]", "_", file.name.lower()))
    task = named[0] if named else None
    if not table.rows:
        file.notes.append("it has a header, but no model")
    listed: Counter[str] = Counter()
    for row in table.rows:
        model, model_class = row.text("model"), (row.text("class") or "").upper() or None
        if model is None:
            raise ReadError("the row names no model", row.line)
        energy = row.number("total_gpu_energy")
        listed[model] += 1  # two published results of one model are no repeats
        settings = settings_json({"listing": listed[model] if listed[model] > 1 else None})
        # The leaderboard takes results from this GPU only, so its tables do not name it.
        run = Run(task=task, model=model, hardware="H100", settings=settings)
        measured = LeaderboardRow(model_class, energy, row.integer("energy_score"))
        yield Record((task, model, model_class, energy), [run, measured], file)


READERS = [
    Reader(
        format="energy_score_leaderboard",
        description="AI Energy Score's leaderboard tables",
        version=2,
        rows=(LeaderboardRow,),
        recognises=lambda file: has_columns(file, *_REQUIRED),
        read=each_file(_read),
    )
]
