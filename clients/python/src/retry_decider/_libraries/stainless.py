"""Fits a client of the OpenAI or Anthropic SDK, or of another that Stainless has generated.

Each attempt runs the SDK's own request from its start, with the SDK's retries off. So its timeout, its
middleware, its token provider and its signing apply to each attempt, as they do when it retries by
itself. The client's httpx client is replaced by a view of it, through which the attempt sees the exchange.
"""

from __future__ import annotations

import copy
import functools
import inspect
import uuid
from collections.abc import Callable
from typing import Any

from .._call import Call, Outcome
from .._client import Client
from .._errors import attribute, causes
from .._http.rerun import Rerun
from .._options import Options
from .._runtime import ASYNCIO, BLOCKING, Runtime, run_blocking
from .httpx import HttpxExchange, Retrying, flavour_of

# The method that holds an SDK's retry loop is the first of these that it has. Around it the SDK does what
# must be done only once, such as reading the iterators among a call's arguments.
_LOOP_METHODS = ("_request_with_retries", "_request", "request")
# What the SDKs retry when it comes from a token provider or a middleware, or from reading a body.
_RETRIED_ERRORS = {"APIConnectionError", "APIStatusError", "RetryableError"}


def is_client(subject: object) -> bool:
    has_methods = all(hasattr(type(subject), name) for name in ("copy", "request", "_should_retry"))
    return has_methods and flavour_of(type(attribute(subject, "_client"))) is not None


def wrap(sdk: Any, client: Client, options: Options) -> Any:
    clone = _clone(sdk)
    clone.max_retries = 0
    return _fit(clone, client, options)


def _clone(sdk: Any) -> Any:
    """The SDK's own `copy`, made whole. Alone it drops some settings, and calls a subclass's constructor wrongly."""
    sdk_class = next(base for base in type(sdk).__mro__ if "copy" in vars(base))
    original = copy.copy(sdk)
    original.__class__ = sdk_class
    clone = original.__class__.copy(original)
    clone.__class__ = type(sdk)
    # The objects that the copy has made, or will make on first use, stay its own: they send through it.
    for name, value in vars(sdk).items():
        is_made_on_use = isinstance(getattr(type(sdk), name, None), functools.cached_property)
        is_plain = isinstance(value, str | int | float | None)
        if not is_made_on_use and (is_plain or vars(clone).get(name) is None):
            vars(clone)[name] = value
    return clone


def _fit(sdk: Any, client: Client, options: Options) -> Any:
    """Set attributes of the instance, because the SDKs look at a client's exact class."""
    sdk_class = type(sdk)
    loop_name = next(name for name in _LOOP_METHODS if hasattr(sdk_class, name))
    blocking = not inspect.iscoroutinefunction(getattr(sdk_class, loop_name))

    async def request(*args: Any, **kwargs: Any) -> Any:
        call = Call(client, options, BLOCKING if blocking else ASYNCIO)
        # It is looked up for each call, since instrumentation may have replaced it by now.
        loop = getattr(sdk_class, loop_name).__get__(sdk)
        return await _SdkRequest(call, sdk, loop, *args, **kwargs).run()

    def request_blocking(*args: Any, **kwargs: Any) -> Any:
        return run_blocking(request(*args, **kwargs))

    @functools.wraps(sdk_class.copy.__get__(sdk))
    def copy_fitted(**kwargs: Any) -> Any:
        return _fit(sdk_class.copy(sdk, **kwargs), client, options)

    setattr(sdk, loop_name, request_blocking if blocking else request)
    sdk.copy = sdk.with_options = copy_fitted
    sdk._client = _view_of(sdk._client, blocking)
    return sdk


class _SdkRequest(Rerun):
    """`cast_to`, `options` and `kwargs` are the arguments of the SDK's `loop`."""

    def __init__(
        self, call: Call, sdk: Any, loop: Callable[..., Any], /, cast_to: Any, options: Any, **kwargs: Any
    ) -> None:
        options = copy.copy(options)
        options.max_retries = 0  # Some frameworks set the client's own.
        if options.method.lower() != "get":  # The SDK would make a new key for each attempt.
            options.idempotency_key = options.idempotency_key or f"stainless-python-retry-{uuid.uuid4()}"
        super().__init__(call, lambda: loop(cast_to=cast_to, options=copy.copy(options), **kwargs), sdk._client)
        self._sdk = sdk
        self._renewed_token = False
        # A file that is the whole body is sent again from where it first stood.
        self._file = attribute(options, "content")
        can_rewind = attribute(self._file, "seekable") and self._file.seekable()
        self._file_position = self._file.tell() if can_rewind else None

    async def attempt(self) -> Outcome:
        outcome = await super().attempt()
        if not self._should_renew_token(outcome):
            return outcome
        self._renewed_token = True
        await outcome.discard()
        return await self.run_once()

    async def run_once(self) -> Outcome:
        if self._file_position is not None:
            self._file.seek(self._file_position)
        return await super().run_once()

    def replayable(self) -> bool:
        return super().replayable() or self._file_position is not None

    def is_retried(self, error: Exception) -> bool:
        return any(base.__name__ in _RETRIED_ERRORS for link in causes(error) for base in type(link).__mro__)

    def _should_renew_token(self, outcome: Outcome) -> bool:
        """Anthropic's SDK drops a token that gets a 401, and tries once more with a new one."""
        is_refused = outcome.failure is not None and outcome.failure.status == 401
        has_tokens = attribute(self._sdk, "credentials") and attribute(self._sdk, "custom_auth")
        return bool(is_refused and has_tokens and not self._renewed_token and self.replayable())


class _View:
    """Shares all its state with the application's httpx client, which is left as it was."""

    _original: Any

    def __del__(self) -> None:
        """The original closes itself, if it is to, when both are gone."""

    async def _send(self, runtime: Runtime, request: Any, kwargs: dict[str, Any]) -> Any:
        original, rerun = self._original, Rerun.current(self)
        if rerun is None:
            return await runtime.result(original.send(request, **kwargs))
        send = original.send_once if isinstance(original, Retrying) else original.send
        return await rerun.send(HttpxExchange(rerun.call, flavour_of(type(original)), send, request, kwargs))


class _BlockingView(_View):
    def send(self, request: Any, **kwargs: Any) -> Any:
        return run_blocking(self._send(BLOCKING, request, kwargs))


class _AsyncView(_View):
    async def send(self, request: Any, **kwargs: Any) -> Any:
        return await self._send(ASYNCIO, request, kwargs)


def _view_of(http_client: Any, blocking: bool) -> _View:
    if isinstance(http_client, _View):
        return http_client
    view: _View = object.__new__(_view_class(http_client.__class__, blocking))
    view.__dict__ = vars(http_client)
    view._original = http_client
    return view


@functools.cache
def _view_class(base: type, blocking: bool) -> type[_View]:
    # `_original` is a slot, so that it stays out of the shared attributes.
    return type(base.__name__, (_BlockingView if blocking else _AsyncView, base), {"__slots__": ("_original",)})
