"""Reads the start of a streamed response for a Screen, then hands the whole body on."""

from __future__ import annotations

import asyncio
import functools
import time
from collections.abc import AsyncIterator, Iterator
from typing import TYPE_CHECKING, Any

from ._shapes import Screen

if TYPE_CHECKING:
    from httpx2 import Response

# The longest that a body's start is kept from the application.
HOLD_S = 10.0
CUT = "stream ended before its final event: unexpected EOF"


class ReadAhead:
    """Takes the place of `response.stream`. `httpx` is the module, httpx or httpx2, that made it."""

    def __init__(self, httpx: Any, response: Response, screen: Screen) -> None:
        self.ended = False
        self.error: Exception | None = None
        self._httpx = httpx
        self._screen = screen
        self._held: list[bytes] = []
        self._stream: Any = response.stream
        self._decoder = None
        if "content-encoding" in response.headers:
            # The screen needs plain bytes, so the application gets those, under headers that fit them.
            self._decoder = httpx.Response(200, headers=response.headers, stream=self._stream)
            del response.headers["content-encoding"]
            response.headers.pop("content-length", None)
        self._chunks = self._open()

    @property
    def elapsed(self) -> Any:
        """httpx2 reads a response's duration off its stream."""
        return getattr(self._stream, "elapsed", None)

    async def hold(self) -> None:
        """Read until the screen has enough, the body ends or breaks, or the time is up."""
        until = time.monotonic() + HOLD_S
        try:
            while (chunk := await self._next()) is not None:
                self._held.append(chunk)
                if self._screen.feed(chunk) or time.monotonic() >= until:
                    return
            self.ended = True
            self._check_end()
        except Exception as error:
            self.error = error

    async def release(self) -> None:
        """Free the connection. What was held can still be read."""
        if not self.ended:
            self.error = self.error or self._httpx.ReadError("the rest of the body was discarded")
        await self._close()

    def _take_held(self) -> bytes:
        held, self._held = self._held, []
        return b"".join(held)

    def _check_end(self) -> None:
        if self._screen.is_cut():
            raise self._httpx.RemoteProtocolError(CUT)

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
        if self.error:
            raise self.error
        watch = self._screen.watch
        for chunk in self._chunks:
            watch(chunk)
            yield chunk
        self._check_end()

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
        if not self._screen.open_ended:
            await super().hold()
            return
        # In a task, because a timeout that cancelled the read would close the connection.
        self._holding = asyncio.create_task(super().hold())
        await asyncio.wait([self._holding], timeout=HOLD_S)

    async def __aiter__(self) -> AsyncIterator[bytes]:
        self._handed_on = True
        try:
            if self._holding and not self._holding.done():
                yield self._take_held()
                await self._holding
            yield self._take_held()
            if self.error:
                raise self.error
            watch = self._screen.watch
            async for chunk in self._chunks:
                watch(chunk)
                yield chunk
            self._check_end()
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
        if self._holding and self._holding.cancel():
            await asyncio.wait([self._holding])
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
