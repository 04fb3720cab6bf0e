"""Reads other libraries' exceptions by their shape, and carries a decision on them."""

import errno
import json
import ssl
import time
from collections.abc import Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from ._facts import MAX_ERROR_BYTES, MAX_VALUE_BYTES, clip, redact
from ._types import Decision

_MAX_CHAIN = 12
# The name of a decision's place, both among an exception's attributes and in httpx's extensions.
DECISION_KEY = "retry_decider.decision"
# Set in a request's extensions once its event stream has been handed to the application.
OUTPUT_KEY = "retry_decider.output_started"


class Reply(NamedTuple):
    """What the provider sent with a failure."""

    status: int = 0
    headers: Mapping[str, str] = {}
    body: str | bytes = ""


class Verdict(NamedTuple):
    """A decision that ended a call, and when, on the monotonic clock."""

    decision: Decision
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
    """The error and its causes, outermost first.

    `__context__` is not followed: a fallback called in an `except` block would inherit the first
    provider's error. Nor is a cancellation, which is how asyncio brings about a timeout.
    """
    chain = [error]
    for link in chain:
        members = link.args[1] if type(link).__name__ == "ExceptionGroup" else ()
        for cause in (link.__cause__, *link.args, *members):
            if isinstance(cause, Exception) and cause not in chain and len(chain) < _MAX_CHAIN:
                chain.append(cause)
    return chain


def describe(error: BaseException | str) -> str:
    """The cause chain as one text, with type names and codes, and without secrets."""
    if isinstance(error, str):
        return clip(redact(error[: 2 * MAX_ERROR_BYTES]), MAX_ERROR_BYTES)
    return clip("; caused by ".join(map(_describe_link, causes(error))), MAX_ERROR_BYTES)


def _describe_link(error: BaseException) -> str:
    parts = [type(error).__name__]
    if isinstance(error, OSError) and not isinstance(error, ssl.SSLError):
        parts.append(errno.errorcode.get(error.errno or 0, ""))
    # An SDK's message repeats the body, where an echoed request would pass for the error's own words.
    if not _body(error):
        with suppress(Exception):
            parts.append(clip(redact(str(error)[:MAX_ERROR_BYTES]), 2 * MAX_VALUE_BYTES))
    return ": ".join(filter(None, parts))


def reply_in(error: BaseException) -> Reply:
    """The response in an error of the OpenAI or Anthropic SDK, httpx, requests, or one shaped like them."""
    for link in causes(error):
        holders = (link, attribute(link, "response"))
        statuses = [attribute(holder, name) for holder in holders for name in ("status_code", "status")]
        status = next((int(s) for s in statuses if isinstance(s, int) and 100 <= s <= 999), 0)
        body = _body(link)
        if status or body:
            headers = [attribute(holder, "headers") for holder in holders]
            return Reply(status, next((h for h in headers if hasattr(h, "items")), {}), body)
    return Reply()


def _body(error: BaseException) -> str | bytes:
    for body in (attribute(error, "response", "content"), attribute(error, "body")):
        if isinstance(body, str | bytes):
            return body
        if isinstance(body, dict):
            # OpenAI's SDK keeps the body's `error` field alone; Anthropic's keeps the whole body.
            with suppress(TypeError, ValueError):
                return json.dumps(body if "error" in body else {"error": body}, ensure_ascii=False)
    return ""


def follows_output(error: BaseException) -> bool:
    """Whether the error broke a stream that the HTTP layer had handed on."""
    extensions = (attribute(link, "request", "extensions") for link in causes(error))
    return any(isinstance(place, dict) and OUTPUT_KEY in place for place in extensions)


def attach(decision: Decision, *places: dict[str, Any]) -> None:
    for place in places:
        place[DECISION_KEY] = Verdict(decision, time.monotonic())


def verdict_of(subject: object) -> Verdict | None:
    for link in causes(subject) if isinstance(subject, BaseException) else [subject]:
        # OpenAI's error for an event in a stream keeps the request alone.
        paths = ((), ("response",), ("http_response",), ("request",))
        for place in (attribute(link, "__dict__"), *(attribute(link, *p, "extensions") for p in paths)):
            if isinstance(place, dict) and isinstance(verdict := place.get(DECISION_KEY), Verdict):
                return verdict
    return None


def decision_of(error_or_response: object) -> Decision | None:
    """The decision that ended a call, from the error it raised or the response or stream it returned."""
    verdict = verdict_of(error_or_response)
    return verdict.decision if verdict else None
