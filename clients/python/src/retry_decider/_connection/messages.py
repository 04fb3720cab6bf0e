"""The API's messages, as dictionaries in the form of protobuf JSON.

What leaves the process is bounded, valid UTF-8 and free of credentials.
"""

import math
from collections.abc import Iterable, Mapping
from typing import Any

from .. import _dialects as dialects
from .._errors import attribute, describe, request_in
from .._request_info import keys_in
from .._text import clip
from .._types import ContextLimit, Decision, Failure, LineClosure, PaceStep, RouteOutcome, TraceStep
from .dispatcher import Message, NoAnswerError

MAX_UINT32 = 2**32 - 1
_MAX_HEADERS = 128


def to_uint32(value: float) -> int:
    return int(min(max(value, 0), MAX_UINT32))


def decide_request(failure: Failure, keys: Iterable[str] = ()) -> Message:
    """`keys` are hidden wherever the failure quotes them, as are those of the request that its error holds."""
    keys = [*keys, *_keys_behind(failure.error)]
    request = {
        "attempt": failure.attempt,
        "status": failure.status,
        "headers": allowed_headers(failure.headers),
        "body": _hide(keys, clip(failure.body, dialects.MAX_BODY_BYTES)),
        "error": "" if failure.error is None else _hide(keys, describe(failure.error)),
        "retry_after": clip(failure.retry_after),
        "request_id": clip(failure.request_id),
        "provider": clip(failure.provider),
        "model": clip(failure.model),
        "context": {clip(key): clip(value) for key, value in failure.context.items()},
        "history": clip(failure.history),
        "elapsed_ms": to_uint32(failure.elapsed_ms),
        "output_started": bool(failure.output_started),
        "non_idempotent": bool(failure.non_idempotent),
        "circuit_open": bool(failure.circuit_open),
    }
    if failure.remaining_ms != math.inf:
        request["remaining_ms"] = to_uint32(failure.remaining_ms)
    return request


def _keys_behind(error: object) -> set[str]:
    request = request_in(error) if isinstance(error, BaseException) else None
    headers = attribute(request, "headers")
    return keys_in(str(attribute(request, "url")), headers) if isinstance(headers, Mapping) else set()


def _hide(keys: Iterable[str], text: str) -> str:
    for key in sorted(keys, key=len, reverse=True):
        text = text.replace(key, "***")
    return text


def report_request(question: Message, decision: Decision, *, success: bool) -> Message:
    repeated = {name: question[name] for name in ("request_id", "attempt", "status", "provider", "model")}
    return repeated | {"group": decision.group, "delay_ms": decision.delay_ms, "success": success}


def allowed_headers(headers: Mapping[str, str]) -> dict[str, str]:
    named = [(clip(name).lower(), clip(value)) for name, value in headers.items()]
    # The fixed names go first, so that a flood of rate-limit headers cannot push out Retry-After.
    allowed = [header for header in named if header[0] in dialects.DECIDER_HEADERS]
    allowed += [header for header in named if header[0].startswith(dialects.DECIDER_HEADER_PREFIXES)]
    return dict(allowed[:_MAX_HEADERS])


def read_decision(answer: Message) -> Decision:
    if answer.get("action") not in ("ACTION_RETRY", "ACTION_FAIL"):
        raise NoAnswerError(answer.get("error") or f"unknown action {answer.get('action')}")
    return Decision(
        action="retry" if answer["action"] == "ACTION_RETRY" else "fail",
        delay_ms=answer.get("delayMs", 0),
        reason=_enum(answer.get("reason"), "REASON_"),
        failure_class=_enum(answer.get("failureClass"), "FAILURE_CLASS_"),
        uncertain=answer.get("uncertain", False),
        scope=_enum(answer.get("scope"), "SCOPE_"),
        advice=_enum(answer.get("advice"), "ADVICE_"),
        group=answer.get("group", ""),
        hint_ms=answer.get("hintMs", 0),
        max_retries=answer.get("maxRetries"),
        resume=answer.get("resume", False),
        message=answer.get("message", ""),
        history=answer.get("history", ""),
        route=answer.get("route", ""),
        fallback_routes=tuple(answer.get("fallbackRoutes", ())),
        route_outcomes=tuple(map(_read_route_outcome, answer.get("routeOutcomes", ()))),
        keep_error=answer.get("keepError", False),
        close_line=read_closure(answer["closeLine"]) if "closeLine" in answer else None,
        skip_line=answer.get("skipLine", False),
        caller_deadline=answer.get("callerDeadline", False),
        policy_version=answer.get("policyVersion", ""),
        trace=tuple(map(_read_trace_step, answer.get("trace", ()))),
    )


def read_closure(closure: Message) -> LineClosure:
    steps = closure.get("pace", ())
    return LineClosure(
        hold_ms=closure.get("holdMs", 0),
        scout_ms=closure.get("scoutMs", 0),
        pace=tuple(PaceStep(step.get("durationMs", 0), step.get("gapUs", 0)) for step in steps),
        max_wait_ms=closure.get("maxWaitMs", 0),
        max_elapsed_ms=closure.get("maxElapsedMs", math.inf),
        context_limits=tuple(map(_read_context_limit, closure.get("contextLimits", ()))),
        memory=closure.get("memory", ""),
        divert_ms=closure.get("divertMs", 0),
        other_routes=tuple(closure.get("otherRoutes", ())),
    )


def _read_context_limit(limit: Message) -> ContextLimit:
    return ContextLimit(
        key=limit.get("key", ""),
        values=tuple(limit.get("values", ())),
        max_wait_ms=limit.get("maxWaitMs", 0),
        max_elapsed_ms=limit.get("maxElapsedMs", math.inf),
    )


def _read_route_outcome(outcome: Message) -> RouteOutcome:
    failure_class = _enum(outcome.get("failureClass"), "FAILURE_CLASS_")
    return RouteOutcome(outcome.get("route", ""), outcome.get("status", 0), failure_class)


def _read_trace_step(step: Message) -> TraceStep:
    return TraceStep(*(step.get(name, "") for name in ("stage", "subject", "detail", "layer")))


def _enum(value: Any, prefix: str) -> str:
    """A value from a later release comes as its number."""
    return value.removeprefix(prefix).lower() if isinstance(value, str) else "unspecified"
