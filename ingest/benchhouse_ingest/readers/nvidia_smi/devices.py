"""Which GPU each row of a log belongs to. Read as one series, two GPUs would give half their energy."""

from collections import Counter
from datetime import datetime
from itertools import pairwise
from statistics import fmean, median

from benchhouse_ingest.errors import ReadError
from benchhouse_ingest.parsing.tables import TableRow

_INDEXES = ("index", "gpu", "gpu_index", "gpu_id")
_IDS = ("uuid", "gpu_uuid", "pci.bus_id", "gpu_bus_id", "serial", "gpu_serial")
_MOST_GPUS = 32
_ROWS_JUDGED = 5000
_BURST_GAPS_MS = (1, 2, 4, 8, 16, 32, 64, 128, 256, 512)  # a poll asks the GPUs one after the other
_FAST_POLLING_MS = 50


def device_numbers(rows: list[TableRow], times: list[datetime], watts: list[float | None]) -> tuple[list[int], str]:
    """The number of each row's GPU, and what told it."""
    columns = {name: [row.text(name) for row in rows] for name in (*_INDEXES, *_IDS) if rows[0].table.has(name)}
    columns = {name: cells for name, cells in columns.items() if all(cell and cell[0] != "[" for cell in cells)}
    if not columns:
        return _by_order(times, watts), "order"
    # A script that asks each GPU in turn can write an index that is always 0 beside its own counter.
    name = max(columns, key=lambda name: len(set(columns[name])))
    distinct = list(dict.fromkeys(columns[name]))
    if len(distinct) > _MOST_GPUS or (name in _INDEXES and len(distinct) == len(rows) > 1 and _spans_polls(times)):
        return _by_order(times, watts), "order"  # a row counter, as pandas adds
    if name in _INDEXES and all(cell and cell.replace(".", "", 1).isdigit() for cell in distinct):
        return [row.integer(name) or 0 for row in rows], "index"
    return [distinct.index(cell) for cell in columns[name]], "id"


def _spans_polls(times: list[datetime]) -> bool:
    return (times[-1] - times[0]).total_seconds() > 1


def _by_order(times: list[datetime], watts: list[float | None]) -> list[int]:
    """Each poll writes a burst of rows, with the GPUs always in the same order."""
    gaps_ms = [abs((later - earlier).total_seconds()) * 1000 for earlier, later in pairwise(times)]
    for limit in _BURST_GAPS_MS:
        if count := _gpus_per_poll(gaps_ms[:_ROWS_JUDGED], limit):
            devices: list[int] = []
            for size in _burst_sizes(gaps_ms, limit):
                # A whole burst starts at GPU 0 even after a row was lost. A slow poll splits into smaller ones.
                first = 0 if size % count == 0 or not devices else devices[-1] + 1
                devices += [(first + position) % count for position in range(size)]
            return devices
    if gaps_ms and median(gaps_ms) < _FAST_POLLING_MS and (count := _alternating_levels(watts[:_ROWS_JUDGED])):
        raise ReadError(
            f"its rows seem to alternate between {count} GPUs, but no column or pause tells them apart; "
            "add index to --query-gpu"
        )
    return [0] * len(times)


def _burst_sizes(gaps_ms: list[float], limit: float) -> list[int]:
    ends = [position for position, gap in enumerate(gaps_ms, 1) if gap > limit + 0.5]
    return [end - start for start, end in pairwise([0, *ends, len(gaps_ms) + 1])]


def _gpus_per_poll(gaps_ms: list[float], limit: float) -> int | None:
    """The usual size of a burst, if most rows are in such bursts and the pauses between them stand out."""
    sizes = _burst_sizes(gaps_ms, limit)
    count, bursts = max(Counter(sizes).items(), key=lambda pair: pair[0] * pair[1])
    if len(sizes) < 2 or not 1 < count <= _MOST_GPUS or count * bursts < 0.6 * sum(sizes):
        return None
    within = median(gap for gap in gaps_ms if gap <= limit + 0.5)
    between = median(gap for gap in gaps_ms if gap > limit + 0.5)
    is_repeated = bursts > 1 or (len(sizes) == 2 and within < _FAST_POLLING_MS)
    return count if is_repeated and between >= 3 * max(within, 1) else None


def _alternating_levels(watts: list[float | None]) -> int | None:
    """After how many rows the readings repeat, if they differ far more from one row to the next."""

    def change(lag: int) -> float:
        return fmean(abs((one or 0) - (other or 0)) for one, other in zip(watts, watts[lag:], strict=False))

    lags = range(2, min(16, len(watts) // 10) + 1)
    neighbours = change(1)
    return next((lag for lag in lags if change(lag) < neighbours / 4), None)
