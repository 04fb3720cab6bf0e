"""The rule that clients in every language follow while the decider does not answer."""

import re

from ._facts import Facts, to_uint32
from ._types import Decision

_MAX_RETRIES = 2
_BASE_DELAY_MS = 1000
_MAX_HINT_MS = 60_000
# What a retry must leave of the caller's deadline for the attempt itself.
_ATTEMPT_ROOM_MS = 1000
# The type name at the head of a described error.
_CANCELLATION = re.compile(r"(CancelledError|KeyboardInterrupt|SystemExit|GeneratorExit)\b")


class NoAnswerError(Exception):
    """The decider gave no decision. It never reaches the application."""


def stand_in(facts: Facts, cause: str) -> Decision:
    """Decide alone. `cause` says why the decider did not."""
    retry_after = (facts.retry_after or facts.headers.get("retry-after", "")).strip()
    hint_ms = to_uint32(int(retry_after) * 1000) if re.fullmatch("[0-9]+", retry_after) else 0
    delay_ms = hint_ms or _backoff_ms(facts)
    refusal = _refusal(facts, hint_ms, delay_ms)
    return Decision(
        action="fail" if refusal else "retry",
        delay_ms=0 if refusal else delay_ms,
        reason=refusal or ("server_hint" if hint_ms else "backoff"),
        hint_ms=hint_ms,
        max_retries=_MAX_RETRIES,
        message=f"the decider did not answer, so the stand-in rule applies: {cause}",
        stand_in=True,
    )


def _refusal(facts: Facts, hint_ms: int, delay_ms: int) -> str | None:
    transient = facts.status in (0, 408, 429) or 500 <= facts.status <= 599
    guards = {
        "not_retryable": not transient or _CANCELLATION.match(facts.error),
        "circuit_open": facts.circuit_open,
        "unsafe_replay": facts.output_started or facts.non_idempotent,
        "retries_exhausted": facts.attempt > _MAX_RETRIES,
        "hint_too_long": hint_ms > _MAX_HINT_MS,
        "deadline": facts.remaining_ms is not None and delay_ms + _ATTEMPT_ROOM_MS > facts.remaining_ms,
    }
    return next((reason for reason, holds in guards.items() if holds), None)


def _backoff_ms(facts: Facts) -> int:
    """1 s, then 2 s, each within 25%. The jitter is an FNV-1a hash, so that all languages agree."""
    digest = 0x811C9DC5
    for byte in f"{facts.request_id}:{facts.attempt}".encode():
        digest = (digest ^ byte) * 0x01000193 % 2**32
    return int(_BASE_DELAY_MS * facts.attempt * (0.75 + 0.5 * digest / 2**32) + 0.5)
