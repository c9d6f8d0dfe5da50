import pytest

from support import write
from support.one_file import Read

READS = "Sequential 64-bit reads\n256, 2048.0\n512, 1500.5\n"
SWEEP = f"13th Gen Core, 8 cores GNU/Linux \n{READS}Random 64-bit writes\n512, 1024.0\n256, 0.0\n"
POINTS = [
    ("Sequential 64-bit reads", 256, 2048),
    ("Sequential 64-bit reads", 512, 1500.5),
    ("Random 64-bit writes", 512, 1024),
    ("Random 64-bit writes", 256, 0),
]


def points(found):
    return [(point.test, point.size_bytes, point.mib_per_s) for point in found.of("bandwidth_points")]


def test_the_tools_mb_is_mib_and_its_zero_is_missing(tables, tmp_path):
    tables.build(write(tmp_path, {"output.csv": SWEEP}))
    assert tables.column("select bytes_per_s from fct_bandwidth where test like 'Random%'") == [None, 2**30]
    assert tables.value("select hardware from dim_runs") == "13th Gen Core, 8 cores"


@pytest.mark.parametrize(
    "text",
    [
        SWEEP,
        "\ufeff" + SWEEP.replace("\n", "\r\n\r\n"),
        SWEEP.replace(", ", ";").replace(".", ","),
        SWEEP.replace("512, 1500", "[warn] clock: unstable\n512, 1500"),
        SWEEP.partition("\n")[2],
        SWEEP.replace("reads\n", "reads\nmy notes\n").replace("\n256, 0", "\nstill running\n256, 0"),
    ],
    ids=["clean", "windows", "semicolons", "log line", "no title", "stray words"],
)
def test_as_people_save_it(tmp_path, text):
    assert points(Read(tmp_path, "output.csv", text)) == POINTS


def test_a_file_that_was_appended_to_holds_two_runs(tmp_path):
    assert len(set(Read(tmp_path, "output.csv", SWEEP + SWEEP.replace("2048", "2000")).ids)) == 2


def test_a_test_of_an_unknown_kind_keeps_its_own_rows(tmp_path):
    assert points(Read(tmp_path, "output.csv", f"{READS}Library copy\n256, 7.0\n"))[2:] == [("Library copy", 256, 7)]


def test_a_cut_last_line_is_reported(tmp_path):
    found = Read(tmp_path, "output.csv", SWEEP + "1024, 99")
    assert (points(found), found.notes) == (POINTS, ["line 8 was cut off mid-write and is left out"])


@pytest.mark.parametrize(
    ("row", "message"), [("512, 3.0", "the size 512 twice"), ("1024, fast", "should be a number"), ("1, 2, 3", "a row")]
)
def test_a_broken_row_is_rejected_with_its_line(tmp_path, row, message):
    rejection = Read(tmp_path, "output.csv", f"{READS}{row}\n").rejection
    assert rejection.startswith("line 4: ")
    assert message in rejection
