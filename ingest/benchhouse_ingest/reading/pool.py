"""The processes that read beside this one. They start before Arrow and DuckDB load here, so this imports neither."""

from typing import Any

from benchhouse_ingest.outcome import Workers
from benchhouse_ingest.reading.process import start_worker

FILES_WORTH_A_POOL = 3000  # starting workers takes about as long as reading this many


def process_pool(jobs: int | None) -> tuple[Any, int]:
    """The pool and its size. This process is one of the jobs, so a single job has no pool."""
    # Unlike multiprocessing, loky neither forks our threads nor runs the caller's script again.
    import loky

    size = (jobs or loky.cpu_count()) - 1
    # Workers whose parent was killed end when they have been idle for a while.
    return loky.get_reusable_executor(size, timeout=10, initializer=start_worker) if size else None, size


def warm_up(workers: Workers) -> None:
    """Have the pool start and load its readers now, while the files are still being listed."""
    if workers.jobs != 1 and not workers.scheduler:
        pool, size = process_pool(workers.jobs)
        for _ in range(size):
            pool.submit(_load_readers)


def _load_readers() -> None:
    from benchhouse_ingest.reading.batches import read_batch

    read_batch([], 0)
