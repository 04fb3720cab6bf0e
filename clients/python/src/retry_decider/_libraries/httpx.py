"""Subclasses of the clients of httpx and httpx2 whose `send` retries.

A subclass, unlike a transport, keeps the proxies, mounts and socket options that its base sets up.
"""

from __future__ import annotations

import functools
import importlib
import importlib.util
import math
import ssl
import sys
from collections.abc import AsyncIterator, Callable, Iterator
from contextvars import ContextVar
from typing import Any

from .._call import Call
from .._client import Client
from .._errors import ENDING_KEY, OUTPUT_KEY, attribute, ending_of, is_sdk_retry
from .._http.exchange import Exchange
from .._http.message import Request, Response, write_headers
from .._options import Options
from .._request_info import is_inference_path
from .._routes import same_origin
from .._runtime import ASYNCIO, BLOCKING, Runtime, run_blocking

_FLAVOURS = ("httpx2", "httpx")
_TIMEOUT_STEPS = ("connect", "read", "write", "pool")
_ENCODING_HEADERS = ("content-encoding", "content-length")

# The URL and error of this thread's or task's last call, if that was given up without a response.
_given_up: ContextVar[tuple[object, Exception] | None] = ContextVar("retry_decider.given_up", default=None)


def new_http_client(
    client: Client, options: Options, base: type | None, kwargs: dict[str, Any], *, blocking: bool
) -> Any:
    base = base or _default_base(blocking)
    name = "Client" if blocking else "AsyncClient"
    httpx = flavour_of(base)
    if not (httpx and issubclass(base, getattr(httpx, name))):
        raise TypeError(f"base must be the class httpx2.{name} or httpx.{name}, or a subclass, not {base!r}")
    return fit(base(**kwargs), client, options)


def fit(http_client: Any, client: Client, options: Options, *, inference_only: bool = False) -> Any:
    if not isinstance(http_client, Retrying):
        http_client.__class__ = _subclass(http_client.__class__)
    http_client._decider = client, options
    http_client._inference_only = inference_only
    return http_client


def flavour_of(client_class: object) -> Any:
    """The module, httpx2 or httpx, that a client's class comes from. None if it comes from neither."""
    for httpx in filter(None, map(sys.modules.get, _FLAVOURS)):
        if isinstance(client_class, type) and issubclass(client_class, httpx.Client | httpx.AsyncClient):
            return httpx
    return None


def _default_base(blocking: bool) -> Any:
    """An imported SDK's own class has its flavour of httpx, its pool limits and its redirect setting."""
    # Anthropic's comes first: it adds TCP keep-alive, and OpenAI's SDK accepts it.
    for sdk in ("anthropic", "openai"):
        if sdk in sys.modules:
            return getattr(sys.modules[sdk], "DefaultHttpxClient" if blocking else "DefaultAsyncHttpxClient")
    for flavour in _FLAVOURS:
        if importlib.util.find_spec(flavour):
            return getattr(importlib.import_module(flavour), "Client" if blocking else "AsyncClient")
    raise ImportError("an HTTP client needs httpx2 or httpx: install one, or an SDK that brings it")


@functools.cache
def _subclass(base: type) -> type:
    mixin = _Blocking if issubclass(base, flavour_of(base).Client) else _Async
    return type(f"Retrying{base.__name__}", (mixin, base), {})


class Retrying:
    _decider: tuple[Client, Options]
    _inference_only: bool

    def send_once(self, request: Any, **kwargs: Any) -> Any:
        return super().send(request, **kwargs)  # type: ignore[misc]

    async def _send_with_retries(self, runtime: Runtime, request: Any, kwargs: dict[str, Any]) -> Any:
        if self._inference_only and not is_inference_path(request.url.raw_path.partition(b"?")[0].decode()):
            return await runtime.result(self.send_once(request, **kwargs))
        client, options = self._decider
        given_up = _given_up.get()
        if is_sdk_retry(request):
            client.warn_of_sdk_retries()
            # With no response to put `x-should-retry` on, the SDK's retry is answered from here.
            if given_up and given_up[0] == request.url:
                raise given_up[1]
        if given_up:
            _given_up.set(None)

        exchange = HttpxExchange(
            Call(client, options, runtime), flavour_of(type(self)), self.send_once, request, kwargs
        )
        try:
            return await exchange.run()
        except Exception as error:
            if ending_of(error):
                _given_up.set((request.url, error))
            raise


class _Blocking(Retrying):
    def send(self, request: Any, **kwargs: Any) -> Any:
        return run_blocking(self._send_with_retries(BLOCKING, request, kwargs))


class _Async(Retrying):
    async def send(self, request: Any, **kwargs: Any) -> Any:
        return await self._send_with_retries(ASYNCIO, request, kwargs)


class HttpxExchange(Exchange):
    """`httpx` is the module, httpx or httpx2. `send` is a client's own, and `kwargs` are for it."""

    def __init__(self, call: Call, httpx: Any, send: Callable[..., Any], native: Any, kwargs: dict[str, Any]) -> None:
        body = attribute(native, "content") or b""
        request = Request(
            native.method, str(native.url), dict(native.headers.items()), body, _can_replay(httpx, native)
        )
        super().__init__(call, request)
        self._httpx = httpx
        self._send = send
        self._native = native
        self._kwargs = kwargs

    async def send(self, rewritten: Request | None) -> Response:
        native, kwargs = self._native, self._kwargs | {"stream": True}
        for key in (ENDING_KEY, OUTPUT_KEY):  # Left from the last time this request was sent.
            native.extensions.pop(key, None)
        left_s = self.time_left_s()
        if left_s != math.inf:
            timeouts = native.extensions.get("timeout", {})
            native.extensions["timeout"] = {step: min(timeouts.get(step) or left_s, left_s) for step in _TIMEOUT_STEPS}
        if rewritten:
            native = self._build(rewritten)
        if not self.call.destination.has_callers_credentials:
            kwargs["auth"] = self._httpx.Auth()  # Or else httpx would add those of its own `auth`.
        response = await self.call.runtime.result(self._send(native, **kwargs))
        response_class = _BlockingResponse if self.call.runtime is BLOCKING else _AsyncResponse
        streamed = self._kwargs.get("stream", False) and not self._is_read_whole_by_sdk(response)
        return response_class(self._httpx, response, streamed=streamed)

    def is_network_error(self, error: Exception) -> bool:
        # httpx lets some TLS failures through as they came from ssl and anyio.
        is_tls_failure = isinstance(error, ssl.SSLError) or type(error).__name__ == "EndOfStream"
        return is_tls_failure or isinstance(error, self._httpx.HTTPError)

    def _is_read_whole_by_sdk(self, response: Any) -> bool:
        """Anthropic's SDK asks for a stream even when it reads the body at once, and retries if that is cut.

        An inference call needs no such care, since its answer is held until it is whole.
        """
        headers = self.request.headers
        is_plain_call = "x-stainless-retry-count" in headers and headers.get("x-stainless-raw-response") != "stream"
        is_json = response.headers.get("content-type", "").partition(";")[0] == "application/json"
        return is_plain_call and is_json and not self.info.inference

    def _build(self, request: Request) -> Any:
        headers, extensions = self._native.headers.copy(), dict(self._native.extensions)
        write_headers(headers, request.headers)
        if not same_origin(request.url, self.request.url):
            extensions.pop("sni_hostname", None)
        body = {"content": request.body} if request.body else {"stream": self._native.stream}
        return self._httpx.Request(request.method, request.url, headers=headers, extensions=extensions, **body)


def _can_replay(httpx: Any, request: Any) -> bool:
    """Bytes can be sent again, and so can a form whose files httpx can rewind."""
    if isinstance(request.stream, httpx.ByteStream):
        return True
    form = getattr(request.stream, "fields", None)
    return form is not None and all(_can_rewind(getattr(field, "file", b"")) for field in form)


def _can_rewind(file: Any) -> bool:
    return isinstance(file, str | bytes) or (hasattr(file, "seekable") and file.seekable())


class _HttpxResponse(Response):
    def __init__(self, httpx: Any, native: Any, *, streamed: bool) -> None:
        # An event hook may have read the body already.
        self._content: bytes | None = attribute(native, "content")
        super().__init__(native, native.status_code, streamed=streamed and self._content is None)
        self._httpx = httpx
        self._stream = native.stream
        self._removed_headers: dict[str, str] = {}

    def replace_body(self, body: Any) -> None:
        native = self.native
        native.stream = _stream_class(self._httpx)(body, self._stream)
        if self._content is not None:  # It is read once more, from the new stream.
            native.is_stream_consumed = native.is_closed = False
            del native._content
            vars(native).pop("_decoder", None)
        if "content-encoding" in native.headers:  # The body is decompressed already.
            self._removed_headers = {
                name: native.headers.pop(name) for name in _ENCODING_HEADERS if name in native.headers
            }

    def set_status(self, status: int, reason: str) -> None:
        self.native.status_code = status
        self.native.extensions["reason_phrase"] = reason.encode()

    def cut_error(self, message: str) -> Exception:
        error: Exception = self._httpx.RemoteProtocolError(message)
        return error

    def timeout_error(self, message: str) -> Exception:
        error: Exception = self._httpx.ReadTimeout(message)
        return error

    def places(self) -> list[dict[str, Any]]:
        return [self.native.extensions, self.native.request.extensions]

    def _source(self) -> Any:
        """A response that has the body as it came, and can decompress it."""
        if self._content is not None:
            return self._httpx.Response(200, content=self._content)
        encoding = self.native.headers.get("content-encoding", "identity")
        return self._httpx.Response(200, headers={"content-encoding": encoding}, stream=self._stream)


class _BlockingResponse(_HttpxResponse):
    def pieces(self) -> Any:
        return self._source().iter_bytes()

    def read(self) -> None:
        self.native.read()
        self.native.headers.update(self._removed_headers)

    def close(self) -> None:
        self._stream.close()


class _AsyncResponse(_HttpxResponse):
    def pieces(self) -> Any:
        return self._source().aiter_bytes()

    async def read(self) -> None:
        await self.native.aread()
        self.native.headers.update(self._removed_headers)

    async def close(self) -> None:
        await self._stream.aclose()


class _Stream:
    """A CheckedBody in the place of `original`, a response's stream."""

    def __init__(self, body: Any, original: Any) -> None:
        self._body = body
        self._original = original

    @property
    def elapsed(self) -> Any:
        """httpx2 reads a response's duration off its stream."""
        return getattr(self._original, "elapsed", None)

    def __iter__(self) -> Iterator[bytes]:
        pieces: Iterator[bytes] = iter(self._body)
        return pieces

    def __aiter__(self) -> AsyncIterator[bytes]:
        pieces: AsyncIterator[bytes] = aiter(self._body)
        return pieces

    def close(self) -> None:
        self._body.close()

    async def aclose(self) -> None:
        await self._body.aclose()


@functools.cache
def _stream_class(httpx: Any) -> type[_Stream]:
    """Each flavour of httpx accepts only streams that derive from its own base classes."""
    return type("Stream", (_Stream, httpx.SyncByteStream, httpx.AsyncByteStream), {})
