"""Talks to one dataset repository on the Hugging Face Hub, and turns what goes wrong into plain messages."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from json import JSONDecodeError
from pathlib import Path
from typing import NamedTuple

import httpx2
from huggingface_hub import HfApi, RepoFile, RepoFolder, constants, errors, get_token
from huggingface_hub.file_download import repo_folder_name

from benchhouse_ingest.errors import BenchhouseError
from benchhouse_ingest.sources.remote.hub_limits import asked_wait_s, limited_requests, retrying
from benchhouse_ingest.sources.remote.selection import RemoteFile

HOW_TO_LOG_IN = "Run `hf auth login`, or set HF_TOKEN or HF_WRITE_TOKEN"
# The client's errors derive from these: a proxy's page gives a ValueError, and a failed upload a RuntimeError.
FAILURES = (httpx2.HTTPError, httpx2.InvalidURL, OSError, ValueError, RuntimeError, errors.OIDCError)


class Head(NamedTuple):
    commit: str
    is_private: bool


class Repository:
    """Its requests are made within `explaining_failure`, which also limits how long they take."""

    def __init__(self, name: str, *, to_write: bool = False) -> None:
        self.name = name
        self._token: str | None = None
        self._to_write = to_write
        self._cache = Path(constants.HF_HUB_CACHE) / repo_folder_name(repo_id=name, repo_type="dataset")
        with self.explaining_failure():
            self._token = _find_token(to_write)
        self.api = HfApi(token=self._token or False, library_name="benchhouse")

    @property
    def has_token(self) -> bool:
        return self._token is not None

    def head(self, revision: str | None = None) -> Head:
        """Asks the server every time: the client's other calls answer from the cache when it cannot be reached."""
        # Without `expand`, the answer names every file of the repository.
        info = retrying(lambda: self.api.dataset_info(self.name, revision=revision, expand=["sha", "private"]))
        if not re.fullmatch(r"[0-9a-f]{40}", info.sha or ""):
            raise BenchhouseError(f"the Hub names no commit of {self.name}")
        return Head(str(info.sha), bool(info.private))

    def files(self, commit: str, folder: str = "", *, recursive: bool = True) -> list[RemoteFile]:
        """Empty if there is no such folder."""
        entries = self.api.list_repo_tree(self.name, folder, recursive=recursive, revision=commit, repo_type="dataset")
        with suppress(errors.RemoteEntryNotFoundError):
            return _files(entries)
        return []

    def files_among(self, commit: str, paths: list[str]) -> list[RemoteFile]:
        return _files(retrying(lambda: self.api.get_paths_info(self.name, paths, revision=commit, repo_type="dataset")))

    def snapshot(self, commit: str) -> Path:
        """The folder of the client's cache that `download` fills."""
        return self._cache / "snapshots" / commit

    def download(self, commit: str, file: RemoteFile) -> Path:
        path, blob = self.snapshot(commit) / file.path, self._cache / "blobs" / file.stamp
        # The client would ask about every file after each commit, which soon meets the rate limit.
        if not path.exists() and file.stamp.isalnum() and blob.is_file():
            with suppress(OSError):
                path.parent.mkdir(parents=True, exist_ok=True)
                path.symlink_to(os.path.relpath(blob, path.parent))
        if not path.exists():
            retrying(lambda: self.api.hf_hub_download(self.name, file.path, repo_type="dataset", revision=commit))
        return path

    @contextmanager
    def explaining_failure(self, outcome: str = "Nothing was changed") -> Iterator[None]:
        try:
            with limited_requests():
                yield
        except FAILURES as error:
            message = f"{self._explain(error)}. {outcome}"
            raise BenchhouseError(message.replace(self._token, "***") if self._token else message) from None

    def _explain(self, error: BaseException) -> str:
        if isinstance(error, errors.LocalEntryNotFoundError | RuntimeError) and error.__cause__:
            return self._explain(error.__cause__)
        if isinstance(error, errors.OfflineModeIsEnabled):
            return f"{self.name} cannot be reached while HF_HUB_OFFLINE is set"
        if isinstance(error, httpx2.TimeoutException):
            return f"the Hub did not answer in time about {self.name}; try again later"
        if isinstance(error, httpx2.TransportError):
            return f"the connection to the Hub failed for {self.name} ({error or type(error).__name__}); try again"
        if isinstance(error, JSONDecodeError):
            return f"the Hub's answer about {self.name} cannot be read; try again later"
        if isinstance(error, errors.HfHubHTTPError):
            return self._explain_answer(error)
        return f"{self.name}: {' '.join(str(error).split())}"

    def _explain_answer(self, error: errors.HfHubHTTPError) -> str:
        status = error.response.status_code
        if isinstance(error, errors.GatedRepoError):
            return f"{self.name} is gated. Ask for access on its page. {HOW_TO_LOG_IN}"
        if isinstance(error, errors.RevisionNotFoundError):
            return f"{self.name} has no such branch, tag or commit"
        if isinstance(error, errors.RepositoryNotFoundError):
            cure = "your token may not see it" if self._token else f"it is private. {HOW_TO_LOG_IN}"
            return f"the Hub has no dataset {self.name}, or {cure}"
        if status == 401:
            return f"the Hub does not accept your token for {self.name}. {HOW_TO_LOG_IN}"
        if status == 403:
            return f"your token has no right to {'write to' if self._to_write else 'read'} {self.name}"
        if status == 429:
            wait = asked_wait_s(error.response)
            return f"the Hub's rate limit is reached; try again in {f'{wait} s' if wait else 'a few minutes'}"
        if status >= 500:
            return f"the Hub has a server error ({status}) for {self.name}; try again later"
        return f"the Hub refused a request about {self.name} ({status}: {error.server_message or 'no reason given'})"


def _find_token(to_write: bool) -> str | None:
    """Someone who sets HF_WRITE_TOKEN is likely to have a usual token that only reads."""
    for_writing = os.environ.get("HF_WRITE_TOKEN", "").strip()
    token = (for_writing or get_token()) if to_write else (get_token() or for_writing)
    if token and not re.fullmatch(r"[!-~]+", token):  # the client would print it, as a header that it cannot send
        raise BenchhouseError(f"your Hub token holds a space or another odd character. {HOW_TO_LOG_IN}")
    return token or None


def _files(entries: Iterable[RepoFile | RepoFolder]) -> list[RemoteFile]:
    """A file's stamp is its SHA-256 if it is stored as a large file, or else its git blob id."""
    return [
        RemoteFile(entry.path, entry.size, entry.lfs.sha256 if entry.lfs else entry.blob_id)
        for entry in entries
        if isinstance(entry, RepoFile)
    ]
