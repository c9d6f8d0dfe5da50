"""Lists a source on the Hub, and downloads it into the client's cache."""

from concurrent.futures import ThreadPoolExecutor

from benchhouse_ingest.outcome import Progress
from benchhouse_ingest.sources.remote.address import Address, joined
from benchhouse_ingest.sources.remote.hub import Repository
from benchhouse_ingest.sources.remote.selection import Listing, RemoteFile, as_listing, choose, config_paths_above
from benchhouse_ingest.sources.walk import PART_OF_PARENT

_PARALLEL_DOWNLOADS = 8


def list_hub(address: Address, progress: Progress) -> Listing:
    """Every file comes from one commit, or there is an error."""
    repository = Repository(address.repository)
    with repository.explaining_failure():
        commit = repository.head(address.revision).commit
        files = _files_around(repository, commit, address.path)
        chosen = choose(files, address.path, lambda file: repository.download(commit, file).read_bytes())
        wanted = [file for file in chosen if not file.is_too_large]
        pool = ThreadPoolExecutor(_PARALLEL_DOWNLOADS)
        try:
            for done, _ in enumerate(pool.map(lambda file: repository.download(commit, file), wanted), 1):
                progress("Downloading", done, len(wanted))
        finally:
            pool.shutdown(cancel_futures=True)
    return as_listing(address, chosen, str(repository.snapshot(commit)), commit)


def _files_around(repository: Repository, commit: str, path: str) -> set[RemoteFile]:
    """What lies below the path, or beside it if it is a file, and the configs above it."""
    named = repository.files_among(commit, [path, *config_paths_above(path)]) if path else []
    given = next((file for file in named if file.path == path), None)
    if given is None:
        return {*named, *repository.files(commit, path)}
    folder = given.place[0]
    beside = repository.files(commit, folder, recursive=False)
    return {*named, *beside, *repository.files(commit, joined(folder, PART_OF_PARENT), recursive=False)}
