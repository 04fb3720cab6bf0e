"""What all of a Decider's calls share: the connection, the counters and the warnings given."""

from __future__ import annotations

import logging
import os
import threading
import weakref
from typing import TYPE_CHECKING

from ._counters import Counters
from ._facts import Facts
from ._runtime import Runtime
from ._settings import Settings
from ._stand_in import NoAnswerError, stand_in
from ._types import Decision

if TYPE_CHECKING:
    from ._rpc import Connection

log = logging.getLogger("retry_decider")


class Client:
    """Connects at the first decision, and again in a forked process."""

    def __init__(self, settings: Settings) -> None:
        self.counters = Counters()
        self._settings = settings
        self._lock = threading.Lock()
        self._connection: Connection | None = None
        self._outage_logged = False
        self._sdk_retries_logged = False
        _clients.add(self)

    async def decide(self, facts: Facts, runtime: Runtime) -> Decision:
        """Never raises for the decider's sake: the application must get the provider's error."""
        try:
            connection = self._connection or await runtime.offload(self._connect)
            decision = await connection.decide(facts, runtime)
        except NoAnswerError as error:
            decision = stand_in(facts, repr(str(error)))
            if not self._outage_logged:
                log.warning("%s", decision.message)
        self._outage_logged = decision.stand_in
        return decision

    def report(self, facts: Facts, decision: Decision, *, success: bool) -> None:
        if not decision.stand_in and (connection := self._connection):
            connection.report(facts, decision, success=success)

    def warn_of_sdk_retries(self) -> None:
        if not self._sdk_retries_logged:
            self._sdk_retries_logged = True
            log.warning("the SDK retries by itself, on top of the decider: give it max_retries=0")

    def close(self) -> None:
        with self._lock:
            connection, self._connection = self._connection, None
        if connection:
            connection.close()

    def after_fork(self) -> None:
        """Start afresh: the locks may be held, and the sockets and counts are the parent's."""
        _inherited.append(self._connection)
        self.counters, self._lock, self._connection = Counters(), threading.Lock(), None

    def _connect(self) -> Connection:
        try:
            from ._rpc import Connection

            with self._lock:
                self._connection = self._connection or Connection(self._settings)
                return self._connection
        except Exception as error:  # Such as a grpcio or protobuf that a version clash has broken.
            raise NoAnswerError(error) from error


_clients: weakref.WeakSet[Client] = weakref.WeakSet()
# Kept from the garbage collector, which would shut down sockets that the parent still uses.
_inherited: list[Connection | None] = []


def _after_fork() -> None:
    for client in _clients:
        client.after_fork()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_after_fork)
