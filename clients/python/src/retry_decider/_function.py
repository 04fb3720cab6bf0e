"""Any function as the work of a call. A generator is retried until its first item."""

from __future__ import annotations

import inspect
from collections.abc import AsyncGenerator, Awaitable, Callable, Generator
from contextlib import aclosing, closing
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from ._call import Call, Outcome, outer_call
from ._errors import attribute, ending_of, failure_in, follows_output, request_in, was_retried_by_sdk
from ._request_info import describe_request
from ._routes import function_destinations
from ._runtime import ASYNCIO
from ._types import Failure


class Started(NamedTuple):
    """An async generator, and a list of its first item if it had any."""

    generator: AsyncGenerator[Any, Any]
    first: list[Any]


class Function:
    def __init__(self, call: Call, function: Callable[[], object]) -> None:
        self._call = call
        self._function = function

    async def attempt(self) -> Outcome:
        if not self._call.has_begun:
            await self._begin()
        token = outer_call.set(self._call)
        self._call.is_running_function = True
        is_generator = False
        try:
            value = await self._call.runtime.result(self._function())
            is_generator = inspect.isgenerator(value) or inspect.isasyncgen(value)
            if inspect.isgenerator(value):
                value = _start(value)
            elif inspect.isasyncgen(value) and self._call.runtime is ASYNCIO:
                value = await _start_async(value)
        except Exception as error:
            return self._failed(error, is_generator)
        finally:
            self._call.is_running_function = False
            outer_call.reset(token)
        if inspect.iscoroutine(value):
            value.close()
            raise TypeError("the function returned a coroutine: wrap it with aretry, not retry")
        return Outcome(value)

    def replayable(self) -> bool:
        return True

    async def _begin(self) -> None:
        call = self._call
        routes = call.options.get("routes")
        own = call.own_destination(origin=call.options.get("provider") or "")
        destinations = function_destinations(routes, own) if routes else [own]
        call.begin(destinations, shared=bool(routes or own.provider))
        await call.wait_to_start()

    def _failed(self, error: Exception, is_generator: bool) -> Outcome:
        if was_retried_by_sdk(error):
            self._call.client.warn_of_sdk_retries()
        failure = failure_in(error)
        _add_destination(failure, request_in(error))
        if is_generator:  # Its output is its items, and there has been none.
            self._call.output_started = False
        else:
            failure.output_started = follows_output(error)
        # An error that is raised again, as a cached one is, may carry an earlier call's decision.
        ending = ending_of(error)
        decision = ending.decision if ending and ending.at >= self._call.began else None
        return Outcome(error=error, failure=failure, decision=decision)


def _add_destination(failure: Failure, request: object) -> None:
    """Take the provider and the model from the request that failed."""
    try:
        url = urlsplit(str(attribute(request, "url") or ""))
    except ValueError:
        return
    body = attribute(request, "content") or attribute(request, "body")
    failure.provider = url.hostname or ""
    failure.model = describe_request("POST", url.path, {}, body if isinstance(body, bytes) else b"").model


def _start(generator: Generator[Any, Any, Any]) -> Generator[Any, Any, Any]:
    """Run a generator to its first item, and return one that behaves as it would have from the start."""
    try:
        return _resume(generator, next(generator))
    except StopIteration as end:
        return _ended(end.value)


def _ended(value: object) -> Generator[Any, Any, Any]:
    yield from ()
    return value


def _resume(generator: Generator[Any, Any, Any], item: object) -> Generator[Any, Any, Any]:
    with closing(generator):
        while True:
            step: Callable[[Any], Any] = generator.send
            try:
                argument = yield item
            except GeneratorExit:
                raise
            except BaseException as error:
                step, argument = generator.throw, error
            try:
                item = step(argument)
            except StopIteration as end:
                return end.value


async def _start_async(generator: AsyncGenerator[Any, Any]) -> Started:
    try:
        return Started(generator, [await anext(generator)])
    except StopAsyncIteration:
        return Started(generator, [])


def resume_async(start: Callable[..., Awaitable[Started]]) -> Callable[..., AsyncGenerator[Any, Any]]:
    """An async generator function that behaves as the generator that `start` gives would have."""

    async def resumed(*args: Any, **kwargs: Any) -> AsyncGenerator[Any, Any]:
        generator, first = await start(*args, **kwargs)
        if not first:
            return
        item = first.pop()
        async with aclosing(generator):
            while True:
                step: Callable[[Any], Any] = generator.asend
                try:
                    argument = yield item
                except GeneratorExit:
                    raise
                except BaseException as error:
                    step, argument = generator.athrow, error
                try:
                    item = await step(argument)
                except StopAsyncIteration:
                    return

    return resumed
