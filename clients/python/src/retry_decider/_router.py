"""Takes one call through its routes and their lines, as the decider's decisions direct."""

from __future__ import annotations

from collections.abc import Awaitable, Callable, Hashable, Sequence
from concurrent.futures import Future
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass

from ._connection.dispatcher import Message
from ._connection.messages import to_uint32
from ._lines import Ticket
from ._runtime import Runtime
from ._text import clip
from ._types import Decision, Route


@dataclass(frozen=True, kw_only=True)
class Target:
    """Where an attempt goes: a route as this call would use it, or the only place of a call without any."""

    route: Route | None = None
    provider: str = ""
    model: str = ""
    origin: str = ""
    """host:port."""
    credential: bytes = b""
    """A hash, which never leaves the process."""
    has_callers_credentials: bool = True

    @property
    def account(self) -> Hashable:
        return self.origin, self.credential

    @property
    def line_key(self) -> Hashable:
        return self.origin, self.model, self.credential


class Router:
    """`ticket` is None for a call that uses no lines. The decider hears of the routes only if the call `can_move`."""

    def __init__(self, targets: Sequence[Target], ticket: Ticket | None, *, can_move: bool = False) -> None:
        self._can_move = can_move
        self.target = targets[0]
        self._targets = targets
        self._candidates = targets
        self._ticket = ticket
        self._skips_line = False
        self._turn: Future[bool] | None = None

    def join(self) -> None:
        """Take a place in the line of the best route for the next attempt."""
        self.target, self._turn = self._candidates[0], None
        if self._ticket and self._skips_line:
            self._ticket.skip(self.target.line_key)
        elif self._ticket:
            index, self._turn = self._ticket.join([target.line_key for target in self._candidates])
            self.target = self._candidates[index]

    def is_held(self) -> bool:
        return self._turn is not None and not (self._turn.done() and self._turn.result())

    async def wait_for_turn(self, runtime: Runtime, on_held: Callable[[], Awaitable[None]]) -> None:
        while self._turn and self.is_held():
            if self._turn.done():  # A closure has turned the call out of its line.
                self.join()
            else:
                await on_held()
                await runtime.wait(self._turn)

    def succeeded(self) -> None:
        if self._ticket:
            self._ticket.succeeded()

    def failed(self) -> Message:
        """The question's fields about the line and the routes. Either `decided` or `leave` must follow."""
        fields: Message = {}
        state = self._ticket.failed() if self._ticket else None
        if state is not None:
            fields["line"] = state
        if self.target.route and self._can_move:
            fields["route"] = self.target.route.name
            fields["routes"] = [self._describe(target, target.route) for target in self._targets if target.route]
        return fields

    def decided(self, decision: Decision) -> None:
        if self._ticket:
            others = self._named(decision.close_line.other_routes if decision.close_line else ())
            self._ticket.decided(decision.close_line, [target.line_key for target in others])
        self._candidates = self._named((decision.route, *decision.fallback_routes)) or [self.target]
        self._skips_line = decision.skip_line

    def sleeping(self) -> AbstractContextManager[None]:
        return self._ticket.sleeping(self._candidates[0].line_key) if self._ticket else nullcontext()

    def leave(self) -> None:
        if self._ticket:
            self._ticket.leave()

    def _named(self, names: Sequence[str]) -> list[Target]:
        by_name = {target.route.name: target for target in self._targets if target.route}
        return [by_name[name] for name in names if name in by_name]

    def _describe(self, target: Target, route: Route) -> Message:
        closed_ms, hold_ms = self._ticket.closed_and_hold_ms(target.line_key) if self._ticket else (0, 0)
        accounts = [other.account for other in self._targets]
        return {
            "name": route.name,
            "provider": clip(target.provider),
            "model": clip(target.model),
            "account": f"a{accounts.index(target.account)}",
            "origin": clip(target.origin),
            "context_tokens": to_uint32(route.context_tokens),
            "closed_ms": closed_ms,
            "hold_ms": hold_ms,
        }
