"""What a submission's folders say: <division>/<submitter>/results/<system>/<model>/<scenario>/performance/run_1."""

import re
from dataclasses import dataclass

_TREE = re.compile(
    r"(?:/(?P<division>closed|open|network)/(?P<submitter>[^/]+))?/(?P<branch>results|compliance|audit)"
    r"/(?P<system>[^/]+)/(?P<model>[^/]+)/(?P<scenario>offline|server|interactive|(?:single|multi)[ _-]?stream)"
    r"(?:/[^/]+){0,4}$",
    re.I,
)
_PURPOSE = re.compile(r"/(TEST\d\d(?:-[AB])?)(?:/[^/]+){0,2}$|/(ranging|accuracy)$")
_RUN = re.compile(r"/run_(\d{1,6})$")


@dataclass(frozen=True)
class Place:
    purpose: str | None  # of a run that checks something, and is no result
    run: int | None
    division: str | None = None
    submitter: str | None = None
    system: str | None = None
    model: str | None = None
    scenario: str | None = None  # in lower case

    def holds_copy_of(self, scenario: str) -> bool:
        """The rules let a submitter infer slower scenarios from a stream's run, by copying its logs."""
        return scenario.endswith("Stream") and self.scenario in {"offline", "multistream"} - {scenario.lower()}


def place_of(folder: str) -> Place:
    tree, check, run = _TREE.search(folder), _PURPOSE.search(folder), _RUN.search(folder)
    purpose = check[1] or check[2] if check else None
    number = int(run[1]) if run else None
    if tree is None:
        return Place(purpose, number)
    purpose = purpose or (None if tree["branch"].lower() == "results" else tree["branch"])
    scenario = re.sub(r"[ _-]", "", tree["scenario"].lower())
    return Place(purpose, number, tree["division"], tree["submitter"], tree["system"], tree["model"], scenario)
