"""Bounds each request of the Hub's client. Left alone, it sets few timeouts, and sleeps as long as a server asks."""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from json import JSONDecodeError
from typing import Any, NoReturn, TypeVar

import httpx2
from huggingface_hub import constants, errors, set_client_factory
from huggingface_hub.utils import _http
from huggingface_hub.utils.tqdm import disable_progress_bars

T = TypeVar("T")

TIMEOUT_S = 30  # of silence, where the client sets no timeout
TRIES = 4
LONGEST_WAIT_S = 360  # from a request's first try to its last. The Hub's rate limits start afresh every 300 s
_SETTINGS_LOCK = threading.RLock()


class GaveUp(RuntimeError):
    """Of a type that the client does not retry. Its cause is the last failure, if that is known."""


@contextmanager
def limited_requests() -> Iterator[None]:
    """The client's settings hold for the whole process, which may be a user's, so they are put back."""
    with _SETTINGS_LOCK, disable_progress_bars():
        factory, without_xet = _http._GLOBAL_CLIENT_FACTORY, constants.HF_HUB_DISABLE_XET  # there is no getter
        set_client_factory(_Limits(factory).client)
        constants.HF_HUB_DISABLE_XET = True  # Xet makes its requests in native code, past these limits
        try:
            yield
        finally:
            constants.HF_HUB_DISABLE_XET = without_xet
            set_client_factory(factory)


class _Limits:
    """Counts the tries of each request, whether the client repeats it, or `retrying`, or both."""

    def __init__(self, factory: Callable[[], httpx2.Client]) -> None:
        self._factory = factory
        self._unfinished: dict[tuple[str, str], list[float]] = {}  # when each try began
        self._has_given_up = False
        self._cause: Exception | None = None

    def client(self) -> httpx2.Client:
        """The user's own kind of client, which may know their proxy."""
        client = self._factory()
        # A client's own timeout would not do, as listings pass timeout=None, and event hooks see no failures.
        client.send = partial(self._send, client.send)  # type: ignore[method-assign]
        return client

    def _send(self, send: Callable[..., httpx2.Response], request: httpx2.Request, **options: Any) -> httpx2.Response:
        key = (request.method, request.url.path)
        tries = self._unfinished.setdefault(key, [])
        if self._has_given_up or len(tries) >= TRIES:  # parallel transfers end with the first that fails
            self._give_up(self._cause)
        tries.append(time.monotonic())
        timeouts = request.extensions["timeout"]
        request.extensions["timeout"] = {step: seconds or TIMEOUT_S for step, seconds in timeouts.items()}
        try:
            response = send(request, **options)
        except httpx2.TransportError as error:
            if len(tries) >= TRIES:
                self._give_up(error)
            raise
        too_late = time.monotonic() + asked_wait_s(response) > tries[0] + LONGEST_WAIT_S
        if may_pass(response) and (len(tries) >= TRIES or too_late):
            response.close()
            self._give_up(errors.HfHubHTTPError(response.reason_phrase, response=response))
        if not response.is_error and not options.get("stream"):  # a stream can still break off
            self._unfinished.pop(key, None)
        return response

    def _give_up(self, cause: Exception | None) -> NoReturn:
        self._has_given_up, self._cause = True, cause
        raise GaveUp(f"the Hub did not finish a request in {TRIES} tries; try again later") from cause


def may_pass(response: httpx2.Response) -> bool:
    return response.status_code in (408, 429) or response.is_server_error


def asked_wait_s(response: httpx2.Response) -> int:
    """As the client reads it."""
    limit = _http.parse_ratelimit_headers(response.headers)
    if response.status_code == 429 and limit and limit.remaining == 0:
        return limit.reset_in_seconds
    asked = response.headers.get("Retry-After", "")
    return int(asked) if asked.isdecimal() else 0


def retrying(call: Callable[[], T]) -> T:
    """For calls with a request that the client does not repeat itself."""
    for tried in range(TRIES - 1):
        asked_s = 0
        try:
            return call()
        except errors.HfHubHTTPError as error:
            if not may_pass(error.response):
                raise
            if asked_s := asked_wait_s(error.response):
                logging.getLogger(__name__).warning("Waiting %d s, as the Hub asks.", asked_s)
        except (httpx2.TransportError, JSONDecodeError):
            pass
        time.sleep(max(2**tried, asked_s))
    return call()
