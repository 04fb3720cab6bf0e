"""`retry` runs a generator again only until its first item."""

import asyncio
import inspect

import pytest
from support import collect

from retry_decider import decision_of


def generator_function(is_async, *runs):
    """Each run is a list of items, in which an exception is raised."""
    runs = list(runs)

    def blocking():
        for item in runs.pop(0):
            if isinstance(item, Exception):
                raise item
            yield item

    async def with_asyncio():
        for item in blocking():
            yield item

    return with_asyncio if is_async else blocking


@pytest.fixture(params=[False, True], ids=["blocking", "asyncio"])
def is_async(request):
    return request.param


@pytest.mark.parametrize("hidden", [False, True], ids=["decorated", "behind a lambda"])
def test_it_is_retried_before_its_first_item(decider, is_async, hidden):
    function = generator_function(is_async, [ConnectionResetError()], [TimeoutError()], [1, 2])
    retried = decider.retry((lambda: function()) if hidden else function)
    assert asyncio.run(collect(retried())) == [1, 2]


def test_it_is_not_retried_after_its_first_item(decider, is_async):
    retried = decider.retry(generator_function(is_async, [1, ConnectionResetError()], [1, 2]))
    with pytest.raises(ConnectionResetError):
        asyncio.run(collect(retried()))


def test_a_lasting_failure_has_the_decision(decider, is_async):
    retried = decider.retry(generator_function(is_async, *[[ConnectionResetError()] for _ in range(4)]))
    with pytest.raises(ConnectionResetError) as raised:
        asyncio.run(collect(retried()))
    assert decision_of(raised.value).reason == "retries_exhausted"


def test_it_may_be_empty_and_stays_a_generator_function(decider, is_async):
    retried = decider.retry(generator_function(is_async, []))
    assert (inspect.isasyncgenfunction if is_async else inspect.isgeneratorfunction)(retried)
    assert asyncio.run(collect(retried())) == []


def test_send_throw_close_and_the_return_value_pass_through(decider):
    closed = []

    @decider.retry
    def echo():
        try:
            try:
                yield (yield "ready")
            except KeyError:
                yield "caught"
            return "result"
        finally:
            closed.append(True)

    generator = echo()
    assert [next(generator), generator.send("x"), generator.throw(KeyError())] == ["ready", "x", "caught"]
    with pytest.raises(StopIteration, match="result"):
        next(generator)
    generator = echo()
    next(generator)
    generator.close()
    assert closed == [True, True]


def test_asend_and_aclose_pass_through(decider):
    closed = []

    @decider.retry
    async def echo():
        try:
            yield (yield "ready")
        finally:
            closed.append(True)

    async def main():
        generator = echo()
        assert [await anext(generator), await generator.asend("x")] == ["ready", "x"]
        await generator.aclose()
        assert closed

    asyncio.run(main())
