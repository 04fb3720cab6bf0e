"""What the application gives and is given: routes, decisions, and the hooks' events."""

import math
from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass, field
from typing import Literal


@dataclass(frozen=True)
class Route:
    """One place that a call can be sent to. What it leaves out is as in the call."""

    name: str
    _: KW_ONLY
    url: str | None = field(default=None, repr=False)
    """Takes the place of the first route's `url` at the start of the request's URL."""
    key: str | None = field(default=None, repr=False)
    """Takes the place of the caller's credentials. It never reaches the decider."""
    model: str | None = None
    context_tokens: int = 0
    """The size of the model's context. A request that is too long moves only to a larger one."""
    provider: str | None = None
    """For the policy's `providers`. Default: the URL's host."""


@dataclass(frozen=True)
class TraceStep:
    """One step of a decision."""

    stage: str
    subject: str
    detail: str
    layer: str


@dataclass(frozen=True)
class RouteOutcome:
    """The last failure on one route."""

    route: str
    status: int
    failure_class: str


@dataclass(frozen=True)
class PaceStep:
    """One step in the reopening of a line."""

    duration_ms: int
    gap_us: int


@dataclass(frozen=True)
class ContextLimit:
    """The limits on waiting in a line for calls whose context has a key with one of some values."""

    key: str
    values: tuple[str, ...]
    max_wait_ms: int
    max_elapsed_ms: float


@dataclass(frozen=True, kw_only=True)
class LineClosure:
    """Tells a client to stop sending on a line, and how to start again. The fields are the API's."""

    hold_ms: int = 0
    scout_ms: int = 0
    pace: tuple[PaceStep, ...] = ()
    max_wait_ms: int = 0
    max_elapsed_ms: float = math.inf
    context_limits: tuple[ContextLimit, ...] = ()
    memory: str = ""
    divert_ms: int = 0
    other_routes: tuple[str, ...] = ()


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
    uncertain: bool = False
    scope: str = "unspecified"
    advice: str = "unspecified"
    group: str = ""
    hint_ms: int = 0
    max_retries: int | None = None
    """None if unlimited."""
    resume: bool = False
    history: str = ""
    """In a loop of your own, give it to `decide` with the call's next failure."""
    route: str = ""
    fallback_routes: tuple[str, ...] = ()
    route_outcomes: tuple[RouteOutcome, ...] = ()
    keep_error: bool = False
    close_line: LineClosure | None = None
    skip_line: bool = False
    caller_deadline: bool = False
    policy_version: str = ""
    trace: tuple[TraceStep, ...] = ()
    stand_in: bool = False
    """The decider did not answer, so the client's stand-in rule did."""


@dataclass(kw_only=True)
class Attempt:
    """One try at a call."""

    request_id: str = ""
    attempt: int = 1
    """1 for the first request."""
    provider: str = ""
    model: str = ""
    context: Mapping[str, str] = field(default_factory=dict)
    route: Route | None = None
    """None if the call has no routes."""


@dataclass(kw_only=True)
class Failure(Attempt):
    """The facts of an attempt that failed."""

    status: int = 0
    """0 if there was no response."""
    headers: Mapping[str, str] = field(default_factory=dict)
    body: str = ""
    error: BaseException | str | None = None
    """A text only if one was given to `decide`."""
    retry_after: str = ""
    """Only for `decide`. Otherwise it is among the headers."""
    history: str = ""
    elapsed_ms: float = 0
    remaining_ms: float = math.inf
    non_idempotent: bool = False
    circuit_open: bool = False
    """Set it in `on_error` to tell the decider that your breaker is open."""
    output_started: bool = False
    """Set it in `on_error` if the function given to `retry` has passed output on."""


@dataclass(kw_only=True)
class Retry(Attempt):
    """The wait before a retry. `attempt` and `route` are those that failed."""

    delay_ms: int
    reason: str
    stand_in: bool
    decision: Decision
