"""Subclasses of httpx's clients whose `send` retries.

A subclass, unlike a transport, keeps the proxies, mounts and socket options that its base sets up.
"""

from __future__ import annotations

import functools
import importlib
import importlib.util
import sys
from contextvars import ContextVar
from typing import TYPE_CHECKING, Any

from ._call import Call
from ._client import Client
from ._errors import is_sdk_retry
from ._exchange import Exchange
from ._options import Options
from ._runtime import ASYNCIO, BLOCKING, Runtime, run_blocking

if TYPE_CHECKING:
    from httpx2 import Request

_FLAVOURS = ("httpx2", "httpx")

# The URL and error of this thread's or task's last call, if that ended without a response.
_given_up: ContextVar[tuple[object, Exception] | None] = ContextVar("retry_decider.given_up", default=None)


class Retrying:
    _decider: tuple[Client, Options]

    def send_once(self, request: Request, **kwargs: Any) -> Any:
        return super().send(request, **kwargs)  # type: ignore[misc]

    async def _send_with_retries(self, runtime: Runtime, request: Request, stream: bool, kwargs: dict[str, Any]) -> Any:
        client, options = self._decider
        given_up = _given_up.get()
        if is_sdk_retry(request):
            client.warn_of_sdk_retries()
            # With no response to put `x-should-retry` on, the SDK's retry is answered from here.
            if given_up and given_up[0] == request.url:
                raise given_up[1]
        if given_up:
            _given_up.set(None)

        call = Call(client, options, runtime)
        send = functools.partial(self.send_once, stream=True, **kwargs)
        exchange = Exchange(call, flavour_of(type(self)), send, request, stream)
        outcome = await call.run(exchange)
        if outcome.decision:
            exchange.note_given_up()
        if outcome.error and outcome.value is None:
            _given_up.set((request.url, outcome.error))
        return outcome.unwrap()


class _Blocking(Retrying):
    def send(self, request: Request, *, stream: bool = False, **kwargs: Any) -> Any:
        return run_blocking(self._send_with_retries(BLOCKING, request, stream, kwargs))


class _Async(Retrying):
    async def send(self, request: Request, *, stream: bool = False, **kwargs: Any) -> Any:
        return await self._send_with_retries(ASYNCIO, request, stream, kwargs)


def new_http_client(
    client: Client, options: Options, base: type | None, kwargs: dict[str, Any], *, blocking: bool
) -> Any:
    http_client = _subclass(base or _default_base(blocking), blocking)(**kwargs)
    http_client._decider = client, options
    return http_client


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


def flavour_of(client_class: object) -> Any:
    """The module, httpx2 or httpx, that a client's class comes from. None if it comes from neither."""
    for httpx in filter(None, map(sys.modules.get, _FLAVOURS)):
        if isinstance(client_class, type) and issubclass(client_class, httpx.Client | httpx.AsyncClient):
            return httpx
    return None


@functools.cache
def _subclass(base: type, blocking: bool) -> type:
    name = "Client" if blocking else "AsyncClient"
    httpx = flavour_of(base)
    if not (httpx and issubclass(base, getattr(httpx, name))):
        raise TypeError(f"base must be the class httpx2.{name} or httpx.{name}, or a subclass, not {base!r}")
    return type(f"Retrying{name}", (_Blocking if blocking else _Async, base), {})
