"""What the application is given: decisions, and the hooks' events."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class TraceStep:
    """One step of a decision."""

    stage: str
    subject: str
    detail: str
    layer: str


@dataclass(frozen=True, kw_only=True)
class Decision:
    """What to do about a failure, and why.

    The fields are those of `DecideResponse`. Enum values are spelled as in policy files, such as
    "rate_limit"; one that this client does not know reads "unspecified".
    """

    action: Literal["retry", "fail"]
    reason: str
    message: str
    delay_ms: int = 0
    failure_class: str = "unspecified"
    advice: str = "unspecified"
    group: str = ""
    hint_ms: int = 0
    max_retries: int | None = None
    """None if unlimited."""
    resume: bool = False
    policy_version: str = ""
    trace: tuple[TraceStep, ...] = ()
    stand_in: bool = False
    """The decider did not answer, so the client's stand-in rule did."""


@dataclass(kw_only=True)
class Attempt:
    """One try at a call."""

    request_id: str
    attempt: int
    """1 for the first request."""
    provider: str
    model: str
    """The HTTP layer reads this from the request only after a failure."""
    context: Mapping[str, str]


@dataclass(kw_only=True)
class Failure(Attempt):
    """An attempt that failed."""

    status: int
    """0 if there was no response."""
    headers: Mapping[str, str]
    body: str
    error: BaseException | None
    circuit_open: bool = False
    """Set it in `on_error` to tell the decider that your breaker is open."""
    output_started: bool = False
    """Set it in `on_error` if the function given to `retry` has passed output on."""


@dataclass(kw_only=True)
class Retry(Attempt):
    """The wait before a retry. `attempt` is the one that failed."""

    delay_ms: int
    reason: str
    stand_in: bool
    decision: Decision
