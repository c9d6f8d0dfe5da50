"""Reads batches, on several processes when there is enough to share."""

import functools
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future

import pyarrow as pa

from benchhouse_ingest.batches import PendingFile, read_batch
from benchhouse_ingest.errors import BenchhouseError

Batch = dict[str, pa.RecordBatch]
_FILES_WORTH_A_POOL = 3000  # starting workers takes about as long as reading this many


def read_batches(batches: Iterable[list[PendingFile]], ingest_number: int, file_count: int) -> Iterator[Batch]:
    """Results come in the order of the batches, so the lake does not depend on who read what."""
    if file_count < _FILES_WORTH_A_POOL:
        yield from map(functools.partial(read_batch, ingest_number=ingest_number), batches)
        return
    # Unlike multiprocessing, loky neither forks our threads nor runs the caller's script again.
    import loky

    jobs = loky.cpu_count()
    pool = loky.ProcessPoolExecutor(jobs, timeout=10)
    try:
        yield from _in_order(pool, batches, ingest_number, ahead=2 * jobs)
    except BrokenExecutor as error:
        raise BenchhouseError("a worker process died, perhaps for lack of memory. Nothing was changed") from error
    finally:
        pool.shutdown(kill_workers=True)


def _in_order(pool: Executor, batches: Iterable[list[PendingFile]], ingest_number: int, ahead: int) -> Iterator[Batch]:
    running: deque[Future[Batch]] = deque()
    for batch in batches:
        running.append(pool.submit(read_batch, batch, ingest_number))
        if len(running) > ahead:
            yield running.popleft().result()
    while running:
        yield running.popleft().result()
