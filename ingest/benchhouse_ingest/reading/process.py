"""Settings for processes that are ours alone: the command line and its workers, never a user's Python."""

import gc
import signal
import sys


class _NoDataFrames:
    def find_spec(self, name: str, *_: object) -> None:
        if name in ("pandas", "numpy"):
            raise ModuleNotFoundError(f"benchhouse does not use {name}", name=name)


def avoid_data_frames() -> None:
    """Arrow imports pandas and NumPy wherever they are installed, which takes over half a second for nothing."""
    sys.meta_path.insert(0, _NoDataFrames())


def collect_rarely() -> None:
    """Parsed files are many small objects with no cycles, and searching them for cycles takes a tenth of the time."""
    gc.set_threshold(100_000)


def start_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    avoid_data_frames()
    collect_rarely()
