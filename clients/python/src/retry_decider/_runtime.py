"""The few steps in which blocking and asyncio calls differ.

The rest of the package is written once, as coroutines that await nothing but a Runtime. Those of
BLOCKING never suspend, so `run_blocking` takes such a coroutine to its end with no event loop.
"""

import asyncio
import inspect
import threading
import time
from collections.abc import Coroutine
from concurrent.futures import Future
from contextlib import suppress
from typing import Any, Protocol, TypeVar, cast

T = TypeVar("T")

# A Ctrl-C that lands on another thread does not end a wait on the main one, which so wakes this often.
_SIGNAL_CHECK_S = 0.1


class Runtime(Protocol):
    async def result(self, returned: Any) -> Any:
        """The result of a function that may be a coroutine function, given what it returned."""

    async def sleep(self, seconds: float) -> None: ...

    async def wait(self, future: Future[Any]) -> None:
        """Return when any thread completes `future`."""


class _Blocking:
    async def result(self, returned: Any) -> Any:
        return returned

    async def sleep(self, seconds: float) -> None:
        time.sleep(seconds)  # noqa: ASYNC251

    async def wait(self, future: Future[Any]) -> None:
        done = threading.Event()
        future.add_done_callback(lambda _: done.set())
        on_main_thread = threading.current_thread() is threading.main_thread()
        while not done.is_set():
            done.wait(_SIGNAL_CHECK_S if on_main_thread else None)


class _Asyncio:
    async def result(self, returned: Any) -> Any:
        return await returned if inspect.isawaitable(returned) else returned

    async def sleep(self, seconds: float) -> None:
        await asyncio.sleep(seconds)

    async def wait(self, future: Future[Any]) -> None:
        loop, done = asyncio.get_running_loop(), asyncio.Event()

        def wake(_: object) -> None:
            with suppress(RuntimeError):  # The loop has closed since the call was cancelled.
                loop.call_soon_threadsafe(done.set)

        future.add_done_callback(wake)
        await done.wait()


BLOCKING: Runtime = _Blocking()
ASYNCIO: Runtime = _Asyncio()


def run_blocking(coroutine: Coroutine[Any, Any, T]) -> T:
    try:
        coroutine.send(None)
    except StopIteration as end:
        return cast("T", end.value)
    raise AssertionError("a blocking call awaited something other than its runtime")
