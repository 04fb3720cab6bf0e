"""The retry loop, for blocking and asyncio calls, and for functions and HTTP requests alike."""

from __future__ import annotations

import inspect
import math
import os
import time
from collections.abc import Awaitable, Callable
from contextvars import ContextVar
from dataclasses import dataclass, replace
from typing import Any, Protocol

from ._client import Client, log
from ._errors import Reply, attach, describe, follows_output
from ._facts import MAX_BODY_BYTES, Facts, allowed_headers, clip, to_uint32
from ._options import Options, resolve
from ._runtime import Runtime
from ._types import Attempt, Decision, Failure, Retry


@dataclass
class Outcome:
    """How an attempt ended."""

    value: Any = None
    """What the application gets. A failure has one too if it is a response."""
    error: Exception | None = None
    """What the application gets if there is no value."""
    reply: Reply | None = None
    """None on a success."""
    release: Callable[[], Awaitable[None]] | None = None
    """Frees the connection that `value` holds."""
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

    async def attempt(self) -> Outcome: ...

    def model(self) -> str:
        """The model's name, or "". It is asked for only after a failure."""

    def replayable(self) -> bool: ...


class Call:
    """One call, over all its attempts."""

    def __init__(self, client: Client, defaults: Options, runtime: Runtime, provider: str = "") -> None:
        self.client = client
        self.runtime = runtime
        self.started = time.monotonic()
        self.attempt = 1
        self.output_started = False
        self._options, self.deadline = resolve(defaults)
        self._request_id = self._options.get("request_id") or os.urandom(16).hex()
        self._provider = self._options.get("provider") or provider
        self._model = self._options.get("model") or ""
        self._retried: tuple[Facts, Decision] | None = None

    async def run(self, work: Work) -> Outcome:
        if hook := self._options.get("before_request"):
            await self._call_hook(hook, Attempt(**self._identity()))
        while True:
            outcome = await work.attempt()
            try:
                if not await self._conclude(work, outcome):
                    return outcome
            except BaseException:
                await outcome.discard()
                raise

    def facts(
        self,
        reply: Reply,
        error: BaseException | str | None,
        *,
        retry_after: str = "",
        output_started: bool = False,
        circuit_open: bool = False,
        explain: bool = False,
    ) -> Facts:
        now = time.monotonic()
        waiting, attempts, failures = self.client.counters.read(self._provider)
        context = self._options.get("context", {})
        return Facts(
            attempt=self.attempt,
            status=reply.status,
            headers=allowed_headers(reply.headers),
            body=clip(reply.body, MAX_BODY_BYTES),
            error="" if error is None else describe(error),
            retry_after=clip(retry_after),
            request_id=clip(self._request_id),
            provider=clip(self._provider),
            model=clip(self._model),
            context={clip(key): clip(value) for key, value in context.items()},
            elapsed_ms=to_uint32((now - self.started) * 1000),
            remaining_ms=None if self.deadline == math.inf else to_uint32((self.deadline - now) * 1000),
            output_started=bool(output_started)
            or (isinstance(error, BaseException) and follows_output(error)),
            non_idempotent=bool(self._options.get("non_idempotent")),
            circuit_open=bool(circuit_open),
            waiting=waiting,
            recent_attempts=attempts,
            recent_failures=failures,
            explain=explain,
        )

    async def _conclude(self, work: Work, outcome: Outcome) -> bool:
        """Act on an attempt's outcome. True means that the next attempt is due now."""
        if self._retried:
            self.client.report(*self._retried, success=outcome.reply is None)
        if outcome.decision:  # An inner layer gave up, and to go on would multiply its retries.
            return False
        self.client.counters.record(self._provider, failed=outcome.reply is not None)
        if outcome.reply is None:
            if hook := self._options.get("on_success"):
                await self._notify(hook, Attempt(**self._identity()))
            return False

        facts, decision = await self._decide(work, outcome.reply, outcome.error)
        if decision.action == "retry":
            self._retried = facts, decision
            await outcome.discard()
            await self._wait(facts, decision)
            self.attempt += 1
            if await self._notify(self._options.get("before_request"), Attempt(**self._identity())):
                return True
            decision = _overrule(decision, "circuit_open", "the before_request hook refused the retry")
        outcome.decision = decision
        if outcome.error is not None:
            attach(decision, vars(outcome.error))
        log.info("request %r failed for good: %s", facts.request_id, decision.message)
        return False

    async def _decide(self, work: Work, reply: Reply, error: Exception | None) -> tuple[Facts, Decision]:
        self._model = self._model or work.model()
        body = clip(reply.body, MAX_BODY_BYTES)
        failure = Failure(
            **self._identity(), status=reply.status, headers=reply.headers, body=body, error=error
        )
        await self._notify(self._options.get("on_error"), failure)
        facts = self.facts(
            reply,
            error,
            circuit_open=failure.circuit_open,
            output_started=failure.output_started or self.output_started,
        )
        decision = await self.client.decide(facts, self.runtime)
        if decision.action == "retry" and not work.replayable():
            decision = _overrule(decision, "unsafe_replay", "the request's body can be read only once")
        elif decision.resume:
            decision = _overrule(decision, "unsafe_replay", "only a loop around decide can resume a stream")
        return facts, decision

    async def _wait(self, facts: Facts, decision: Decision) -> None:
        # A warning, because that is the lowest level that Python shows with logging left unconfigured.
        log.warning(
            "request %r to %r: attempt %d failed (status %d, %s); retrying in %d ms (%s)",
            facts.request_id,
            facts.provider,
            facts.attempt,
            facts.status,
            "stand-in rule" if decision.stand_in else decision.failure_class,
            decision.delay_ms,
            decision.reason,
        )
        retry = Retry(
            **self._identity(),
            delay_ms=decision.delay_ms,
            reason=decision.reason,
            stand_in=decision.stand_in,
            decision=decision,
        )
        with self.client.counters.waiting(self._provider):
            await self._notify(self._options.get("on_retry_scheduled"), retry)
            await self.runtime.sleep(decision.delay_ms / 1000)
        await self._notify(self._options.get("on_retry_started"), retry)

    def _identity(self) -> dict[str, Any]:
        return {
            "request_id": self._request_id,
            "attempt": self.attempt,
            "provider": self._provider,
            "model": self._model,
            "context": self._options.get("context", {}),
        }

    async def _notify(self, hook: Callable[[Any], object] | None, event: Attempt) -> bool:
        """Call a hook, and say whether it returned. Its error must not hide the provider's."""
        try:
            if hook:
                await self._call_hook(hook, event)
        except Exception as error:
            # Not its message, which may quote a body.
            name = getattr(hook, "__qualname__", type(hook).__name__)
            log.warning("the hook %s raised %s", name, type(error).__name__)
            return False
        return True

    async def _call_hook(self, hook: Callable[[Any], object], event: Attempt) -> None:
        result = await self.runtime.result(hook(event))
        if inspect.iscoroutine(result):
            result.close()
            log.warning("the hook %s was skipped: a blocking call cannot await it", result.__qualname__)


# The call whose function is running, to be told when the HTTP layer hands that function a stream.
outer_call: ContextVar[Call | None] = ContextVar("retry_decider.outer_call", default=None)


def _overrule(decision: Decision, reason: str, message: str) -> Decision:
    return replace(decision, action="fail", delay_ms=0, resume=False, reason=reason, message=message)
