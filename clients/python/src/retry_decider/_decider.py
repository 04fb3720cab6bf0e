"""The public client."""

from __future__ import annotations

import copy
import functools
import inspect
from collections.abc import Awaitable, Callable, Coroutine, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any, ParamSpec, TypeVar, cast, overload

from ._call import Call
from ._client import Client
from ._errors import Reply, reply_in
from ._facts import MAX_UINT32, to_uint32
from ._function import Function
from ._http import new_http_client
from ._options import Options, call_options, merge
from ._runtime import ASYNCIO, BLOCKING, Runtime, run_blocking
from ._settings import File, read_settings
from ._types import Decision

if TYPE_CHECKING:
    from typing_extensions import Self, Unpack

P = ParamSpec("P")
T = TypeVar("T")


class _Given(Options, total=False):
    """What `decide` takes beside the error. The fields are those of `DecideRequest`."""

    status: int
    headers: Mapping[str, str]
    body: str | bytes
    retry_after: str
    elapsed_ms: float
    output_started: bool
    circuit_open: bool
    explain: bool


class Decider:
    """A client of the decider service. It connects at the first failure.

    Make one for the process: it is safe to share among threads, event loops and forked workers.
    A connection setting that is None comes from DECIDER_ADDR, DECIDER_TOKEN, DECIDER_TLS, DECIDER_CA,
    DECIDER_CERT or DECIDER_KEY. With no decision after `timeout_ms`, the stand-in rule makes one.
    """

    def __init__(
        self,
        address: str | None = None,
        *,
        token: str | None = None,
        tls: bool | None = None,
        ca_file: File | None = None,
        cert_file: File | None = None,
        key_file: File | None = None,
        timeout_ms: float = 500,
        **options: Unpack[Options],
    ) -> None:
        self._options = merge({}, options)
        self._client = Client(read_settings(address, token, tls, ca_file, cert_file, key_file, timeout_ms))

    def with_options(self, **options: Unpack[Options]) -> Self:
        """A Decider with other options that shares this one's connection and counters."""
        other = copy.copy(self)
        other._options = merge(self._options, options)
        return other

    @overload
    def http_client(self, base: type[T], /, **kwargs: Any) -> T: ...
    @overload
    def http_client(self, /, **kwargs: Any) -> Any: ...
    def http_client(self, base: type | None = None, /, **kwargs: Any) -> Any:
        """An HTTP client that retries, for an SDK's `http_client` or for direct use.

        It is `base(**kwargs)`. The default base is the Anthropic or OpenAI SDK's own class if that
        SDK is imported, else `httpx2.Client`, else `httpx.Client`.
        """
        return new_http_client(self._client, self._options, base, kwargs, blocking=True)

    @overload
    def async_http_client(self, base: type[T], /, **kwargs: Any) -> T: ...
    @overload
    def async_http_client(self, /, **kwargs: Any) -> Any: ...
    def async_http_client(self, base: type | None = None, /, **kwargs: Any) -> Any:
        """`http_client` for asyncio."""
        return new_http_client(self._client, self._options, base, kwargs, blocking=False)

    def retry(self, function: Callable[P, T]) -> Callable[P, T]:
        """Wrap a function or an `async def`, so that each exception is put to the decider.

        A retry runs the function from its start. If it has passed output on, set `output_started`
        in `on_error`. A stream that came through `http_client` needs no such help.
        """
        if inspect.iscoroutinefunction(function):
            return cast("Callable[P, T]", self.aretry(function))

        @functools.wraps(function)
        def wrapper(*args: P.args, **kwargs: P.kwargs) -> T:
            call = Call(self._client, self._options, BLOCKING)
            outcome = run_blocking(call.run(Function(call, lambda: function(*args, **kwargs))))
            return cast("T", outcome.unwrap())

        return wrapper

    def aretry(self, function: Callable[P, Awaitable[T]]) -> Callable[P, Coroutine[Any, Any, T]]:
        """`retry` for any function that returns an awaitable, such as a lambda or an async SDK's method."""

        @functools.wraps(function)
        async def wrapper(*args: P.args, **kwargs: P.kwargs) -> T:
            call = Call(self._client, self._options, ASYNCIO)
            outcome = await call.run(Function(call, lambda: function(*args, **kwargs)))
            return cast("T", outcome.unwrap())

        return wrapper

    def decide(
        self, error: BaseException | str | None = None, *, attempt: int, **facts: Unpack[_Given]
    ) -> Decision:
        """Ask about one failure, for a loop of your own. `attempt` is 1 on the first failure.

        An SDK's exception supplies the status, headers and body. No hook runs and nothing is reported.
        """
        return run_blocking(self._decide(BLOCKING, error, attempt, dict(facts)))

    async def adecide(
        self, error: BaseException | str | None = None, *, attempt: int, **facts: Unpack[_Given]
    ) -> Decision:
        """`decide` for asyncio."""
        return await self._decide(ASYNCIO, error, attempt, dict(facts))

    def close(self) -> None:
        """Wait for pending reports, 500 ms at most, and disconnect. A later failure connects again."""
        self._client.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    async def _decide(
        self, runtime: Runtime, error: BaseException | str | None, attempt: int, given: dict[str, Any]
    ) -> Decision:
        def take(*names: str) -> dict[str, Any]:
            return {name: value for name in names if (value := given.pop(name, None)) is not None}

        reply = (reply_in(error) if isinstance(error, BaseException) else Reply())._replace(
            **take(*Reply._fields)
        )
        if not isinstance(attempt, int) or not 1 <= attempt <= MAX_UINT32:
            raise ValueError("attempt must be a whole number, and is 1 on the first failure")
        if reply.status != 0 and reply.status not in range(100, 1000):
            raise ValueError("status must be a number from 100 to 999, or 0 if there was no response")
        elapsed_ms = to_uint32(given.pop("elapsed_ms", 0))
        flags = take("retry_after", "output_started", "circuit_open", "explain")
        with call_options(**given):
            call = Call(self._client, self._options, runtime)
        call.attempt = attempt
        facts = call.facts(reply, error, **flags)
        # This failure is counted in but not recorded: the caller's successes are never seen here.
        attempts, failures = facts.recent_attempts + 1, facts.recent_failures + 1
        facts = replace(facts, elapsed_ms=elapsed_ms, recent_attempts=attempts, recent_failures=failures)
        return await self._client.decide(facts, runtime)
