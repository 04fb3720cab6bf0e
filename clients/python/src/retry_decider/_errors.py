"""Reads other libraries' exceptions by their shape, and carries a decision on them."""

import errno
import json
import socket
import ssl
import time
import traceback
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from ._dialects import MAX_BODY_BYTES
from ._text import MAX_VALUE_BYTES, clip, redact
from ._types import Decision, Failure

_MAX_CHAIN = 12
_MAX_ERROR_BYTES = 8 * 1024
# The name of an Ending's place, both among an exception's attributes and in httpx's extensions.
ENDING_KEY = "retry_decider.ending"
# Set in the same places once a stream has been handed to the application.
OUTPUT_KEY = "retry_decider.output_started"
ROUTE_HEADER = "x-decider-route"

# Where libraries' errors and streams keep their response.
_RESPONSE_PATHS = ((), ("response",), ("http_response",), ("raw_response",))
# The errors of httpx, urllib3, aiohttp and botocore that come before any of the request is sent.
_CONNECT_ERRORS = {
    "ConnectError",
    "ConnectTimeout",
    "PoolTimeout",
    "NewConnectionError",
    "ClientConnectorError",
    "EndpointConnectionError",
    "ConnectTimeoutError",
}


class Ending(NamedTuple):
    """The decision that ended a call, the route whose error it gave, and when, on the monotonic clock."""

    decision: Decision
    route: str | None
    at: float


def attribute(value: object, *path: str) -> Any:
    """The attribute at `path`, or None. httpx has properties that raise when they are unset."""
    try:
        for name in path:
            value = getattr(value, name)
    except Exception:
        return None
    return value


def causes(error: BaseException) -> list[BaseException]:
    """The error and its causes, outermost first. A cancellation, asyncio's way to a timeout, is left out."""
    chain = [error]
    for link in chain:
        members = link.args[1] if type(link).__name__ == "ExceptionGroup" else ()
        for cause in (link.__cause__ or _translated(link), *link.args, *members):
            is_new = not any(cause is known for known in chain)
            if isinstance(cause, Exception) and is_new and len(chain) < _MAX_CHAIN:
                chain.append(cause)
    return chain


def _translated(error: BaseException) -> BaseException | None:
    """The error that a library caught and raised its own for, without naming it as the cause.

    No other `__context__` counts: a fallback in an application's `except` block would inherit the first
    provider's error.
    """
    caught_in = attribute(error.__context__, "__traceback__", "tb_frame", "f_globals") or {}
    library = type(error).__module__.partition(".")[0]
    is_library = library not in ("builtins", "__main__")
    catcher = caught_in.get("__name__", "").partition(".")[0]
    return error.__context__ if is_library and catcher == library else None


def describe(error: BaseException | str) -> str:
    """The cause chain as one text, with type names and codes, and without secrets."""
    if isinstance(error, str):
        return clip(redact(error[: 2 * _MAX_ERROR_BYTES]), _MAX_ERROR_BYTES)
    chain = causes(error)
    # A library's message repeats the body, where an echoed request would pass for the error's own words.
    has_body = [bool(_body(link)) for link in chain]
    links = (_describe_link(link, any(has_body[index:])) for index, link in enumerate(chain))
    return clip("; caused by ".join(links), _MAX_ERROR_BYTES)


def _describe_link(error: BaseException, name_only: bool) -> str:
    parts = [type(error).__name__]
    if isinstance(error, OSError) and not isinstance(error, ssl.SSLError):
        parts.append(errno.errorcode.get(error.errno or 0, ""))
    if not name_only:
        with suppress(Exception):
            parts.append(clip(redact(str(error)[:_MAX_ERROR_BYTES]), 2 * MAX_VALUE_BYTES))
    return ": ".join(filter(None, parts))


def failure_in(error: BaseException) -> Failure:
    """The facts that an exception holds.

    The innermost response wins, since a framework's own error has a status of its making and no headers.
    """
    found = [_response_in(link) for link in reversed(causes(error))]
    failure = next((failure for failure in found if failure.status or failure.body), Failure())
    failure.body = failure.body or next((other.body for other in found if other.body), "")
    failure.error = error
    return failure


def _response_in(error: BaseException) -> Failure:
    holders = [attribute(error, *path) for path in reversed(_RESPONSE_PATHS)]
    statuses = [attribute(holder, name) for holder in holders for name in ("status_code", "status")]
    all_headers = [attribute(holder, "headers") for holder in holders]
    metadata = _botocore_response(error).get("ResponseMetadata", {})
    statuses.append(metadata.get("HTTPStatusCode"))
    all_headers.append(metadata.get("HTTPHeaders"))
    return Failure(
        status=next((int(status) for status in statuses if _is_status(status)), 0),
        headers=next((headers for headers in all_headers if hasattr(headers, "items") and headers), {}),
        body=clip(_body(error), MAX_BODY_BYTES),
    )


def _is_status(value: object) -> bool:
    return isinstance(value, int) and 100 <= value <= 999


def _body(error: BaseException) -> str | bytes:
    for body in _possible_bodies(error):
        if isinstance(body, str | bytes) and body:
            return body
        if isinstance(body, dict) and body:
            # OpenAI's SDK keeps the body's `error` field alone; others keep the whole body.
            with suppress(TypeError, ValueError):
                return json.dumps(body if "error" in body else {"error": body}, ensure_ascii=False)
    return ""


def _possible_bodies(error: BaseException) -> Iterator[object]:
    library = type(error).__module__
    if library.startswith("google.genai"):  # For an error inside a stream, the response is the stream's.
        yield attribute(error, "details")
    yield attribute(error, "response", "content")
    yield attribute(error, "body")
    yield {name.lower(): value for name, value in _botocore_response(error).get("Error", {}).items()}
    aiohttp_response = _aiohttp_response(error)
    yield attribute(aiohttp_response, "_body")
    yield b"".join(attribute(aiohttp_response, "content", "_buffer") or ())  # What had arrived, unread.


def _botocore_response(error: BaseException) -> Mapping[str, Any]:
    response = attribute(error, "response")
    return response if isinstance(response, dict) and hasattr(error, "operation_name") else {}


def _aiohttp_response(error: object) -> Any:
    """aiohttp's error lacks the response, but was raised by its method."""
    if not (isinstance(error, BaseException) and type(error).__module__.startswith("aiohttp")):
        return None
    frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)]
    return frames[-1].f_locals.get("self") if frames and frames[-1].f_code.co_name == "raise_for_status" else None


def request_in(error: BaseException) -> Any:
    """The request that an error is about, as httpx, requests or aiohttp has it, or None."""
    paths = (("request",), ("response", "request"), ("raw_response", "request"), ("request_info",))
    requests = (attribute(link, *path) for link in reversed(causes(error)) for path in paths)
    return next((request for request in requests if attribute(request, "url")), None)


def was_retried_by_sdk(error: BaseException) -> bool:
    botocore_retries = _botocore_response(error).get("ResponseMetadata", {}).get("RetryAttempts")
    return bool(botocore_retries) or is_sdk_retry(request_in(error))


def is_sdk_retry(request: object) -> bool:
    """Whether the OpenAI or Anthropic SDK made this request as a retry of its own."""
    get = attribute(request, "headers", "get")
    return bool(get and get("x-stainless-retry-count", "0") != "0")


def never_connected(error: object) -> bool:
    return isinstance(error, BaseException) and any(
        isinstance(link, ConnectionRefusedError | socket.gaierror) or type(link).__name__ in _CONNECT_ERRORS
        for link in causes(error)
    )


def follows_output(error: BaseException) -> bool:
    """Whether the error broke a stream that the HTTP layer had handed on."""
    return any(OUTPUT_KEY in place for place in _places(error))


def attach(decision: Decision, route: str | None, *places: dict[str, Any]) -> None:
    for place in places:
        place[ENDING_KEY] = Ending(decision, route, time.monotonic())


def ending_of(subject: object) -> Ending | None:
    endings = (place.get(ENDING_KEY) for place in _places(subject))
    return next((ending for ending in endings if isinstance(ending, Ending)), None)


def _places(subject: object) -> Iterator[dict[str, Any]]:
    """Wherever this client may have noted something about an error, a response or a stream."""
    for link in _links(subject):
        # OpenAI's error for an event has the request alone.
        holders = [attribute(link, *path) for path in (*_RESPONSE_PATHS, ("request",))]
        for holder in (*holders, _aiohttp_response(link)):
            for name in ("__dict__", "extensions"):
                place = attribute(holder, name)
                if isinstance(place, dict):
                    yield place


def decision_of(error_or_response: object) -> Decision | None:
    """The decision that ended a call, from the error it raised or the response or stream it returned."""
    ending = ending_of(error_or_response)
    return ending.decision if ending else None


def route_of(error_or_response: object) -> str | None:
    """The name of the route that gave a response, a stream or an error. None if the call had no routes."""
    ending = ending_of(error_or_response)
    if ending and ending.route:
        return ending.route
    links = _links(error_or_response)
    all_headers = [attribute(link, *path, "headers") for link in links for path in _RESPONSE_PATHS]
    if isinstance(error_or_response, dict):  # An answer of boto3's.
        all_headers.append(error_or_response.get("ResponseMetadata", {}).get("HTTPHeaders"))
    names = (headers.get(ROUTE_HEADER) for headers in all_headers if isinstance(headers, Mapping))
    return next(filter(None, names), None)


def _links(subject: object) -> list[Any]:
    return causes(subject) if isinstance(subject, BaseException) else [subject]
