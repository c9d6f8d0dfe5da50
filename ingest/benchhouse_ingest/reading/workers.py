"""Reads batches: in this process, on a pool of processes, or on a Dask cluster."""

import functools
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Future
from contextlib import closing, suppress
from typing import Any, NamedTuple

import msgspec
import pyarrow as pa

from benchhouse_ingest.errors import BenchhouseError
from benchhouse_ingest.outcome import Workers
from benchhouse_ingest.readers import joint_signature
from benchhouse_ingest.reading.batches import BATCH_FILES, PendingFile, in_batches, listed_bundles
from benchhouse_ingest.reading.process import start_worker
from benchhouse_ingest.reading.rows import read_batch
from benchhouse_ingest.sources.listing import SourceListing

Batch = dict[str, pa.RecordBatch]
Batches = Iterable[list[PendingFile]]
_FILES_WORTH_A_POOL = 3000  # starting workers takes about as long as reading this many
_BYTES_WORTH_A_POOL = 32 * 2**20
_BATCHES_PER_WORKER = 3
_EARLY_BATCHES = 24
_CONNECT_SECONDS = 10
_SECONDS_WITHOUT_WORKERS = 120


def read_batches(batches: Batches, ingest_number: int, workers: Workers, *, files: int, size: int) -> Iterator[Batch]:
    """Results come in the order of the batches, so the lake does not depend on who read what."""
    if files and workers.scheduler:
        return _on_cluster(batches, ingest_number, workers.scheduler)
    if (files < _FILES_WORTH_A_POOL and size < _BYTES_WORTH_A_POOL) or not (pool := _Pool.of(workers, ingest_number)):
        return (read_batch(batch, ingest_number) for batch in batches)
    return pool.read(batches)


class HeadStart:
    """An empty lake will most likely read all that is listed, so the workers begin while the listing goes on."""

    def __init__(self, listing: SourceListing, ingest_number: int, workers: Workers) -> None:
        self.listed = 0
        self._batches = in_batches(listed_bundles(listing))
        self._start_pool = functools.cache(lambda: None if workers.scheduler else _Pool.of(workers, ingest_number))
        self._begun: list[Future[Batch]] = []
        self._begun_files = 0

    def advance(self, listed: int) -> None:
        self.listed = listed
        pool = self._start_pool() if listed >= _FILES_WORTH_A_POOL else None
        # Listing takes about a third as long as reading. A batch is never cut short by the end of the listing so far.
        while pool and len(self._begun) < _EARLY_BATCHES and self._begun_files + BATCH_FILES < listed // 3:
            batch = next(self._batches)
            with suppress(BrokenExecutor):  # `read` meets it again, and reports it
                self._begun.append(pool.submit(batch))
            self._begun_files += len(batch)

    def finish(self, *, reads_all: bool) -> Iterator[Batch] | None:
        """All the batches. None if none was begun, or if files turn out to be mapped or listed twice."""
        if not (self._begun and (pool := self._start_pool())):
            return None
        if reads_all:
            return pool.read(self._batches, self._begun)
        pool.stop()
        return None


class _Pool(NamedTuple):
    """The processes that read beside this one."""

    executor: Any
    size: int
    ingest_number: int

    @classmethod
    def of(cls, workers: Workers, ingest_number: int) -> "_Pool | None":
        # Unlike multiprocessing, loky neither forks our threads nor runs the caller's script again.
        import loky

        if not (size := (workers.jobs or loky.cpu_count()) - 1):
            return None
        # Workers whose parent was killed end when they have been idle for a while.
        return cls(loky.get_reusable_executor(size, timeout=10, initializer=start_worker), size, ingest_number)

    def submit(self, batch: list[PendingFile]) -> Future[Batch]:
        packed = msgspec.msgpack.encode(batch)
        future: Future[Batch] = self.executor.submit(_read_packed, packed, self.ingest_number, joint_signature())
        return future

    def read(self, batches: Batches, begun: Sequence[Future[Batch]] = ()) -> Iterator[Batch]:
        ahead = _BATCHES_PER_WORKER * self.size + 8 + len(begun)
        try:
            yield from _in_order(self._futures(batches, begun), lambda future: future.result(), ahead)
        except BrokenExecutor as error:
            raise BenchhouseError("a worker process died, perhaps for lack of memory. Nothing was changed") from error
        finally:
            self.stop()

    def _futures(self, batches: Batches, begun: Sequence[Future[Batch]]) -> Iterator[Future[Batch]]:
        """While the workers have enough to do, this process reads too."""
        yield from begun
        busy = list(begun)
        for batch in batches:
            busy = [future for future in busy if not future.done()]
            if len(busy) < _BATCHES_PER_WORKER * self.size:
                future = self.submit(batch)
                busy.append(future)
            else:
                future = Future()
                future.set_result(read_batch(batch, self.ingest_number))
            yield future

    def stop(self) -> None:
        self.executor.shutdown(kill_workers=True)


def _in_order(futures: Iterable[Any], result: Callable[[Any], Batch], ahead: int) -> Iterator[Batch]:
    """Only a few batches are under way at once, which bounds memory."""
    running: deque[Any] = deque()
    for future in futures:
        running.append(future)
        while len(running) > ahead or (running and running[0].done()):
            yield result(running.popleft())
    while running:
        yield result(running.popleft())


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
