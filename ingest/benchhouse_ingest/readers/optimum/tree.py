"""What the path of a run's folder says."""

import functools
import re
from datetime import datetime
from typing import NamedTuple

from benchhouse_ingest.parsing.times import STAMP, stamp_time

# Hydra's sweeps put a job's number below the date.
_DATED_FOLDER = re.compile(rf"(?P<above>.*)/{STAMP}(?:/(?P<job>\d+))?")
# With these, the tree is known even where its top folder is no longer called `runs`.
_TASKS = frozenset(
    "asr automatic_speech_recognition image_captioning image_classification image_generation image_to_text "
    "object_detection question_answering sentence_similarity summarization text_classification "
    "text_generation text_to_image text2text_generation".split()
)


class Place(NamedTuple):
    started_at: datetime | None = None
    job: str | None = None
    parent: str | None = None
    task: str | None = None
    hardware: str | None = None
    model: str | None = None

    @property
    def stamp(self) -> str | None:
        """What the slower `%Y-%m-%d-%H-%M-%S` gives."""
        return self.started_at.isoformat("-", "seconds").replace(":", "-").lstrip("0") if self.started_at else None


@functools.lru_cache(maxsize=1)  # each file of a folder asks
def place_in_tree(folder: str) -> Place:
    """Reads `runs/<task>/<hardware>/<org>/<model>/<date>`, or the date alone."""
    match = _DATED_FOLDER.fullmatch(folder)
    started_at = stamp_time(match.groups()[1:-1]) if match else None
    if match is None or started_at is None:
        return Place()
    top, task, hardware, org, model = ([""] * 5 + match["above"].rsplit("/", 5))[-5:]
    if "runs" in (task, hardware, org, model):
        # A model with no organisation, such as gpt2, is one folder less deep.
        if task == "runs" and is_task(hardware):
            return Place(started_at, match["job"], model, hardware, org, model)
    elif top.lower() == "runs" or is_task(task):
        return Place(started_at, match["job"], model, task, hardware, f"{org}/{model}")
    return Place(started_at, match["job"], model)


def is_task(name: str) -> bool:
    return name.lower().replace("-", "_") in _TASKS
