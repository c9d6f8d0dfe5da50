"""Reads batches: in this process, on a pool of processes, or on a Dask cluster."""

import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future
from contextlib import closing
from typing import Any

import msgspec
import pyarrow as pa

from benchhouse_ingest.errors import BenchhouseError
from benchhouse_ingest.outcome import Workers
from benchhouse_ingest.readers import joint_signature
from benchhouse_ingest.reading.batches import PendingFile, read_batch
from benchhouse_ingest.reading.pool import FILES_WORTH_A_POOL, process_pool

Batch = dict[str, pa.RecordBatch]
Batches = Iterable[list[PendingFile]]
_BYTES_WORTH_A_POOL = 32 * 2**20
_BATCHES_PER_WORKER = 3
_CONNECT_SECONDS = 10
_SECONDS_WITHOUT_WORKERS = 120


def read_batches(batches: Batches, ingest_number: int, workers: Workers, *, files: int, size: int) -> Iterator[Batch]:
    """Results come in the order of the batches, so the lake does not depend on who read what."""
    is_little = files < FILES_WORTH_A_POOL and size < _BYTES_WORTH_A_POOL
    if files and workers.scheduler:
        return _on_cluster(batches, ingest_number, workers.scheduler)
    pool, size = (None, 0) if is_little or workers.jobs == 1 else process_pool(workers.jobs)
    if pool is None:
        return (read_batch(batch, ingest_number) for batch in batches)
    return _on_pool(batches, ingest_number, pool, size)


def _in_order(futures: Iterable[Any], result: Callable[[Any], Batch], ahead: int) -> Iterator[Batch]:
    """Only a few batches are under way at once, which bounds memory."""
    running: deque[Any] = deque()
    for future in futures:
        running.append(future)
        while len(running) > ahead or (running and running[0].done()):
            yield result(running.popleft())
    while running:
        yield result(running.popleft())


def _on_pool(batches: Batches, ingest_number: int, pool: Any, size: int) -> Iterator[Batch]:
    def futures() -> Iterator[Future[Batch]]:
        """While the workers have enough to do, this process reads too."""
        busy: list[Future[Batch]] = []
        for batch in batches:
            busy = [future for future in busy if not future.done()]
            if len(busy) < _BATCHES_PER_WORKER * size:
                future = pool.submit(_read_packed, msgspec.msgpack.encode(batch), ingest_number, joint_signature())
                busy.append(future)
            else:
                future = Future()
                future.set_result(read_batch(batch, ingest_number))
            yield future

    try:
        yield from _in_order(futures(), lambda future: future.result(), ahead=_BATCHES_PER_WORKER * size + 8)
    except BrokenExecutor as error:
        raise BenchhouseError("a worker process died, perhaps for lack of memory. Nothing was changed") from error
    finally:
        pool.shutdown(kill_workers=True)


def _read_packed(batch: bytes, ingest_number: int, readers: str) -> Batch:
    """As bytes, a batch travels faster than pickled, and Dask does not search its files for tasks."""
    if joint_signature() != readers:
        raise BenchhouseError("a Dask worker has another release of benchhouse. Install the same one everywhere")
    return read_batch(msgspec.msgpack.decode(batch, type=list[PendingFile]), ingest_number)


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
                client.submit(_read_packed, msgspec.msgpack.encode(batch), ingest_number, readers, pure=False)
                for batch in batches
            )
            yield from _in_order(futures, result, ahead=max(4, 2 * sum(client.nthreads().values())))
        except BenchhouseError:
            raise
        except Exception as error:  # whatever Dask reports: a lost scheduler, a worker without benchhouse, ...
            raise BenchhouseError(f"the Dask cluster failed ({error!r}). Nothing was changed") from error
