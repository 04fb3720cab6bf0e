"""The public client."""

from __future__ import annotations

import copy
import functools
import inspect
from collections.abc import AsyncGenerator, Awaitable, Callable, Coroutine, Generator
from dataclasses import replace
from typing import TYPE_CHECKING, Any, ParamSpec, TypeVar, cast, overload

from ._call import Call
from ._client import Client
from ._connection.messages import MAX_UINT32, decide_request
from ._connection.private import private_settings
from ._connection.settings import File, read_settings
from ._dialects import DECIDE_TIMEOUT_MS, MAX_BODY_BYTES
from ._errors import failure_in, follows_output
from ._function import Function, Started, resume_async
from ._libraries import wrap
from ._libraries.httpx import new_http_client
from ._options import Options, call_options, merge, skips_waits
from ._runtime import ASYNCIO, BLOCKING, Runtime, run_blocking
from ._text import clip
from ._types import Decision, Failure

if TYPE_CHECKING:
    from typing_extensions import Self, Unpack

P = ParamSpec("P")
T = TypeVar("T")

# The fields of a Failure that `decide` takes as arguments. The others come from the options.
_GIVEN_FACTS = (
    "status",
    "headers",
    "body",
    "retry_after",
    "history",
    "elapsed_ms",
    "output_started",
    "circuit_open",
)


class Decider:
    """A client of the decider. It connects, or starts its own, at the first failure.

    Make one for the process: it is safe to share among threads, event loops and forked workers.
    With `policy`, a file or "builtin", it runs a private decider. Otherwise it asks the server at `address`,
    and a connection setting that is None comes from DECIDER_ADDR, DECIDER_TOKEN, DECIDER_TLS, DECIDER_CA,
    DECIDER_CERT or DECIDER_KEY. If that is silent for `timeout_ms`, the stand-in rule decides.
    """

    def __init__(
        self,
        address: str | None = None,
        *,
        policy: File | None = None,
        token: str | None = None,
        tls: bool | None = None,
        ca_file: File | None = None,
        cert_file: File | None = None,
        key_file: File | None = None,
        timeout_ms: float = DECIDE_TIMEOUT_MS,
        **options: Unpack[Options],
    ) -> None:
        self._options = merge({}, options)
        skips_waits(self._options)  # A bad value of its variable is refused now.
        if not timeout_ms > 0:
            raise ValueError("timeout_ms must be above 0")
        if policy is None:
            settings = read_settings(address, token, tls, ca_file, cert_file, key_file, timeout_ms)
        elif address is None:
            settings = private_settings(policy, timeout_ms)
        else:
            raise ValueError("give either policy, for a private decider, or the address of a server")
        self._client = Client(settings)

    def with_options(self, **options: Unpack[Options]) -> Self:
        """A Decider with other options that shares this one's connection, lines and counters."""
        other = copy.copy(self)
        other._options = merge(self._options, options)
        return other

    def wrap(self, client: T) -> T:
        """Make the decider retry a library's calls in place of the library, and return the client to use.

        A client of the OpenAI or Anthropic SDK, blocking or async, is copied. The copy has the same class,
        settings and connections, and so do its own copies, from `with_options`. These are changed in place:
        a client of boto3, Ollama or httpx, a session of requests or aiohttp, and the litellm module.
        """
        return cast("T", wrap(client, self._client, self._options))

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
        """Wrap a function, an `async def` or a generator, so that each exception is put to the decider.

        A retry runs the function from its start, and a generator only until its first item. If a function
        has passed output on, set `output_started` in `on_error`; the HTTP layer does so by itself.
        """

        def blocking(*args: P.args, **kwargs: P.kwargs) -> Any:
            bound = functools.partial(function, *args, **kwargs)
            call = Call(self._client, self._options, BLOCKING)
            # It is raised out here, since a coroutine would turn a StopIteration into a RuntimeError.
            value = run_blocking(call.run(Function(call, bound))).unwrap()
            if not inspect.isasyncgen(value):
                return value
            unused = [value]  # Only an event loop can run it, so it becomes another call's first attempt.
            return self._retry_async_generator(lambda: unused.pop() if unused else bound())()

        def generator(*args: P.args, **kwargs: P.kwargs) -> Generator[Any, Any, Any]:
            return (yield from blocking(*args, **kwargs))

        wrapper: Callable[..., Any] = blocking
        if inspect.iscoroutinefunction(function):
            wrapper = self.aretry(function)
        elif inspect.isasyncgenfunction(function):
            wrapper = self._retry_async_generator(function)
        elif inspect.isgeneratorfunction(function):
            wrapper = generator
        return functools.wraps(function)(wrapper)

    def aretry(self, function: Callable[P, Awaitable[T]]) -> Callable[P, Coroutine[Any, Any, T]]:
        """`retry` for any function that returns an awaitable, such as a lambda or an async SDK's method."""

        @functools.wraps(function)
        async def wrapper(*args: P.args, **kwargs: P.kwargs) -> T:
            value = await self._run(ASYNCIO, functools.partial(function, *args, **kwargs))
            if isinstance(value, Started):
                return cast("T", resume_async(ASYNCIO.result)(value))
            return cast("T", value)

        return wrapper

    def decide(self, error: BaseException | str | None = None, *, attempt: int, **facts: Any) -> Decision:
        """Ask about one failure, for a loop of your own. `attempt` is 1 on the first failure.

        An SDK's exception supplies the status, headers and body. `facts` are options, `explain`, and these
        fields of a Failure: `history` (the last decision's), `status`, `headers`, `body`, `retry_after`,
        `elapsed_ms`, `output_started` and `circuit_open`. No hook runs and nothing is reported.
        """
        return run_blocking(self._decide(BLOCKING, error, attempt, **facts))

    async def adecide(self, error: BaseException | str | None = None, *, attempt: int, **facts: Any) -> Decision:
        """`decide` for asyncio."""
        return await self._decide(ASYNCIO, error, attempt, **facts)

    def close(self) -> None:
        """Send pending reports, and disconnect or stop the private decider. A later failure starts again."""
        self._client.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    async def _run(self, runtime: Runtime, function: Callable[[], object]) -> Any:
        call = Call(self._client, self._options, runtime)
        outcome = await call.run(Function(call, function))
        return outcome.unwrap()

    def _retry_async_generator(self, function: Callable[..., Any]) -> Callable[..., AsyncGenerator[Any, Any]]:
        return resume_async(lambda *args, **kwargs: self._run(ASYNCIO, lambda: function(*args, **kwargs)))

    async def _decide(
        self,
        runtime: Runtime,
        error: BaseException | str | None,
        attempt: int,
        *,
        explain: bool = False,
        **arguments: Any,
    ) -> Decision:
        given = {name: arguments.pop(name, None) for name in _GIVEN_FACTS}
        given = {name: value for name, value in given.items() if value is not None}
        with call_options(**arguments):
            call = Call(self._client, self._options, runtime)
        found = failure_in(error) if isinstance(error, BaseException) else Failure(error=error)
        given.setdefault("elapsed_ms", 0)
        failure = replace(call.complete(found), **given, attempt=attempt)
        failure.body = clip(failure.body, MAX_BODY_BYTES)
        failure.output_started |= isinstance(error, BaseException) and follows_output(error)
        if not isinstance(attempt, int) or not 1 <= attempt <= MAX_UINT32:
            raise ValueError("attempt must be a whole number, and is 1 on the first failure")
        if failure.status != 0 and failure.status not in range(100, 1000):
            raise ValueError("status must be a number from 100 to 999, or 0 if there was no response")

        question = decide_request(failure) | self._client.counters.read(failure.provider)
        question["explain"] = bool(explain)
        # This failure is counted in but not recorded: the caller's successes are never seen here.
        question["recent_attempts"] += 1
        question["recent_failures"] += 1
        return await self._client.decide(question, error, runtime)
