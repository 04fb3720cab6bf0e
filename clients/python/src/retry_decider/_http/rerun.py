"""A call through a library that signs or times its own requests, so each attempt runs it from its start."""

from __future__ import annotations

from collections.abc import Callable
from contextvars import ContextVar
from dataclasses import replace
from typing import Any

from .._call import Call, Outcome
from .._errors import failure_in
from .exchange import Exchange

_current: ContextVar[Rerun | None] = ContextVar("retry_decider.rerun", default=None)


class _Interrupt(BaseException):
    """Leaves the library before anything is sent. It is no Exception, so that the library does not translate it."""


class Rerun:
    """The work of such a call. `run_library` makes one attempt, with the library's own retries off.

    When the library is about to send, a hook in it hands the request to `send`. `hook` is what that hook
    gives `Rerun.current` to find this object.
    """

    def __init__(self, call: Call, run_library: Callable[[], Any], hook: object = None) -> None:
        self.call = call
        self._run_library = run_library
        self._hook = hook
        self._is_running = False
        self._refusal: Exception | None = None
        # The latest request, and how the attempt's latest request ended.
        self._exchange: Exchange | None = None
        self._sent = Outcome()

    @staticmethod
    def current(hook: object) -> Rerun | None:
        rerun = _current.get()
        # A task that the attempt started keeps the context after the attempt has ended.
        return rerun if rerun and rerun._is_running and rerun._hook is hook else None

    async def run(self) -> Any:
        """Make the whole call. It returns what the library does, or raises its error."""
        outcome = await self.call.run(self)
        if outcome.decision and self._exchange:
            self._exchange.note_given_up()
        return outcome.unwrap()

    async def attempt(self) -> Outcome:
        try:
            return await self.run_once()
        except _Interrupt:
            pass
        if self._refusal:
            raise self._refusal
        # The request is made anew after the wait in the line, which its token or its timeout may not outlast.
        await self.call.wait_to_start()
        return await self.run_once()

    def replayable(self) -> bool:
        return self._exchange is None or self._exchange.replayable()

    def is_retried(self, error: Exception) -> bool:
        """Whether an error that the library raised outside any exchange is put to the decider."""
        return False

    async def send(self, exchange: Exchange) -> Any:
        """Make the attempt, and return the library's response."""
        self._exchange, self._sent = exchange, Outcome()
        if not self.call.has_begun:
            exchange.begin()
            if self.call.is_held() and exchange.replayable():
                raise _Interrupt
            try:
                await self.call.wait_to_start()
            except Exception as refusal:
                self._refusal = refusal
                raise _Interrupt from None
        self._sent = await exchange.attempt()
        return self._sent.unwrap()

    async def run_once(self) -> Outcome:
        self._sent, self._is_running = Outcome(), True
        token = _current.set(self)
        try:
            value = await self.call.runtime.result(self._run_library())
        except Exception as error:
            if not self._sent.failure and not self.is_retried(error):
                raise
            return replace(self._sent, value=None, error=error, failure=self._sent.failure or failure_in(error))
        finally:
            self._is_running = False
            _current.reset(token)
        # A library may return the failed response itself, or a stream that raises only when it is read.
        # Any other value after a failure is the work of the application's middleware.
        sent = self._sent
        is_cut_stream = sent.response is not None and sent.response.status < 300 and sent.error is not None
        if sent.failure and (value is sent.value or is_cut_stream):
            return replace(sent, value=value)
        return replace(sent, value=value, error=None, failure=None)
