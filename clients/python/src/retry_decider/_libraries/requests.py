"""Fits a session of requests."""

from __future__ import annotations

import math
from contextvars import ContextVar
from typing import Any

import requests
import urllib3

from .._call import Call
from .._client import Client
from .._http.exchange import Exchange
from .._http.message import Request, Response, read_headers, write_headers
from .._options import Options
from .._runtime import BLOCKING, run_blocking
from .urllib3 import Urllib3Response

# The session that is making an attempt. It follows redirects by calling its own `send`.
_sending: ContextVar[Any] = ContextVar("retry_decider.sending", default=None)


def fit(session: Any, client: Client, options: Options) -> None:
    def send(request: Any, **kwargs: Any) -> Any:
        if _sending.get() is session:
            return type(session).send(session, request, **kwargs)
        return run_blocking(_Exchange(Call(client, options, BLOCKING), session, request, kwargs).run())

    session.send = send


class _Exchange(Exchange):
    def __init__(self, call: Call, session: Any, native: Any, kwargs: dict[str, Any]) -> None:
        body = native.body.encode() if isinstance(native.body, str) else native.body or b""
        self._is_file = isinstance(native._body_position, int)
        is_bytes = isinstance(body, bytes)
        headers = read_headers(native.headers)
        super().__init__(
            call, Request(native.method, native.url, headers, body if is_bytes else b"", is_bytes or self._is_file)
        )
        self._session = session
        self._native = native
        self._kwargs = kwargs

    async def send(self, rewritten: Request | None) -> Response:
        session, native, kwargs = self._session, self._native, self._kwargs | {"stream": True}
        if self._is_file:
            requests.utils.rewind_body(native)
        if self.time_left_s() != math.inf:
            kwargs["timeout"] = _cut_timeout(kwargs.get("timeout"), self.time_left_s())
        if rewritten:
            native = native.copy()
            native.url, native.body = rewritten.url, rewritten.body or native.body
            write_headers(native.headers, rewritten.headers)
            proxies = kwargs.get("proxies", session.proxies)
            kwargs["proxies"] = requests.utils.resolve_proxies(native, proxies, session.trust_env)
        if not self.call.destination.has_callers_credentials:
            native._cookies = requests.cookies.RequestsCookieJar()  # A redirect would send them.
        token = _sending.set(session)
        try:
            response = type(session).send(session, native, **kwargs)
        finally:
            _sending.reset(token)
        return _Response(response, streamed=self._kwargs.get("stream", session.stream))

    def is_network_error(self, error: Exception) -> bool:
        # A malformed URL or header is a RequestException too, but also a ValueError.
        is_library_error = isinstance(error, requests.RequestException | urllib3.exceptions.HTTPError)
        return is_library_error and not isinstance(error, ValueError)


def _cut_timeout(timeout: Any, left_s: float) -> Any:
    """A timeout of requests is None, a number, a pair of those, or an object of urllib3's, which is left alone."""
    if isinstance(timeout, tuple):
        return tuple(_cut_timeout(step, left_s) for step in timeout)
    return min(timeout or left_s, left_s) if isinstance(timeout, int | float | None) else timeout


class _Response(Urllib3Response):
    UNREAD = False

    def replace_body(self, body: Any) -> None:
        super().replace_body(body)
        self.native._content_consumed = False
