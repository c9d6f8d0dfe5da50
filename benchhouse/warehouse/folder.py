"""The folder that holds the lake and the database."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple, Self

from benchhouse_ingest.errors import BenchhouseError, UsageError
from benchhouse_ingest.parsing.arguments import given_path
from benchhouse_ingest.sources.walk import WORK_FOLDER, storable

WAREHOUSE_VARIABLE = "BENCHHOUSE_WAREHOUSE"


def log_of(database: Path) -> Path:
    return database.with_name(database.name + ".wal")


class Warehouse(NamedTuple):
    folder: Path

    @classmethod
    def at(cls, given: str | os.PathLike[str] | None = None) -> Self:
        folder = os.path.realpath(given_path(given or os.environ.get(WAREHOUSE_VARIABLE) or "warehouse"))
        if storable(folder) != folder:
            raise UsageError(f"DuckDB cannot write below a folder whose name is not UTF-8, such as {storable(folder)}")
        if "?" in folder:
            raise UsageError(f"DuckDB cannot write below a folder with '?' in its name, such as {folder}")
        if os.path.lexists(folder) and not os.path.isdir(folder):
            raise UsageError(f"a warehouse is a folder, and {folder} is not")
        return cls(Path(folder))

    @property
    def lake(self) -> Path:
        return self.folder / "lake"

    @property
    def database(self) -> Path:
        return self.folder / "benchhouse.duckdb"

    @property
    def work(self) -> Path:
        """Holds nothing that cannot be made again."""
        return self.folder / WORK_FOLDER

    def require_lake(self) -> None:
        if not self.lake.is_dir():
            raise BenchhouseError(
                f"there is no warehouse in {self.folder}. Make one with `benchhouse build FOLDER`, "
                "or name another with --warehouse"
            )

    @contextmanager
    def locked(self, on_wait: Callable[[str], None] = lambda _: None) -> Iterator[None]:
        """Only one process changes a warehouse at a time. The system frees the lock of one that is killed."""
        import filelock

        self.work.mkdir(parents=True, exist_ok=True)
        lock, holder = filelock.FileLock(self.work / "lock"), self.work / "lock-holder"
        try:
            lock.acquire(blocking=False)
        except filelock.Timeout:
            process = f"process {holder.read_text()}" if holder.exists() else "another process"
            on_wait(f"Waiting for {process}, which is changing {self.folder}")
            lock.acquire()
        try:
            holder.write_text(str(os.getpid()))
            yield
        finally:
            lock.release()
