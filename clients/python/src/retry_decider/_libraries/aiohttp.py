"""Fits a session of aiohttp 3.12 or later. Each attempt runs the whole request, and so has the whole timeout."""

from __future__ import annotations

from collections.abc import AsyncIterator, Awaitable, Callable
from typing import Any

import aiohttp
from multidict import CIMultiDict, CIMultiDictProxy
from yarl import URL

from .._call import Call
from .._client import Client
from .._http.exchange import Exchange
from .._http.message import Request, Response, read_headers, write_headers
from .._http.rerun import Rerun
from .._options import Options
from .._runtime import ASYNCIO

_Handler = Callable[[Any], Awaitable[Any]]


def fit(session: Any, client: Client, options: Options) -> None:
    if not hasattr(session, "_middlewares"):
        raise TypeError("wrap needs aiohttp 3.12 or later")

    async def request(*args: Any, middlewares: Any = None, **kwargs: Any) -> Any:
        async def send(native: Any, handler: _Handler) -> Any:
            body = await native.body.as_bytes() if isinstance(native.body, aiohttp.BytesPayload) else b""
            return await rerun.send(_Exchange(rerun.call, handler, native, body))

        chain = (*(session._middlewares if middlewares is None else middlewares), send)
        call = Call(client, options, ASYNCIO)
        rerun = Rerun(call, lambda: type(session)._request(session, *args, middlewares=chain, **kwargs))
        return await rerun.run()

    vars(session)["_request"] = request


class _Exchange(Exchange):
    def __init__(self, call: Call, handler: _Handler, native: Any, body: bytes) -> None:
        headers = read_headers(native.headers)
        super().__init__(call, Request(native.method, str(native.url), headers, body, _can_replay(native.body)))
        self._handler = handler
        self._native = native

    async def send(self, rewritten: Request | None) -> Response:
        native = self._native
        if rewritten:
            native.url = native.original_url = URL(rewritten.url, encoded=True)
            if rewritten.body != self.request.body:
                await native.update_body(rewritten.body)
            write_headers(native.headers, rewritten.headers)
        return _Response(await self._handler(native))

    def is_network_error(self, error: Exception) -> bool:
        # Before Python 3.11, asyncio's TimeoutError is no OSError.
        return isinstance(error, aiohttp.ClientError | OSError) or type(error).__name__ == "TimeoutError"


def _can_replay(body: Any) -> bool:
    """aiohttp closes a file once it has sent it."""
    if isinstance(body, aiohttp.MultipartWriter):
        return all(_can_replay(part) for part, *_ in body)
    return isinstance(body, bytes | aiohttp.BytesPayload | aiohttp.BytesIOPayload)


class _Response(Response):
    def __init__(self, native: Any) -> None:
        super().__init__(native, native.status, streamed=True)
        self._content = native.content
        self._body: Any = None

    async def pieces(self) -> AsyncIterator[bytes]:
        async for piece in self._content.iter_any():
            yield piece

    def replace_body(self, body: Any) -> None:
        self._body = body
        self.native.content = _Reader(body)

    async def read(self) -> None:
        await self.native.read()

    async def close(self) -> None:
        if self.native.closed:  # The body has come whole, and the connection is back in the pool.
            return
        self.native.close()
        if self._body:  # Closing has made the reader raise an error.
            self.replace_body(self._body)

    def set_status(self, status: int, reason: str) -> None:
        self.native.status, self.native.reason = status, reason

    def set_header(self, name: str, value: str | None) -> None:
        headers = CIMultiDict(self.native.headers)
        headers.popall(name, None)
        if value is not None:
            headers[name] = value
        self.native._headers = self.native._cache["headers"] = CIMultiDictProxy(headers)

    def cut_error(self, message: str) -> Exception:
        error: Exception = aiohttp.ClientPayloadError(message)
        return error

    def timeout_error(self, message: str) -> Exception:
        error: Exception = aiohttp.SocketTimeoutError(message)
        return error


class _NoFlowControl:
    """The protocol for a reader that pulls its data, and so never has too much."""

    def pause_reading(self, *_: object, **__: object) -> None: ...

    def resume_reading(self, *_: object, **__: object) -> None: ...


class _Reader(aiohttp.StreamReader):  # type: ignore[misc]
    """A CheckedBody in the place of a response's `content`."""

    def __init__(self, body: Any) -> None:
        super().__init__(_NoFlowControl(), limit=2**18)  # aiohttp's default, which bounds a line.
        self._pieces = aiter(body)

    async def _wait(self, func_name: str) -> None:
        """Every way of reading calls this when the buffer is empty."""
        try:
            self.feed_data(await anext(self._pieces))
        except StopAsyncIteration:
            self.feed_eof()
        except Exception as error:
            self.set_exception(error)
            raise
