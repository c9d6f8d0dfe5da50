"""Lists a source on the Hub, and downloads it into the client's cache."""

from concurrent.futures import ThreadPoolExecutor

from benchhouse_ingest.outcome import Progress
from benchhouse_ingest.sources.remote.address import Address
from benchhouse_ingest.sources.remote.hub import Repository
from benchhouse_ingest.sources.remote.selection import Listing, as_listing, choose

_PARALLEL_DOWNLOADS = 8


def list_hub(address: Address, progress: Progress) -> Listing:
    """Every file comes from one commit, or there is an error."""
    repository = Repository(address.repository)
    with repository.explaining_failure():
        commit = repository.head(address.revision).commit
        chosen = choose(
            repository.files(commit), address.path, lambda file: repository.download(commit, file).read_bytes()
        )
        wanted = [file for file in chosen if not file.is_too_large]
        pool = ThreadPoolExecutor(_PARALLEL_DOWNLOADS)
        try:
            for done, _ in enumerate(pool.map(lambda file: repository.download(commit, file), wanted), 1):
                progress("Downloading", done, len(wanted))
        finally:
            pool.shutdown(cancel_futures=True)
    return as_listing(address, chosen, str(repository.snapshot(commit)), commit)
