"""Reads the start of a response for a check, and then hands the whole body on as the check allows."""

from __future__ import annotations

import asyncio
import functools
import math
import time
from collections.abc import AsyncIterator, Iterator
from typing import TYPE_CHECKING, Any

from . import _dialects as dialects
from ._response_check import ResponseCheck, Verdict
from ._runtime import run_blocking

if TYPE_CHECKING:
    from httpx2 import Response

_CUT = "stream ended before its final event: unexpected EOF"
_FAILED_FINISH = "the provider ended the stream with a failure as its finish reason"


def error_for(httpx: Any, check: ResponseCheck) -> Exception | None:
    """What to raise for a body that the SDK would take for a whole answer."""
    if check.verdict not in (Verdict.CUT, Verdict.FAILED_AFTER_OUTPUT):
        return None
    error: Exception = httpx.RemoteProtocolError(_CUT if check.verdict is Verdict.CUT else _FAILED_FINISH)
    vars(error)["body"] = check.body  # For `decide` and `retry`, which read it as they do an SDK's.
    return error


class ReadAhead:
    """Takes the place of `response.stream`. `httpx` is the module, httpx or httpx2, that made it.

    `check` is None for an error status, whose body is only collected for the decider.
    """

    def __init__(self, httpx: Any, response: Response, check: ResponseCheck | None, deadline: float) -> None:
        self.held = bytearray()
        self.error: Exception | None = None
        self._httpx = httpx
        self._check = check
        self._deadline = deadline
        self._ended = False
        self._size = 0
        self._hold_until = time.monotonic() + dialects.MAX_HELD_MS / 1000
        self._stream: Any = response.stream
        self._decoder = None
        if "content-encoding" in response.headers:
            # The check needs plain bytes, so the application gets those, under headers that fit them.
            self._decoder = httpx.Response(200, headers=response.headers, stream=self._stream)
            del response.headers["content-encoding"]
            response.headers.pop("content-length", None)
        self._chunks = self._open()

    @property
    def elapsed(self) -> Any:
        """httpx2 reads a response's duration off its stream."""
        return getattr(self._stream, "elapsed", None)

    async def hold(self) -> None:
        """Read until there is enough to judge, the body ends or breaks, or the time is up."""
        while self._needs_more() and not self._ended:
            await self._read()
            if self._has_time_limit() and not self._ended and time.monotonic() >= self._hold_until:
                self._stop_holding()

    async def release(self) -> None:
        """Free the connection. What was held can still be read."""
        is_failure = self._check is None or self._check.verdict is Verdict.FAILED
        if not self._ended and not is_failure:
            self.error = self._httpx.ReadError("the rest of the body was discarded")
        self._ended = True
        await self._close()

    def _needs_more(self) -> bool:
        if self._check:
            return self._check.verdict is Verdict.HOLD
        return self._size <= dialects.MAX_BODY_BYTES and self._hold_until > -math.inf

    def _has_time_limit(self) -> bool:
        return self._check is None or self._check.is_stream

    def _stop_holding(self) -> None:
        self._hold_until = -math.inf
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
            del self.held[max(0, len(self.held) - (self._size - check.failure_end)) :]
        self.error = error_for(self._httpx, check)
        # Keep-alives defeat httpx's timeouts, which are for each read.
        if self.error is None and check.awaits_output() and time.monotonic() > self._deadline:
            self.error = self._httpx.ReadTimeout("the call's deadline passed before any output")
        self._ended = self._ended or self.error is not None

    def _take_held(self) -> bytes:
        taken = bytes(self.held)
        self.held.clear()
        return taken

    def _open(self) -> Any:
        raise NotImplementedError

    async def _next(self) -> bytes | None:
        raise NotImplementedError

    async def _close(self) -> None:
        raise NotImplementedError


class _Blocking(ReadAhead):
    """A blocking read cannot be put aside, so the time is checked only when bytes arrive."""

    def __iter__(self) -> Iterator[bytes]:
        yield self._take_held()
        while not self._ended:
            run_blocking(self._read())
            yield self._take_held()
        if self.error:
            raise self.error

    def close(self) -> None:
        self._stream.close()

    def _open(self) -> Any:
        return self._decoder.iter_bytes() if self._decoder else iter(self._stream)

    async def _next(self) -> bytes | None:
        return next(self._chunks, None)

    async def _close(self) -> None:
        self.close()


class _Async(ReadAhead):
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
            if self._holding and not self._holding.done():
                yield self._take_held()
                await self._holding
            yield self._take_held()
            while not self._ended:
                await self._read()
                yield self._take_held()
            if self.error:
                raise self.error
        finally:
            await self._stop_reading()

    async def aclose(self) -> None:
        # Once handed on, the chunks are their reader's to close: another task may be inside them now.
        try:
            if not self._handed_on:
                await self._stop_reading()
        finally:
            await self._stream.aclose()

    async def _stop_reading(self) -> None:
        holding, self._holding = self._holding, None
        if holding and holding.cancel():
            await asyncio.wait([holding])
        await self._chunks.aclose()

    def _open(self) -> Any:
        return self._decoder.aiter_bytes() if self._decoder else aiter(self._stream)

    async def _next(self) -> bytes | None:
        return await anext(self._chunks, None)

    async def _close(self) -> None:
        await self.aclose()


@functools.cache
def read_ahead_class(httpx: Any, *, blocking: bool) -> type[ReadAhead]:
    """Each flavour of httpx accepts only streams that derive from its own base class."""
    bases = (_Blocking, httpx.SyncByteStream) if blocking else (_Async, httpx.AsyncByteStream)
    return type("ReadAhead", bases, {})
