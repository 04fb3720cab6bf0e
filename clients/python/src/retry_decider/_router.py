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
class Destination:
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

    def __init__(self, destinations: Sequence[Destination], ticket: Ticket | None, *, can_move: bool = False) -> None:
        self._can_move = can_move
        self.destination = destinations[0]
        self._destinations = destinations
        self._candidates = destinations
        self._ticket = ticket
        self._skips_line = False
        self._turn: Future[bool] | None = None

    def join(self) -> None:
        """Take a place in the line of the best route for the next attempt."""
        self.destination, self._turn = self._candidates[0], None
        if self._ticket and self._skips_line:
            self._ticket.skip(self.destination.line_key)
        elif self._ticket:
            index, self._turn = self._ticket.join([destination.line_key for destination in self._candidates])
            self.destination = self._candidates[index]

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
        if self.destination.route and self._can_move:
            fields["route"] = self.destination.route.name
            fields["routes"] = [self._describe(each, each.route) for each in self._destinations if each.route]
        return fields

    def decided(self, decision: Decision) -> None:
        if self._ticket:
            others = self._named(decision.close_line.other_routes if decision.close_line else ())
            self._ticket.decided(decision.close_line, [destination.line_key for destination in others])
        self._candidates = self._named((decision.route, *decision.fallback_routes)) or [self.destination]
        self._skips_line = decision.skip_line

    def sleeping(self) -> AbstractContextManager[None]:
        return self._ticket.sleeping(self._candidates[0].line_key) if self._ticket else nullcontext()

    def leave(self) -> None:
        if self._ticket:
            self._ticket.leave()

    def _named(self, names: Sequence[str]) -> list[Destination]:
        by_name = {destination.route.name: destination for destination in self._destinations if destination.route}
        return [by_name[name] for name in names if name in by_name]

    def _describe(self, destination: Destination, route: Route) -> Message:
        closed_ms, hold_ms = self._ticket.closed_and_hold_ms(destination.line_key) if self._ticket else (0, 0)
        accounts = [other.account for other in self._destinations]
        return {
            "name": route.name,
            "provider": clip(destination.provider),
            "model": clip(destination.model),
            "account": f"a{accounts.index(destination.account)}",
            "origin": clip(destination.origin),
            "context_tokens": to_uint32(route.context_tokens),
            "closed_ms": closed_ms,
            "hold_ms": hold_ms,
        }
