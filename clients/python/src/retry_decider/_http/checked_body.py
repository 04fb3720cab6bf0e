"""Reads the start of a response for a check, and then hands the whole body on as the check allows."""

from __future__ import annotations

import asyncio
import time
from abc import ABC, abstractmethod
from collections.abc import AsyncIterator, Iterator

from .. import _dialects as dialects
from .._response_check import ResponseCheck, Verdict
from .._runtime import run_blocking
from .message import Response

# What to raise for a body that the SDK would take for a whole answer.
_ERROR_MESSAGES = {
    Verdict.CUT: "stream ended before its final event: unexpected EOF",
    Verdict.FAILED_AFTER_OUTPUT: "the provider ended the stream with a failure as its finish reason",
}


class CheckedBody(ABC):
    """Takes the place of a response's body. Its start is read ahead, and its rest is checked as it passes.

    `check` is None for an error status, whose body is only collected for the decider. `deadline` is the call's.
    """

    def __init__(self, response: Response, check: ResponseCheck | None, deadline: float) -> None:
        self.held = bytearray()
        # What the application gets after the held bytes, once that is known.
        self.error: Exception | None = None
        self._response = response
        self._pieces = response.pieces()
        self._check = check
        self._deadline = deadline
        self._ended = False
        self._size = 0
        self._time_is_up = False

    async def hold(self) -> None:
        """Read until there is enough to judge, the body ends or breaks, or the time is up."""
        until = time.monotonic() + dialects.MAX_HELD_MS / 1000
        while self._needs_more():
            await self._read()
            if self._needs_more() and self._has_time_limit() and time.monotonic() >= until:
                self._stop_holding()

    async def read_all(self) -> None:
        """Read to the end, or to an error event, after which a stream may stay open."""
        while not self._ended and not self.has_error_event():
            await self._read()

    def has_error_event(self) -> bool:
        return self._check is not None and self._check.is_stream and self._check.verdict is Verdict.FAILED

    async def release(self) -> None:
        """Free the connection. What was held can still be read."""
        is_failure = self._check is None or self._check.verdict is Verdict.FAILED
        if not self._ended and not is_failure:
            self.error = self._response.cut_error("the rest of the body was discarded")
        self._ended = True
        await self._close()

    def _needs_more(self) -> bool:
        if self._ended or self._time_is_up:
            return False
        return self._check.verdict is Verdict.HOLD if self._check else self._size <= dialects.MAX_SEARCHED_BYTES

    def _has_time_limit(self) -> bool:
        return self._check is None or self._check.is_stream

    def _stop_holding(self) -> None:
        self._time_is_up = True
        if self._check:
            self._check.release()

    async def _read(self) -> None:
        """Add the next piece to what is held, or else note how the body ended."""
        try:
            piece = await self._next()
        except Exception as error:
            self._ended, self.error = True, error
            return
        self._ended = piece is None
        self.held += piece or b""
        self._size += len(piece or b"")
        if self._check:
            self._feed(self._check, piece)

    def _feed(self, check: ResponseCheck, piece: bytes | None) -> None:
        verdict = check.end() if piece is None else check.feed(piece)
        if verdict is Verdict.FAILED_AFTER_OUTPUT:  # An SDK would stop reading at the final event.
            unwanted = self._size - check.failure_end
            del self.held[max(0, len(self.held) - unwanted) :]
        if verdict in _ERROR_MESSAGES:
            self.error = self._response.cut_error(_ERROR_MESSAGES[verdict])
            vars(self.error)["body"] = check.body  # For `decide` and `retry`, which read it as they do an SDK's.
        elif check.awaits_output() and time.monotonic() > self._deadline:
            # Keep-alives defeat the libraries' timeouts, which are for each read.
            self.error = self._response.timeout_error("the call's deadline passed before any output")
        self._ended = self._ended or self.error is not None

    def _take_held(self) -> bytes:
        taken = bytes(self.held)
        self.held.clear()
        return taken

    @abstractmethod
    async def _next(self) -> bytes | None: ...

    @abstractmethod
    async def _close(self) -> None: ...


class BlockingCheckedBody(CheckedBody):
    """A blocking read cannot be put aside, so the time is checked only when bytes arrive."""

    def __iter__(self) -> Iterator[bytes]:
        while self.held or not self._ended:
            if self.held:
                yield self._take_held()
            else:
                run_blocking(self._read())
        if self.error:
            raise self.error

    def close(self) -> None:
        self._response.close()

    async def _next(self) -> bytes | None:
        return next(self._pieces, None)

    async def _close(self) -> None:
        self.close()


class AsyncCheckedBody(CheckedBody):
    _holding: asyncio.Task[None] | None = None
    _handed_on = False

    async def hold(self) -> None:
        if not self._has_time_limit():
            await super().hold()
            return
        # In a task, because a timeout that cancelled the read would close the connection.
        self._holding = asyncio.create_task(super().hold())
        await asyncio.wait([self._holding], timeout=dialects.MAX_HELD_MS / 1000)
        if self._holding.done():
            return
        if self._has_time_limit():
            self._stop_holding()
        else:  # The body has turned out to be a whole answer.
            await asyncio.wait([self._holding])

    async def __aiter__(self) -> AsyncIterator[bytes]:
        self._handed_on = True
        try:
            while self.held or not self._ended:
                if self.held:
                    yield self._take_held()
                elif self._holding and not self._holding.done():
                    await self._holding
                else:
                    await self._read()
            if self.error:
                raise self.error
        finally:
            await self._stop_reading()

    async def aclose(self) -> None:
        # Once handed on, the pieces are their reader's to close: another task may be inside them now.
        try:
            if not self._handed_on:
                await self._stop_reading()
        finally:
            await self._response.close()

    async def _stop_reading(self) -> None:
        holding, self._holding = self._holding, None
        if holding and holding.cancel():
            await asyncio.wait([holding])
        await self._pieces.aclose()

    async def _next(self) -> bytes | None:
        return await anext(self._pieces, None)

    async def _close(self) -> None:
        await self.aclose()
