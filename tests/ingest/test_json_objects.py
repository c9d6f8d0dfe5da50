import json
import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchhouse_ingest.errors import ReadError
from benchhouse_ingest.files.raw_file import RawFile
from benchhouse_ingest.parsing.json_text import json_objects

RECORDS = [{"n": n, "inner": {"text": 'a } { "b": 1'}, "list": [{"x": 1.5}, True]} for n in (1, 2, 3)]
LINES = [json.dumps(record) + "\n" for record in RECORDS]


def read(folder, text):
    path = folder / "results.json"
    path.write_bytes(text.encode())
    file = RawFile(str(folder), path.name, str(path), path.stat().st_size)
    return list(json_objects(file)), file.notes


@pytest.mark.parametrize(
    "text",
    [
        "".join(LINES),
        "\ufeff" + "\r\n".join(LINES),
        "".join(json.dumps(record, indent=2) for record in RECORDS),
        json.dumps(RECORDS[:2], indent=2) + json.dumps(RECORDS[2:]),
        json.dumps(RECORDS, indent=2).removesuffix("]"),
        "[INFO] using {'a': 1} {}\n" + "loading 50% {model}\n".join(line.strip() for line in LINES) + "done",
    ],
)
def test_every_layout_gives_the_same_objects(tmp_path, text):
    found, notes = read(tmp_path, text)
    assert [record for _, record in found] == RECORDS
    assert notes == []


def test_lines_are_counted_and_nan_is_read(tmp_path):
    (first, second), _ = read(tmp_path, 'log\n{"a":\n NaN}\n\n{"a": Infinity}')
    assert (first[0], second) == (2, (5, {"a": math.inf}))
    assert math.isnan(first[1]["a"])


@given(st.integers(1, len(LINES[2]) - 2))
def test_a_cut_last_object_is_reported_and_none_of_its_parts_is_a_record(tmp_path_factory, length):
    found, notes = read(tmp_path_factory.mktemp("cut"), "".join(LINES[:2]) + LINES[2][:length])
    assert [record for _, record in found] == RECORDS[:2]
    assert notes == ["the JSON on line 3 was cut off mid-write and is left out"]


@given(st.integers(6, len(LINES[1]) - 2))
def test_an_object_appended_to_a_cut_one_is_kept(tmp_path_factory, length):
    found, notes = read(tmp_path_factory.mktemp("cut"), LINES[0] + LINES[1][:length] + LINES[2])
    assert [record for _, record in found] == [RECORDS[0], RECORDS[2]]
    assert len(notes) == 1


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('\n{"a": 1, "b": {"c": 2}, "d', "line 2: the JSON was cut off mid-write"),
        ('{"a": 1,\n "b": oops}', r"line 2: the JSON is not valid \(Expecting value\)"),
        (LINES[0] + '{"a": oops}\n' * 500, "line 2: the JSON is not valid"),
    ],
)
def test_a_file_of_broken_objects_is_an_error(tmp_path, text, message):
    with pytest.raises(ReadError, match=message):
        read(tmp_path, text)
