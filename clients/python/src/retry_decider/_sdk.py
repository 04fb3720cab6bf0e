"""Fits a client of the OpenAI or Anthropic SDK with the decider.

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
from contextvars import ContextVar
from dataclasses import replace
from typing import TYPE_CHECKING, Any, TypeVar

from ._call import Call, Outcome
from ._client import Client
from ._errors import attribute, causes, failure_in
from ._exchange import Exchange
from ._http import Retrying, flavour_of
from ._options import Options
from ._runtime import ASYNCIO, BLOCKING, Runtime, run_blocking

if TYPE_CHECKING:
    from httpx2 import Request

T = TypeVar("T")

# The method that holds an SDK's retry loop is the first of these that it has. Around it the SDK does what
# must be done only once, such as reading the iterators among a call's arguments.
_LOOP_METHODS = ("_request_with_retries", "_request", "request")
# What the SDKs retry when it comes from a token provider or a middleware, or from reading a body.
_RETRIED_ERRORS = {"APIConnectionError", "APIStatusError", "RetryableError"}


def wrap(sdk_client: T, client: Client, options: Options) -> T:
    copy_method = getattr(type(sdk_client), "copy", None)
    is_sdk = copy_method and hasattr(sdk_client, "request") and flavour_of(type(attribute(sdk_client, "_client")))
    if not (copy_method and is_sdk):
        raise TypeError(
            f"wrap takes a client of the OpenAI or Anthropic SDK, not {type(sdk_client).__name__}: "
            "give that decider.http_client(), or wrap its calls with decider.retry"
        )
    fitted: T = _fit(copy_method(sdk_client, max_retries=0), client, options)
    return fitted


def _fit(sdk: Any, client: Client, options: Options) -> Any:
    """Set attributes of the instance, because the SDKs look at a client's exact class."""
    sdk_class = type(sdk)
    loop_name = next(name for name in _LOOP_METHODS if hasattr(sdk_class, name))
    loop = functools.partial(getattr(sdk_class, loop_name), sdk)
    blocking = not inspect.iscoroutinefunction(loop)
    runtime = BLOCKING if blocking else ASYNCIO

    async def request(*args: Any, **kwargs: Any) -> Any:
        call = Call(client, options, runtime)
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


class _Interrupt(BaseException):
    """Leaves the SDK before anything is sent. It is no Exception, so that the SDK does not translate it."""


class _SdkRequest:
    """One call through an SDK, as the work of a Call."""

    def __init__(
        self, call: Call, sdk: Any, loop: Callable[..., Any], /, cast_to: Any, options: Any, **kwargs: Any
    ) -> None:
        self._call = call
        self._sdk = sdk
        self._options = options = copy.copy(options)
        options.max_retries = 0  # Some frameworks set the client's own.
        if options.method.lower() != "get":
            options.idempotency_key = options.idempotency_key or f"stainless-python-retry-{uuid.uuid4()}"
        self._run_sdk: Callable[[], Any] = lambda: loop(cast_to=cast_to, options=copy.copy(options), **kwargs)
        self._renewed_token = False
        self._refusal: Exception | None = None
        # The attempt's latest request, and how that ended.
        self._exchange: Exchange | None = None
        self._sent: Outcome | None = None
        self.view: object = None
        # A file that is the whole body is sent again from where it first stood.
        can_rewind = attribute(options, "content", "seekable") and options.content.seekable()
        self._content_position = options.content.tell() if can_rewind else None

    async def run(self) -> Any:
        outcome = await self._call.run(self)
        if outcome.decision and self._exchange:
            self._exchange.note_given_up()
        return outcome.unwrap()

    async def attempt(self) -> Outcome:
        try:
            outcome = await self._run_once()
        except _Interrupt:
            if self._refusal:
                raise self._refusal from self._refusal.__cause__
            # The request is made anew after the wait in the line, which its token may not outlast.
            await self._call.wait_to_start()
            outcome = await self._run_once()
        if self._should_renew_token(outcome):
            self._renewed_token = True
            await outcome.discard()
            outcome = await self._run_once()
        return outcome

    def replayable(self) -> bool:
        return self._exchange is None or self._exchange.replayable() or self._content_position is not None

    async def send(self, httpx: Any, send: Callable[..., Any], request: Request, stream: bool) -> Any:
        """Make the attempt that the SDK asks its httpx client for."""
        self._exchange = exchange = Exchange(self._call, httpx, send, request, stream)
        self._sent = None
        if not self._call.has_begun:
            exchange.begin()
            if self._call.is_held():
                raise _Interrupt
            try:
                await self._call.wait_to_start()
            except Exception as refusal:
                self._refusal = refusal
                raise _Interrupt from None
        self._sent = await exchange.attempt()
        return self._sent.unwrap()

    async def _run_once(self) -> Outcome:
        if self._content_position is not None:
            self._options.content.seek(self._content_position)
        self._sent, self.view = None, self._sdk._client
        token = _sdk_request.set(self)
        try:
            value = await self._call.runtime.result(self._run_sdk())
        except Exception as error:
            return self._failed(error)
        finally:
            self.view = None  # A task that the attempt started keeps the context.
            _sdk_request.reset(token)
        return self._returned(value)

    def _returned(self, value: Any) -> Outcome:
        sent: Outcome = self._sent or Outcome()
        # The SDK returns a stream that was cut before output, and raises only when that is read.
        # After any other failure, a value is the work of a middleware.
        is_unread_failure = sent.failure and sent.response is not None and sent.response.is_success
        return replace(sent, value=value, error=None, failure=sent.failure if is_unread_failure else None)

    def _failed(self, error: Exception) -> Outcome:
        sent: Outcome = self._sent or Outcome()
        names = {base.__name__ for link in causes(error) for base in type(link).__mro__}
        if not sent.failure and not names & _RETRIED_ERRORS:
            raise error
        return replace(sent, value=None, error=error, failure=sent.failure or failure_in(error))

    def _should_renew_token(self, outcome: Outcome) -> bool:
        """Anthropic's SDK drops a token that gets a 401, and tries once more with a new one."""
        is_refused = outcome.failure is not None and outcome.failure.status == 401
        has_tokens = attribute(self._sdk, "credentials") and attribute(self._sdk, "custom_auth")
        return bool(is_refused and has_tokens and not self._renewed_token and self.replayable())


_sdk_request: ContextVar[_SdkRequest | None] = ContextVar("retry_decider.sdk_request", default=None)


class _View:
    """Shares all its state with the application's httpx client, which is left as it was."""

    _original: Any

    def __del__(self) -> None:
        """The original closes itself, if it is to, when both are gone."""

    async def _send(self, runtime: Runtime, request: Request, stream: bool, kwargs: dict[str, Any]) -> Any:
        original, sdk_request = self._original, _sdk_request.get()
        if sdk_request is None or sdk_request.view is not self:
            return await runtime.result(original.send(request, stream=stream, **kwargs))
        send_once = original.send_once if isinstance(original, Retrying) else original.send
        send = functools.partial(send_once, stream=True, **kwargs)
        return await sdk_request.send(flavour_of(type(original)), send, request, stream)


class _BlockingView(_View):
    def send(self, request: Request, *, stream: bool = False, **kwargs: Any) -> Any:
        return run_blocking(self._send(BLOCKING, request, stream, kwargs))


class _AsyncView(_View):
    async def send(self, request: Request, *, stream: bool = False, **kwargs: Any) -> Any:
        return await self._send(ASYNCIO, request, stream, kwargs)


def _view_of(http_client: Any, blocking: bool) -> _View:
    if isinstance(http_client, _View):
        return http_client
    base: type = type(http_client)
    view: _View = object.__new__(_view_class(base, blocking))
    view.__dict__ = vars(http_client)
    view._original = http_client
    return view


@functools.cache
def _view_class(base: type, blocking: bool) -> type[_View]:
    # `_original` is a slot, so that it stays out of the shared attributes.
    return type(base.__name__, (_BlockingView if blocking else _AsyncView, base), {"__slots__": ("_original",)})
