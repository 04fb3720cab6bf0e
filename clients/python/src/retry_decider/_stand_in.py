"""The rule that clients in every language follow while the decider does not answer.

This is a port of clients/go/internal/dialect, held to it by shared vectors.
"""

import re
import time
from dataclasses import dataclass, field
from email.utils import mktime_tz, parsedate_tz

from . import _dialects as dialects
from ._connection.dispatcher import Message
from ._connection.messages import to_uint32
from ._errors import never_connected
from ._types import Decision

# What nginx and others log when the caller left while the work went on.
_CLIENT_CLOSED = 499

# The history of a stand-in's decision is the decider's last one with a mark for each of the stand-in's retries
# since, or else _START. So an application's own loop carries that count without knowing of it.
_START = "start"
_RETRY_MARK = "!"  # It is not URL-safe, so it is never part of the decider's own history.


@dataclass(frozen=True, kw_only=True)
class StandInState:
    """What the stand-in needs beyond the question that the decider did not answer."""

    retries: int = 0
    """The stand-in's own retries since the decider last answered for this call."""
    mid_series: bool = False
    """The decider has answered for this call before."""
    never_connected: bool = False
    canceled: bool = False
    now: float = field(default_factory=time.time)
    """The time against which a date in Retry-After is read, if the response has no Date."""


def without_retry_marks(history: str) -> str:
    """The history as the decider is sent it."""
    return history.rstrip(_RETRY_MARK)


def state_of(question: Message, error: object) -> StandInState:
    history = without_retry_marks(question["history"])
    mid_series = history not in ("", _START)
    return StandInState(
        retries=len(question["history"]) - len(history) if mid_series else question["attempt"] - 1,
        mid_series=mid_series,
        never_connected=never_connected(error),
        canceled=isinstance(error, BaseException) and not isinstance(error, Exception),
    )


def stand_in(question: Message, state: StandInState, cause: str) -> Decision:
    """Decide alone. `cause` says why the decider did not."""
    max_retries = dialects.STAND_IN_MID_SERIES_RETRIES if state.mid_series else dialects.STAND_IN_RETRIES
    hint_ms = _hint_ms(question, state.now)
    reason, delay_ms = "backoff", _backoff_ms(question, min(state.retries, max_retries))
    # In mid-series a short hint must not use up the retries before the decider is back.
    if hint_ms > delay_ms or (hint_ms and not state.mid_series):
        reason, delay_ms = "server_hint", hint_ms

    may_have_begun = not state.never_connected and not _is_refusal(question["status"])
    remaining_ms = question.get("remaining_ms")
    guards = {
        "not_retryable": state.canceled or not _looks_transient(question),
        "circuit_open": question["circuit_open"],
        "unsafe_replay": question["output_started"] or (question["non_idempotent"] and may_have_begun),
        "retries_exhausted": state.retries >= max_retries,
        "hint_too_long": hint_ms > dialects.STAND_IN_MAX_HINT_MS,
        "deadline": remaining_ms is not None and delay_ms + dialects.STAND_IN_ATTEMPT_MS > remaining_ms,
    }
    refusal = next((name for name, holds in guards.items() if holds), None)
    return Decision(
        action="fail" if refusal else "retry",
        delay_ms=0 if refusal else delay_ms,
        reason=refusal or reason,
        caller_deadline=refusal == "deadline",
        hint_ms=hint_ms,
        max_retries=max_retries,
        history=question["history"] + _RETRY_MARK if state.mid_series else _START,
        message=f"the decider gave no decision, so the stand-in rule decided: {cause}",
        stand_in=True,
    )


def _looks_transient(question: Message) -> bool:
    """It follows the OpenAI and Anthropic SDKs."""
    status: int = question["status"]
    if status // 100 == 2:
        return not question["body"]  # The body was cut or blank, and holds no error that might last.
    should_retry: str = question["headers"].get("x-should-retry", "")
    if should_retry in ("true", "false"):
        return should_retry == "true"
    return status in (0, 408, 409, 429) or status >= 500


def _is_refusal(status: int) -> bool:
    """Whether a status shows that the work never began."""
    return status // 100 == 4 and status not in (408, _CLIENT_CLOSED)


def _backoff_ms(question: Message, retries: int) -> int:
    """The base delay, doubled for each retry. The jitter is an FNV-1a hash, so that all languages agree."""
    digest = 0x811C9DC5
    for byte in f"{question['request_id']}:{question['attempt']}".encode():
        digest = (digest ^ byte) * 0x01000193 % 2**32
    jitter = 1 - dialects.STAND_IN_JITTER_RATIO + 2 * dialects.STAND_IN_JITTER_RATIO * digest / 2**32
    return to_uint32(dialects.STAND_IN_BASE_DELAY_MS * 2**retries * jitter + 0.5)


def _hint_ms(question: Message, now: float) -> int:
    """The wait that the response names, or 0."""
    headers = question["headers"]
    retry_after = question["retry_after"] or headers.get("retry-after", "")
    hint_ms = _decimal(headers.get("retry-after-ms", "")) or 1000 * _decimal(retry_after)
    retry_at = _date(retry_after)
    if not hint_ms and retry_at:
        hint_ms = 1000 * (retry_at - (_date(headers.get("date", "")) or now))
    return to_uint32(hint_ms + 0.5)


def _decimal(text: str) -> float:
    """0 for anything but digits with an optional fraction."""
    return float(text) if re.fullmatch(r"[0-9]+(\.[0-9]+)?", text.strip()) else 0


def _date(text: str) -> float | None:
    try:
        fields = parsedate_tz(text)
        return mktime_tz(fields) if fields else None
    except (ValueError, OverflowError, IndexError):
        return None
