"""Per-call options and hooks, and how their layers combine."""

from __future__ import annotations

import math
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TYPE_CHECKING, TypedDict

from ._connection.settings import flag_from_environment
from ._routes import check_routes
from ._types import Attempt, Failure, Retry, Route

if TYPE_CHECKING:
    from typing_extensions import Unpack


class Options(TypedDict, total=False):
    """What `Decider`, `Decider.with_options` and `call_options` take.

    The innermost value wins, except that `context` is merged by key. A hook may be a coroutine
    function if the call is asynchronous.
    """

    provider: str
    """Default: the URL's host."""
    model: str
    """Default: the name in the request's JSON body or URL."""
    context: Mapping[str, str]
    """What the policy's `contextPolicies` select on."""
    request_id: str
    """Default: random, one per call."""
    deadline_ms: float
    """From the start of each call, or from the start of a `call_options` block. Default: none."""
    non_idempotent: bool
    """Running the call twice would do harm. Default: true of a POST that is no inference call."""
    idempotent: bool
    """Running the call twice is safe, whatever it creates. `non_idempotent` wins over this."""
    routes: Sequence[Route]
    """Where the call may go, in order of preference."""
    skip_waits: bool
    """For an application's tests: retry at once, and use no lines. Default: DECIDER_SKIP_WAITS."""
    before_request: Callable[[Attempt], object]
    """Raise to refuse the attempt. A refused retry ends the call with the provider's last error."""
    on_held: Callable[[Attempt], object]
    """Runs once for a call, when it first has to wait in a line."""
    on_error: Callable[[Failure], object]
    on_success: Callable[[Attempt], object]
    on_retry_scheduled: Callable[[Retry], object]
    on_retry_started: Callable[[Retry], object]


# The options of the enclosing `call_options` blocks, and their earliest deadline.
_block: ContextVar[tuple[Options, float] | None] = ContextVar("retry_decider.options", default=None)


@contextmanager
def call_options(**options: Unpack[Options]) -> Iterator[None]:
    """Set options for the calls that this thread or task makes inside the `with` block."""
    outer, deadline = _block.get() or (Options(), math.inf)
    token = _block.set((merge(outer, options), min(deadline, _deadline(options))))
    try:
        yield
    finally:
        _block.reset(token)


def merge(outer: Options, inner: Options) -> Options:
    """The options of both, where `inner` wins. A misspelt name is refused, since it would do nothing."""
    unknown = inner.keys() - Options.__optional_keys__
    if unknown:
        known = ", ".join(sorted(Options.__optional_keys__))
        raise TypeError(f"unknown option {min(unknown)!r}; the options are {known}")
    merged = outer | inner
    if "routes" in inner:
        merged["routes"] = tuple(inner["routes"] or ())
        check_routes(merged["routes"])
    merged["context"] = {**(outer.get("context") or {}), **(inner.get("context") or {})}
    return merged


def resolve(defaults: Options) -> tuple[Options, float]:
    """The options of a call that starts now, and its deadline on the monotonic clock."""
    block = _block.get()
    if block is None:
        return defaults, _deadline(defaults)
    options, deadline = block
    return merge(defaults, options), _deadline(defaults) if deadline == math.inf else deadline


def skips_waits(options: Options) -> bool:
    """The variable is read for each call, since tests set it after the application has made its Decider."""
    skip_waits = options.get("skip_waits")
    return flag_from_environment("DECIDER_SKIP_WAITS") if skip_waits is None else skip_waits


def _deadline(options: Options) -> float:
    deadline_ms = options.get("deadline_ms")
    return math.inf if deadline_ms is None else time.monotonic() + deadline_ms / 1000
