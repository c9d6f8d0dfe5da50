import pytest

from share.readers_of_exports import contents, load_datasets
from share.stand_in_hub import Dropped, Refusal
from support import cli, write

NAME = "lab/results"
TWO_TABLES = ("--table", "dim_runs", "--table", "fct_energy")
ONE_TABLE = TWO_TABLES[:2]


@pytest.fixture
def publish(run, hub, built):
    return lambda *flags, **wanted: run("export", f"hf://datasets/{NAME}", "-w", built.folder, *flags, **wanted)


def test_a_new_repository_is_private_and_gets_the_export_in_one_commit(hub, built, run, tmp_path):
    done = cli("export", f"hf://datasets/{NAME}", "-w", built.folder, env={"HF_TOKEN": hub.write_token})
    repository = hub.repositories[NAME]
    run("export", tmp_path, "-w", built.folder)
    assert repository.private
    assert len(repository.commits) == 2  # the Hub makes the first
    assert {path: data for path, data in repository.files.items() if path != ".gitattributes"} == contents(tmp_path)
    assert "as a private dataset" in done.stderr
    assert repository.head in done.stdout
    stored = [*contents(hub.home).values(), *contents(built.folder).values(), *repository.files.values()]
    assert not any(hub.write_token.encode() in data for data in [*stored, (done.stdout + done.stderr).encode()])


def test_public_counts_for_a_new_repository_only(publish, hub):
    publish(*ONE_TABLE, "--public")
    assert not hub.repositories[NAME].private
    assert "is public" in publish(*TWO_TABLES).err
    hub.repositories[NAME].private = True
    assert "stays private" in publish(*ONE_TABLE, "--public").err


def test_only_what_an_export_wrote_is_changed(publish, hub):
    card = "---\nlicense: mit\n---\n# Our results\n"
    repository = hub.create(NAME, {"README.md": card, "data/mine.parquet": b"mine", "notes.txt": "notes"})
    publish(*TWO_TABLES)
    repository.commit({"README.md": repository.files["README.md"] + b"\nCite us.\n"})
    head = repository.head
    assert "Nothing changed" in publish(*TWO_TABLES).out
    assert repository.head == head

    assert "remove data/fct_energy.parquet" in publish(*ONE_TABLE).out
    assert {path for path in repository.files if path.startswith("data/")} == {
        "data/dim_runs.parquet",
        "data/mine.parquet",
    }
    card = repository.files["README.md"].decode()
    assert "fct_energy" not in card
    assert all(text in card for text in ("license: mit", "# Our results", "Cite us."))
    assert repository.files["notes.txt"] == b"notes"


def test_a_dry_run_lists_and_sends_nothing(publish, hub, monkeypatch):
    monkeypatch.delenv("HF_TOKEN")
    done = publish(*TWO_TABLES, "--dry-run")
    assert "write  data/fct_energy.parquet" in done.out
    assert "would be created as a private dataset" in done.err
    assert all(request.startswith("GET") for request in hub.requests)

    monkeypatch.setenv("HF_TOKEN", hub.write_token)
    publish(*TWO_TABLES)
    hub.requests.clear()
    assert "remove data/fct_energy.parquet" in publish(*ONE_TABLE, "--dry-run").out
    assert all(request.startswith(("GET", "HEAD")) for request in hub.requests)


def test_a_commit_by_someone_else_stops_ours(publish, hub):
    repository = hub.create(NAME)
    hub.interfere("/preupload/", lambda: repository.commit({"README.md": "# Theirs\n"}), times=1)
    assert "someone else committed" in publish(*ONE_TABLE, status=1).err
    assert set(repository.files) == {".gitattributes", "README.md"}
    publish(*ONE_TABLE)
    assert b"# Theirs" in repository.files["README.md"]


def test_a_commit_whose_reply_is_lost_is_made_once(publish, hub):
    publish(*TWO_TABLES)
    repository = hub.repositories[NAME]
    hub.interfere("/commit/", Dropped(), times=1, afterwards=True)
    done = publish(*ONE_TABLE)
    assert len(repository.commits) == 3
    assert repository.head in done.out


@pytest.mark.parametrize("place", ["token file", "HF_WRITE_TOKEN"])
def test_where_the_token_comes_from(publish, hub, monkeypatch, place):
    if place == "token file":
        monkeypatch.delenv("HF_TOKEN")
        write(hub.home, {"token": hub.write_token})
    else:
        monkeypatch.setenv("HF_TOKEN", hub.read_token)
        monkeypatch.setenv("HF_WRITE_TOKEN", hub.write_token + "\n")
    publish(*ONE_TABLE)
    assert "data/dim_runs.parquet" in hub.repositories[NAME].files


@pytest.mark.parametrize("exists", [False, True])
@pytest.mark.parametrize(
    ("token", "message"),
    [
        ("", "needs a token"),
        ("hf_" + "R" * 30, "no right to write"),
        ("hf_expired0123456789", "does not accept your token"),
        ("hf_with a space", "odd character"),
    ],
)
def test_a_token_that_cannot_write(publish, hub, monkeypatch, token, message, exists):
    if exists:
        hub.create(NAME)
    monkeypatch.setenv("HF_TOKEN", token)
    done = publish(*ONE_TABLE, status=1)
    assert message in done.err
    assert not token or token not in done.err + done.out
    assert [len(repository.commits) for repository in hub.repositories.values()] == [1] * exists


STEPS = ["GET /api/datasets/lab/results$", "/tree/", "/validate-yaml", "/preupload/", "/lfs/", "PUT ", "/commit/"]
FAULTS = [
    (Refusal(429, Retry_After=7), "rate limit"),
    (Refusal(503), "try again later"),
    (Dropped(), "connection to the Hub failed"),
]


@pytest.mark.parametrize("step", STEPS)
def test_trouble_that_lasts_is_named_and_trouble_that_passes_is_retried(publish, hub, step):
    repository = hub.create(NAME)
    for fault, message in FAULTS:
        hub.faults.clear()
        hub.interfere(step, fault)
        assert message in publish(*ONE_TABLE, status=1).err
        assert len(repository.commits) == 1
    hub.faults.clear()
    for fault, _ in FAULTS:
        hub.interfere(step, fault, times=1)
    publish(*ONE_TABLE)
    assert len(repository.commits) == 2
    assert max(hub.waits) >= 7  # as the server asked


def test_a_server_that_repeats_the_token_does_not_get_it_printed(publish, hub):
    hub.interfere("/repos/create", Refusal(400, f"bad {hub.write_token}"))
    assert "bad ***" in publish(*ONE_TABLE, status=1).err


def test_hugs_energy_takes_the_place_of_the_scripts_files(publish, hub, tmp_path):
    card = """---
dataset_info:
  features:
  - {name: task, dtype: string}
  splits:
  - {name: train, num_bytes: 1, num_examples: 1}
configs:
- config_name: default
  data_files:
  - {split: train, path: data/train-*}
---
By us.
"""
    shards = {f"data/train-0000{number}-of-00002.parquet": b"old" for number in range(2)}
    repository = hub.create(NAME, {"README.md": card, **shards})
    publish("--as", "hugs-energy")
    publish(*ONE_TABLE)
    assert [path for path in repository.files if "train" in path] == ["data/train-00000-of-00001.parquet"]
    loaded = load_datasets(write(tmp_path / "clone", repository.files), ["", "dim_runs"], tmp_path)
    assert len(loaded[""]) > 1
    assert loaded[""][0]["prefill"]["efficency"]["value"] > 0
    assert "run_id" in loaded["dim_runs"][0]
    assert b"By us." in repository.files["README.md"]


@pytest.mark.parametrize(
    "address", ["hf://datasets/lab", "hf://lab/results", "hf://datasets/lab/results@v1", "s3://bucket/results"]
)
def test_addresses_that_are_no_repository(run, hub, built, address):
    assert "hf://datasets/ORG/NAME" in run("export", address, "-w", built.folder, status=2).err
    assert hub.requests == []
