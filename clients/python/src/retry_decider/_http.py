"""Subclasses of httpx's clients whose `send` retries.

A subclass, unlike a transport, keeps the proxies, mounts and socket options that its base sets up.
"""

from __future__ import annotations

import functools
import importlib
import importlib.util
import sys
from collections.abc import Callable
from contextvars import ContextVar
from typing import TYPE_CHECKING, Any

from ._call import Call
from ._client import Client
from ._errors import DECISION_KEY, OUTPUT_KEY, attach
from ._exchange import Exchange
from ._function import is_sdk_retry
from ._options import Options
from ._runtime import ASYNCIO, BLOCKING, Runtime, run_blocking

if TYPE_CHECKING:
    from httpx2 import Request

_FLAVOURS = ("httpx2", "httpx")

# The URL and error of this thread's or task's last call, if that ended without a response.
_given_up: ContextVar[tuple[object, Exception] | None] = ContextVar("retry_decider.given_up", default=None)


class _Retrying:
    _decider: tuple[Client, Options]
    _httpx: Any

    async def _send_with_retries(
        self, runtime: Runtime, send: Callable[[], Any], request: Request, stream: bool
    ) -> Any:
        client, options = self._decider
        given_up = _given_up.get()
        if is_sdk_retry(request):
            client.warn_of_sdk_retries()
            # With no response to put `x-should-retry` on, the SDK's retry is answered from here.
            if given_up and given_up[0] == request.url:
                raise given_up[1]
        if given_up:
            _given_up.set(None)

        for key in (DECISION_KEY, OUTPUT_KEY):  # Left from the last time this request was sent.
            request.extensions.pop(key, None)
        call = Call(client, options, runtime, request.url.host)
        outcome = await call.run(Exchange(call, self._httpx, request, send, stream))
        if outcome.decision and (response := outcome.value) is not None:
            response.headers["x-should-retry"] = "false"
            attach(outcome.decision, response.extensions, response.request.extensions)
        elif outcome.error:
            _given_up.set((request.url, outcome.error))
        return outcome.unwrap()


class _Blocking(_Retrying):
    def send(self, request: Request, *, stream: bool = False, **kwargs: Any) -> Any:
        send = functools.partial(super().send, request, stream=True, **kwargs)  # type: ignore[misc]
        return run_blocking(self._send_with_retries(BLOCKING, send, request, stream))


class _Async(_Retrying):
    async def send(self, request: Request, *, stream: bool = False, **kwargs: Any) -> Any:
        send = functools.partial(super().send, request, stream=True, **kwargs)  # type: ignore[misc]
        return await self._send_with_retries(ASYNCIO, send, request, stream)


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


@functools.cache
def _subclass(base: type, blocking: bool) -> type:
    name = "Client" if blocking else "AsyncClient"
    for httpx in map(sys.modules.get, _FLAVOURS):
        if httpx and isinstance(base, type) and issubclass(base, getattr(httpx, name)):
            return type(f"Retrying{name}", (_Blocking if blocking else _Async, base), {"_httpx": httpx})
    raise TypeError(f"base must be the class httpx2.{name} or httpx.{name}, or a subclass, not {base!r}")
