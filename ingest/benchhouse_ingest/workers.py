"""Reads batches: in this process, on a pool of processes, or on a Dask cluster."""

import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor
from contextlib import closing
from typing import Any

import pyarrow as pa

from benchhouse_ingest.batches import PendingFile, read_batch
from benchhouse_ingest.errors import BenchhouseError
from benchhouse_ingest.outcome import Workers
from benchhouse_ingest.process import start_worker
from benchhouse_ingest.readers import joint_signature

Batch = dict[str, pa.RecordBatch]
Batches = Iterable[list[PendingFile]]
FILES_WORTH_A_POOL = 3000  # starting workers takes about as long as reading this many
_BYTES_WORTH_A_POOL = 32 * 2**20
_CONNECT_SECONDS = 10
_SECONDS_WITHOUT_WORKERS = 120


def read_batches(batches: Batches, ingest_number: int, workers: Workers, *, files: int, size: int) -> Iterator[Batch]:
    """Results come in the order of the batches, so the lake does not depend on who read what."""
    is_little = files < FILES_WORTH_A_POOL and size < _BYTES_WORTH_A_POOL
    if files and workers.scheduler:
        return _on_cluster(batches, ingest_number, workers.scheduler)
    if is_little or workers.jobs == 1:
        return (read_batch(batch, ingest_number) for batch in batches)
    return _on_pool(batches, ingest_number, workers.jobs)


def _in_order(futures: Iterable[Any], result: Callable[[Any], Batch], ahead: int) -> Iterator[Batch]:
    """Only a few batches are under way at once, which bounds memory."""
    running: deque[Any] = deque()
    for future in futures:
        running.append(future)
        if len(running) > ahead:
            yield result(running.popleft())
    while running:
        yield result(running.popleft())


def _pool(jobs: int | None) -> tuple[Any, int]:
    # Unlike multiprocessing, loky neither forks our threads nor runs the caller's script again.
    import loky

    jobs = jobs or loky.cpu_count()
    # Workers whose parent was killed end when they have been idle for a while.
    return loky.get_reusable_executor(jobs, timeout=10, initializer=start_worker), jobs


def warm_up(workers: Workers) -> None:
    """Have the pool start and load its readers now, while the files are still being listed."""
    if workers.jobs != 1 and not workers.scheduler:
        pool, jobs = _pool(workers.jobs)
        for _ in range(jobs):
            pool.submit(read_batch, [], 0)


def _on_pool(batches: Batches, ingest_number: int, wanted_jobs: int | None) -> Iterator[Batch]:
    pool, jobs = _pool(wanted_jobs)
    try:
        futures = (pool.submit(read_batch, batch, ingest_number) for batch in batches)
        yield from _in_order(futures, lambda future: future.result(), ahead=2 * jobs)
    except BrokenExecutor as error:
        raise BenchhouseError("a worker process died, perhaps for lack of memory. Nothing was changed") from error
    finally:
        pool.shutdown(kill_workers=True)


def _read_with_same_readers(batch: list[PendingFile], ingest_number: int, readers: str) -> Batch:
    if joint_signature() != readers:
        raise BenchhouseError("a Dask worker has another release of benchhouse. Install the same one everywhere")
    return read_batch(batch, ingest_number)


def _on_cluster(batches: Batches, ingest_number: int, address: str) -> Iterator[Batch]:
    """Dask reads the batches of a worker that dies again, elsewhere."""
    try:
        import distributed
    except ImportError as error:
        raise BenchhouseError("--scheduler needs Dask: install benchhouse with its extra, benchhouse[dask]") from error
    try:
        client = distributed.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise BenchhouseError(f"no Dask scheduler answers at {address}: {error}") from error

    def result(future: Any) -> Batch:
        last_worker_seen = time.monotonic()
        while time.monotonic() - last_worker_seen < _SECONDS_WITHOUT_WORKERS:
            try:
                batch: Batch = future.result(timeout=5)
                return batch
            except TimeoutError:
                if client.nthreads():
                    last_worker_seen = time.monotonic()
        raise BenchhouseError(f"the Dask cluster at {address} has no workers. Nothing was changed")

    with closing(client):
        try:
            readers = joint_signature()
            futures = (
                client.submit(_read_with_same_readers, _Opaque(batch), ingest_number, readers, pure=False)
                for batch in batches
            )
            yield from _in_order(futures, result, ahead=max(4, 2 * sum(client.nthreads().values())))
        except BenchhouseError:
            raise
        except Exception as error:  # whatever Dask reports: a lost scheduler, a worker without benchhouse, ...
            raise BenchhouseError(f"the Dask cluster failed ({error!r}). Nothing was changed") from error


class _Opaque(list[PendingFile]):
    """Dask would otherwise search every file of a batch for tasks."""
