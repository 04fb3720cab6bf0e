"""The few steps in which blocking and asyncio calls differ.

The rest of the package is written once, as coroutines that await nothing but a Runtime. Those of
BLOCKING never suspend, so `run_blocking` takes such a coroutine to its end with no event loop.
"""

import asyncio
import inspect
import threading
import time
from collections.abc import Callable, Coroutine, Iterable
from contextlib import suppress
from typing import Any, Protocol, TypeVar, cast

T = TypeVar("T")


class Pending(Protocol):
    """Work that ends on another thread, such as an RPC."""

    def add_done_callback(self, fn: Callable[[Any], None], /) -> None: ...


class Runtime(Protocol):
    async def result(self, returned: Any) -> Any:
        """The result of a function that may be a coroutine function, given what it returned."""

    async def sleep(self, seconds: float) -> None: ...

    async def offload(self, work: Callable[[], T]) -> T:
        """Run slow work without stalling other calls."""

    async def wait_any(self, pending: Iterable[Pending], seconds: float) -> None:
        """Return when one of `pending` ends, or after `seconds` at the latest."""


class _Blocking:
    async def result(self, returned: Any) -> Any:
        return returned

    async def sleep(self, seconds: float) -> None:
        time.sleep(seconds)  # noqa: ASYNC251

    async def offload(self, work: Callable[[], T]) -> T:
        return work()

    async def wait_any(self, pending: Iterable[Pending], seconds: float) -> None:
        woken = threading.Event()
        for work in pending:
            work.add_done_callback(lambda _: woken.set())
        # Briefly, since a Ctrl-C that lands on one of gRPC's threads does not end this wait.
        woken.wait(min(seconds, 0.1))


class _Asyncio:
    async def result(self, returned: Any) -> Any:
        return await returned if inspect.isawaitable(returned) else returned

    async def sleep(self, seconds: float) -> None:
        await asyncio.sleep(seconds)

    async def offload(self, work: Callable[[], T]) -> T:
        return await asyncio.to_thread(work)

    async def wait_any(self, pending: Iterable[Pending], seconds: float) -> None:
        loop, woken = asyncio.get_running_loop(), asyncio.Event()

        def wake(_: object) -> None:
            with suppress(RuntimeError):  # The loop has closed since the call was cancelled.
                loop.call_soon_threadsafe(woken.set)

        for work in pending:
            work.add_done_callback(wake)
        timer = loop.call_later(seconds, woken.set)
        try:
            await woken.wait()
        finally:
            timer.cancel()


BLOCKING: Runtime = _Blocking()
ASYNCIO: Runtime = _Asyncio()


def run_blocking(coroutine: Coroutine[Any, Any, T]) -> T:
    try:
        coroutine.send(None)
    except StopIteration as end:
        return cast("T", end.value)
    raise AssertionError("a blocking call awaited something other than its runtime")
