"""Power logs of `nvidia-smi --query-gpu=timestamp,power.draw --format=csv -l`. A log is one run."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import UTC, datetime
from itertools import pairwise

from benchhouse_ingest.errors import ReadError
from benchhouse_ingest.files.raw_file import RawFile
from benchhouse_ingest.parsing.tables import TableRow
from benchhouse_ingest.reader import Int, Reader, Record, Row, Run, each_file, settings_json
from benchhouse_ingest.readers.nvidia_smi.devices import device_numbers
from benchhouse_ingest.readers.nvidia_smi.layout import open_log, recognises


class PowerTrace(Row):
    """The readings of one GPU, in the order of the file."""

    dataset = "power_traces"
    device: Int
    device_told_by: str  # index, id, or order for a log with neither
    has_header: bool
    sampled_at: list[datetime]
    power_w: list[float | None]


def _timed(rows: list[TableRow], file: RawFile) -> tuple[list[TableRow], list[datetime]]:
    """The rows that have a time, oldest first if the file was sorted the other way."""
    timed: list[TableRow] = []
    times: list[datetime] = []
    faults: list[ReadError] = []
    for row in rows:
        try:
            time = row.time("timestamp")
            if time is None:
                raise ReadError("the timestamp is empty", row.line)
        except ReadError as error:
            faults.append(error)
        else:
            timed.append(row)
            times.append(time)
    if len(faults) > len(times):
        raise faults[0]
    if faults:
        file.notes.append(f"{len(faults)} row(s) with no time were left out; {faults[0]}")
    if len({time.tzinfo is None for time in times}) > 1:
        raise ReadError("some timestamps have a time zone and others have none")
    if times and times[0] > times[-1] and all(earlier >= later for earlier, later in pairwise(times)):
        return timed[::-1], times[::-1]
    return timed, times


def _power(row: TableRow, column: str) -> float | None:
    # Whatever stands in brackets is the driver's reason for having no reading.
    return None if (row.text(column) or "").startswith("[") else row.number(column, unit="W")


def _read(file: RawFile) -> Iterator[Record]:
    log = open_log(file)
    rows, times = _timed(log.table.rows, file)
    if not (rows and log.power_columns):
        file.notes.append(
            "it has no readings yet" if log.power_columns else "it has no power.draw column, so no energy"
        )
        return
    is_utc = times[0].tzinfo is not None
    if is_utc:
        times = [time.astimezone(UTC).replace(tzinfo=None) for time in times]
    for column in log.power_columns:
        watts = [_power(row, column) for row in rows]
        if any(reading is not None for reading in watts):
            break
    devices, told_by = device_numbers(rows, times, watts)
    positions: dict[int, list[int]] = defaultdict(list)
    for position, device in enumerate(devices):
        positions[device].append(position)
    traces = [
        PowerTrace(device, told_by, log.has_header, [times[i] for i in own], [watts[i] for i in own])
        for device, own in sorted(positions.items())
    ]
    names = Counter(rows[own[0]].text("name") or rows[own[0]].text("gpu_name") for own in positions.values())
    run = Run(
        started_at=min(times),
        ended_at=max(times),
        is_utc=is_utc,
        hardware=" + ".join(name if count == 1 else f"{count}x {name}" for name, count in names.items() if name)
        or None,
        settings=settings_json({"power": column.partition(" ")[0]}),
    )
    # Only the first row is in the key, so a log that grows stays one run.
    stamp = times[0].isoformat()
    yield Record((stamp, devices[0], watts[0], rows[0].text("uuid")), [run, *traces], file, stamp=stamp)


READERS = [
    Reader(
        format="nvidia_smi",
        description="nvidia-smi power logs",
        version=1,
        rows=(PowerTrace,),
        recognises=recognises,
        read=each_file(_read),
    )
]
