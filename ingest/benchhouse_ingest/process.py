"""Settings for processes that are ours alone: the command line and its workers, never a user's Python."""

import gc
import signal
import sys


class _NoPandas:
    def find_spec(self, name: str, *_: object) -> None:
        if name == "pandas":
            raise ModuleNotFoundError("benchhouse does not use pandas", name=name)


def avoid_pandas() -> None:
    """Arrow imports pandas wherever it is installed, which takes half a second and is of no use to us."""
    sys.meta_path.insert(0, _NoPandas())


def collect_rarely() -> None:
    """Parsed files are many small objects with no cycles, and searching them for cycles takes a tenth of the time."""
    gc.set_threshold(100_000)


def start_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    avoid_pandas()
    collect_rarely()
