"""What all of a Decider's calls share: the way to the decider, the lines, and what earlier calls learned."""

from __future__ import annotations

import atexit
import logging
import os
import threading
import weakref
from collections import OrderedDict
from collections.abc import Hashable
from typing import Generic, TypeVar

from ._connection.dispatcher import Connection, Dispatcher, Message, NoAnswerError
from ._connection.messages import read_decision, report_request
from ._connection.private import PrivateConnection
from ._connection.settings import Settings
from ._counters import Counters
from ._lines import Lines
from ._runtime import Runtime
from ._stand_in import stand_in, state_of, without_retry_marks
from ._types import Decision

log = logging.getLogger("retry_decider")

T = TypeVar("T")

_MAX_REMEMBERED = 10_000


class Recent(Generic[T]):
    """A map that forgets its oldest entries. It is safe for threads."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._entries: OrderedDict[Hashable, T] = OrderedDict()

    def __len__(self) -> int:
        return len(self._entries)

    def get(self, key: Hashable) -> T | None:
        return self._entries.get(key)

    def put(self, key: Hashable, value: T) -> None:
        with self._lock:
            self._entries[key] = value
            if len(self._entries) > _MAX_REMEMBERED:
                self._entries.popitem(last=False)

    def after_fork(self) -> None:
        self._lock = threading.Lock()


class Client:
    """Connects at the first decision, and again in a forked process."""

    def __init__(self, settings: Settings) -> None:
        self.counters = Counters()
        self.lines = Lines()
        # The account that holds each answer that did not come from the first route, by the ids in that answer.
        self.response_accounts: Recent[Hashable] = Recent()
        # When the decider gave up on each request, by its hash.
        self.given_up_at: Recent[float] = Recent()
        self._settings = settings
        self._dispatcher = _new_dispatcher(settings)
        self._in_outage = False
        self._warnings: set[str] = set()
        _clients.add(self)

    async def decide(self, question: Message, error: object, runtime: Runtime) -> Decision:
        """Never raises for the decider's sake: the application must get the provider's error."""
        answer = self._dispatcher.ask(question | {"history": without_retry_marks(question["history"])})
        try:
            await runtime.wait(answer)
            decision = read_decision(answer.result())
        except NoAnswerError as cause:
            decision = stand_in(question, state_of(question, error), repr(str(cause)))
        finally:
            answer.cancel()
        was_in_outage, self._in_outage = self._in_outage, decision.stand_in
        if decision.stand_in and not was_in_outage:
            log.warning("%s", decision.message)
        elif was_in_outage and not decision.stand_in:
            log.info("the decider answers again")
        return decision

    def report(self, question: Message, decision: Decision, *, success: bool) -> None:
        if not decision.stand_in and not self._settings.private_command:
            self._dispatcher.report(report_request(question, decision, success=success))

    def warn_once(self, message: str) -> None:
        if message not in self._warnings:
            self._warnings.add(message)
            log.warning("%s", message)

    def warn_of_sdk_retries(self) -> None:
        self.warn_once("the SDK retries on top of the decider: use decider.wrap, or give it max_retries=0")

    def close(self) -> None:
        dispatcher, self._dispatcher = self._dispatcher, _new_dispatcher(self._settings)
        dispatcher.close()

    def at_exit(self) -> None:
        """Python would otherwise stop the dispatcher's thread inside gRPC, which then never finishes."""
        self._dispatcher.stop()

    def after_fork(self) -> None:
        """Start afresh: the locks may be held, and the sockets, counts and waiting calls are the parent's."""
        _inherited.append((self._dispatcher, self.lines))
        self._dispatcher.after_fork()
        self._dispatcher = _new_dispatcher(self._settings)
        self.counters = Counters()
        self.lines = Lines()
        self.response_accounts.after_fork()
        self.given_up_at.after_fork()


def _new_dispatcher(settings: Settings) -> Dispatcher:
    def connect() -> Connection:
        if settings.private_command:
            return PrivateConnection(settings.private_command)
        from ._connection.grpc import GrpcConnection

        return GrpcConnection(settings)

    return Dispatcher(connect, settings.timeout_s)


_clients: weakref.WeakSet[Client] = weakref.WeakSet()
# Kept from the garbage collector, which would shut down sockets that the parent still uses.
_inherited: list[object] = []


def _after_fork() -> None:
    for client in _clients:
        client.after_fork()


@atexit.register
def _at_exit() -> None:
    for client in list(_clients):
        client.at_exit()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_after_fork)
