"""The retry loop, for blocking and asyncio calls, and for functions and HTTP requests alike."""

from __future__ import annotations

import inspect
import os
import time
from collections.abc import Awaitable, Callable, Sequence
from contextvars import ContextVar
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Protocol

from ._client import Client, log
from ._connection.dispatcher import Message
from ._connection.messages import decide_request
from ._errors import attach
from ._lines import Ticket
from ._options import Options, resolve, skips_waits
from ._request_info import MIN_KEY_LENGTH, keys_in
from ._router import Destination, Router
from ._runtime import Runtime
from ._telemetry import add_event
from ._types import Attempt, Decision, Failure, Retry

if TYPE_CHECKING:
    from ._http.message import Request, Response


@dataclass
class Outcome:
    """How an attempt ended."""

    value: Any = None
    """What the application gets. A failure has one too if it is a response."""
    error: Exception | None = None
    """What the application gets if there is no value."""
    failure: Failure | None = None
    """None on a success."""
    response: Response | None = None
    """The response behind the value or the error, if the HTTP layer saw one."""
    release: Callable[[], Awaitable[None]] | None = None
    """Frees the connection that the response holds."""
    decision: Decision | None = None
    """The fail that ended the call."""

    def unwrap(self) -> Any:
        if self.error is not None and self.value is None:
            raise self.error
        return self.value

    async def discard(self) -> None:
        if self.release:
            await self.release()


class Work(Protocol):
    """What is retried."""

    async def attempt(self) -> Outcome:
        """Make one attempt at the call's `destination`. The first calls `begin` and `wait_to_start` before it."""

    def replayable(self) -> bool: ...


class Call:
    """One call, over all its attempts."""

    def __init__(self, client: Client, defaults: Options, runtime: Runtime) -> None:
        self.client = client
        self.runtime = runtime
        self.began = time.monotonic()
        self.options, self.deadline = resolve(defaults)
        self.has_begun = False
        self.output_started = False
        self.is_running_function = False
        # What the library has asked to send, redirects included, before any route changed it.
        self.requests: list[Request] = []
        # The function that does this call's retries, if one does.
        self._outer: Call | None = None
        self._attempt = 1
        self._request_id = self.options.get("request_id") or os.urandom(16).hex()
        self._router = Router([self.own_destination()], None)
        self._safe_to_replay = True
        self._skips_waits = skips_waits(self.options)
        self._skipped_s = 0.0
        self._was_held = False
        self._history = ""
        self._retried: tuple[Message, Decision] | None = None
        self._kept: Outcome | None = None

    @property
    def destination(self) -> Destination:
        return self._router.destination

    def own_destination(self, provider: str = "", model: str = "", **rest: Any) -> Destination:
        """Where the call goes if it has no routes. Its options win over what its request says."""
        provider, model = self.options.get("provider") or provider, self.options.get("model") or model
        return Destination(provider=provider, model=model, **rest)

    def leave_retries_to_a_routed_function(self) -> None:
        """Inside a function that `retry` moves between routes, a request is sent once, so that the function can move.

        A request that has those same routes moves by itself.
        """
        outer = outer_call.get()
        # A task that the function started keeps the context after the function has ended.
        routes = outer.options.get("routes") if outer and outer.is_running_function else None
        if routes and routes != self.options.get("routes"):
            self._outer = outer
            self.options = self.options | {"routes": ()}

    def begin(self, destinations: Sequence[Destination], *, shared: bool, safe_to_replay: bool = True) -> None:
        """Say where the call may go. A `shared` call may move between its destinations, and joins their lines."""
        self.has_begun = True
        self._safe_to_replay = safe_to_replay
        ticket = None
        if shared and not self._skips_waits and not self._outer:
            context = {str(key): str(value) for key, value in self.options.get("context", {}).items()}
            ticket = Ticket(self.client.lines, self.began, self.deadline, context)
        self._router = Router(destinations, ticket, can_move=shared)
        self._router.join()

    def is_held(self) -> bool:
        return self._router.is_held()

    async def wait_to_start(self) -> None:
        """Return when the first attempt may be sent. Raises what `before_request` does."""
        if self._outer:
            return
        await self._router.wait_for_turn(self.runtime, self._on_held)
        await self._call_hook(self.options.get("before_request"), self.current_attempt())

    async def run(self, work: Work) -> Outcome:
        try:
            while True:
                outcome = await work.attempt()
                try:
                    final = await self._conclude(work, outcome)
                except BaseException:
                    await outcome.discard()
                    raise
                if final:
                    return final
        finally:
            self._router.leave()

    def current_attempt(self) -> Attempt:
        return Attempt(
            request_id=self._request_id,
            attempt=self._attempt,
            provider=self.destination.provider,
            model=self.destination.model,
            context=self.options.get("context", {}),
            route=self.destination.route,
        )

    def complete(self, failure: Failure) -> Failure:
        """Add what the call knows to the facts of its attempt."""
        attempt = self.current_attempt()
        attempt.provider = attempt.provider or failure.provider
        attempt.model = attempt.model or failure.model
        now = time.monotonic() + self._skipped_s
        is_safe = self._safe_to_replay or self.options.get("idempotent")
        return replace(
            failure,
            **vars(attempt),
            history=self._history,
            elapsed_ms=(now - self.began) * 1000,
            remaining_ms=(self.deadline - now) * 1000,
            non_idempotent=bool(self.options.get("non_idempotent")) or not is_safe,
            output_started=failure.output_started or self.output_started,
        )

    async def _conclude(self, work: Work, outcome: Outcome) -> Outcome | None:
        """Act on an attempt's outcome. Returns what the application gets, or None if a retry is due now."""
        if self._retried:
            self.client.report(*self._retried, success=outcome.failure is None)
        if outcome.decision:  # An inner layer gave up, and to go on would multiply its retries.
            return outcome
        if self._outer:
            return await self._hand_to(self._outer, outcome)
        self.client.counters.record(self.destination.provider, failed=outcome.failure is not None)
        if outcome.failure is None:
            self._router.succeeded()
            await self._notify(self.options.get("on_success"), self.current_attempt())
            return outcome

        outcome.failure = failure = self.complete(outcome.failure)
        question, decision = await self._decide(work, failure)
        # The stand-in cannot compare the errors of routes, so it replaces only one from the same route.
        kept_route = self._kept.failure.route if self._kept and self._kept.failure else failure.route
        if decision.keep_error or (decision.stand_in and kept_route == failure.route):
            self._kept = outcome
        if decision.action == "retry":
            self._retried = question, decision
            await outcome.discard()
            if await self._wait_to_retry(failure, decision):
                return None
            decision = _overrule(decision, "circuit_open", "the before_request hook refused the retry")
        return await self._give_up(outcome, failure, decision)

    async def _hand_to(self, outer: Call, outcome: Outcome) -> Outcome:
        """End a call that is sent once. The function around it is as safe to run again as its failed request is."""
        outer._safe_to_replay = outcome.failure is None or not self.complete(outcome.failure).non_idempotent
        if outcome.error is None:
            return outcome
        # A stream that is cut already must raise now, since the function may return it unread.
        await outcome.discard()
        return replace(outcome, value=None)

    async def _decide(self, work: Work, failure: Failure) -> tuple[Message, Decision]:
        # The line hears first, so that it sends nobody else into the same refusal.
        line_and_routes = self._router.failed()
        await self._notify(self.options.get("on_error"), failure)
        question = decide_request(failure, self._keys())
        question |= self.client.counters.read(self.destination.provider) | line_and_routes
        decision = await self.client.decide(question, failure.error, self.runtime)
        self._router.decided(decision)
        self._history = decision.history
        if decision.action == "retry" and not work.replayable():
            decision = _overrule(decision, "unsafe_replay", "the request's body can be read only once")
        elif decision.resume:
            decision = _overrule(decision, "unsafe_replay", "only a loop around decide can resume a stream")
        return question, decision

    def _keys(self) -> set[str]:
        """The keys that the call may have sent, and that an error may so quote."""
        keys = {route.key.strip() for route in self.options.get("routes", ()) if route.key}
        for request in self.requests:
            keys |= keys_in(request.url, request.headers)
        return {key for key in keys if len(key) >= MIN_KEY_LENGTH}

    async def _wait_to_retry(self, failure: Failure, decision: Decision) -> bool:
        """Wait out the delay and the line, and say whether `before_request` allows the retry."""
        # A warning, because that is the lowest level that Python shows with logging left unconfigured.
        log.warning(
            "request %r to %r: attempt %d failed (status %d, %s); retrying%s in %d ms (%s)",
            failure.request_id,
            failure.provider,
            failure.attempt,
            failure.status,
            "stand-in rule" if decision.stand_in else decision.failure_class,
            f" on route {decision.route!r}" if decision.route else "",
            decision.delay_ms,
            decision.reason,
        )
        add_event("retry", failure, decision)
        retry = Retry(
            **{name: getattr(failure, name) for name in Attempt.__dataclass_fields__},
            delay_ms=decision.delay_ms,
            reason=decision.reason,
            stand_in=decision.stand_in,
            decision=decision,
        )
        with self.client.counters.waiting(self.destination.provider), self._router.sleeping():
            await self._notify(self.options.get("on_retry_scheduled"), retry)
            await self._sleep(decision.delay_ms / 1000)
        self._attempt += 1
        self._router.join()
        await self._router.wait_for_turn(self.runtime, self._on_held)
        await self._notify(self.options.get("on_retry_started"), retry)
        return await self._notify(self.options.get("before_request"), self.current_attempt())

    async def _sleep(self, seconds: float) -> None:
        if self._skips_waits:
            self._skipped_s += seconds
            seconds = 0
        await self.runtime.sleep(seconds)

    async def _on_held(self) -> None:
        if self._was_held:
            return
        self._was_held = True
        attempt = self.current_attempt()
        log.warning("request %r to %r is held: other calls are being refused", self._request_id, attempt.provider)
        add_event("held", attempt)
        await self._notify(self.options.get("on_held"), attempt)

    async def _give_up(self, last: Outcome, failure: Failure, decision: Decision) -> Outcome:
        outcome = self._kept or last
        if outcome is not last:
            await last.discard()
        outcome.decision = decision
        places = [] if outcome.error is None else [vars(outcome.error)]
        if outcome.response is not None:
            outcome.response.set_header("x-should-retry", "false")
            places += outcome.response.places()
        route = (outcome.failure or failure).route
        attach(decision, route.name if route else None, *places)
        log.info("request %r failed for good: %s", failure.request_id, decision.message)
        add_event("fail", failure, decision)
        return outcome

    async def _notify(self, hook: Callable[[Any], object] | None, event: Attempt) -> bool:
        """Call a hook, and say whether it returned. Its error must not hide the provider's."""
        try:
            await self._call_hook(hook, event)
        except Exception as error:
            # Not its message, which may quote a body.
            name = getattr(hook, "__qualname__", type(hook).__name__)
            log.warning("the hook %s raised %s", name, type(error).__name__)
            return False
        return True

    async def _call_hook(self, hook: Callable[[Any], object] | None, event: Attempt) -> None:
        result = await self.runtime.result(hook(event)) if hook else None
        if inspect.iscoroutine(result):
            result.close()
            log.warning("the hook %s was skipped: a blocking call cannot await it", result.__qualname__)


# The call whose function is running. The HTTP layer tells it when it hands that function a stream.
outer_call: ContextVar[Call | None] = ContextVar("retry_decider.outer_call", default=None)


def current_attempt() -> Attempt:
    """The attempt that `retry` is making, with its route. Only the function that it runs may call this."""
    call = outer_call.get()
    if call is None:
        raise RuntimeError("current_attempt works only inside a function that Decider.retry is running")
    return call.current_attempt()


def _overrule(decision: Decision, reason: str, message: str) -> Decision:
    return replace(decision, action="fail", delay_ms=0, resume=False, route="", reason=reason, message=message)
