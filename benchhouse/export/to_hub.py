"""Publishes an export on the Hugging Face Hub, in one commit."""

from collections.abc import Callable

from huggingface_hub import CommitOperationAdd, CommitOperationDelete, errors

from benchhouse.export.draft import Draft
from benchhouse.export.plan import Hashes, Plan, make_plan
from benchhouse_ingest.errors import BenchhouseError, UsageError
from benchhouse_ingest.sources.remote.address import parse_address
from benchhouse_ingest.sources.remote.hub import FAILURES, HOW_TO_LOG_IN, Head, Repository
from benchhouse_ingest.sources.remote.hub_limits import limited_requests, retrying

_NOT_PUBLISHED = "Nothing was published"
_IN_DOUBT = "If the commit reached the Hub, it may still count, as a whole. Export again: nothing is published twice"


class _Commit:
    """The files of a repository at one commit. One that does not exist yet has none."""

    def __init__(self, repository: Repository, head: Head | None) -> None:
        self._repository = repository
        self._commit = head.commit if head else ""
        self.paths = {file.path: file for file in repository.files(head.commit)} if head else {}

    def read(self, path: str) -> bytes:
        return self._repository.download(self._commit, self.paths[path]).read_bytes()

    def holds(self, path: str, hashes: Hashes) -> bool:
        return self.paths[path].stamp in (hashes.sha256, hashes.git_blob)


class Publisher:
    """It looks at the repository before the export is drafted, so that mistakes show at once."""

    def __init__(self, given: str, *, public: bool, dry_run: bool, tell: Callable[[str], None]) -> None:
        address = parse_address(given)
        if not address.is_hub or address.path or address.revision:
            raise UsageError("an export goes to a folder, or to hf://datasets/ORG/NAME with no revision or folder")
        self._repository = Repository(address.repository, to_write=True)
        self._name, self._public, self._dry_run, self._tell = address.repository, public, dry_run, tell
        if not self._repository.has_token and not dry_run:
            raise BenchhouseError(f"publishing needs a token that may write. {HOW_TO_LOG_IN}")
        self._head: Head | None = None
        with self._repository.explaining_failure():
            try:
                self._head = self._repository.head()
            except errors.GatedRepoError:
                raise
            except errors.RepositoryNotFoundError:
                return
        self._tell_visibility(self._head)

    def _tell_visibility(self, head: Head) -> None:
        if not head.is_private:
            self._tell(f"{self._name} is public: anyone can read what is published there.")
        elif self._public:
            self._tell(f"{self._name} exists and stays private: --public counts only for a new repository.")

    def publish(self, draft: Draft) -> tuple[Plan, str | None]:
        """Returns the commit too, if one was made."""
        visibility = "public" if self._public else "private"
        with self._repository.explaining_failure(_NOT_PUBLISHED):
            if self._head is None and self._dry_run:
                unseen = "" if self._repository.has_token else " (without a token, a private one cannot be seen)"
                self._tell(f"{self._name} would be created as a {visibility} dataset{unseen}.")
            elif self._head is None:
                self._head = self._create()
                if self._head.is_private == self._public:  # someone else made it just now
                    self._tell_visibility(self._head)
                else:
                    self._tell(f"Created {self._name} as a {visibility} dataset.")
            plan = self._plan(draft, self._head)
        if self._head is None or self._dry_run or plan.is_empty:
            return plan, None
        return plan, self._commit(draft, plan, self._head)

    def _create(self) -> Head:
        api = self._repository.api
        retrying(lambda: api.create_repo(self._name, repo_type="dataset", private=not self._public, exist_ok=True))
        return self._repository.head()

    def _plan(self, draft: Draft, head: Head | None) -> Plan:
        return make_plan(draft, _Commit(self._repository, head), keeps_history=True)

    def _commit(self, draft: Draft, plan: Plan, parent: Head) -> str:
        failures: list[BaseException] = []

        def attempt() -> str:
            # An operation serves one try only.
            additions = [CommitOperationAdd(path, draft.folder / path) for path in plan.writes]
            removals = [CommitOperationDelete(path, is_folder=False) for path in plan.removals]
            try:
                return self._repository.api.create_commit(
                    self._name,
                    [*additions, *removals],
                    commit_message=f"Export {draft.layout} from benchhouse",
                    repo_type="dataset",
                    parent_commit=parent.commit,  # so of several tries, only one can land
                ).oid
            except FAILURES as error:
                failures.append(error)
                raise

        try:
            with limited_requests():
                return retrying(attempt)
        except FAILURES:
            # The commit may have landed although its reply was lost, or the Hub may still be at work on it.
            in_doubt = not all(map(_is_refusal, failures))
            with self._repository.explaining_failure(_IN_DOUBT if in_doubt else _NOT_PUBLISHED):
                head = self._repository.head()
                if head.commit == parent.commit:
                    raise
                if self._plan(draft, head).is_empty:
                    return head.commit
            outcome = "the export is not there as it was drafted" if in_doubt else "nothing was published"
            raise BenchhouseError(
                f"someone else committed to {self._name} in the meantime ({head.commit[:12]}), so {outcome}. "
                "Export again to publish on top of their commit"
            ) from None


def _is_refusal(error: BaseException) -> bool:
    """Only a clear no shows that a request had no effect."""
    if isinstance(error, errors.HfHubHTTPError):
        return error.response.is_client_error
    return error.__cause__ is not None and _is_refusal(error.__cause__)
