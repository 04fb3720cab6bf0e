"""Puts the questions of all threads and event loops to the decider, and judges whether it is down.

When a thousand threads fail together, each can wait seconds for the interpreter's lock, and so can the
thread that receives the decider's answers. A timeout by the wall clock would take that for an outage.
So callers sleep until they have an answer, one thread asks on their behalf, and the timeout runs on
a clock of that thread's own, which stands still while the process is too busy to run it.
"""

from __future__ import annotations

import contextvars
import threading
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, InvalidStateError
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, Protocol

from .._dialects import HEDGE_MS

Message = dict[str, Any]
"""A message of the API, in the form of protobuf JSON."""

# Further questions wait in the queue, where their timeout does not run.
_MAX_IN_FLIGHT = 64
_MAX_QUEUED_REPORTS = 256
# The most that one turn of the thread adds to its clock, however late the turn comes.
_TICK_S = 0.02
# How often a question is put to a decider that answers others but not it.
_MAX_ROUNDS = 3
_STOP_WAIT_S = 0.5


class NoAnswerError(Exception):
    """The decider gave no decision. It never reaches the application."""


class UnavailableError(NoAnswerError):
    """One replica cannot be reached. Another may answer."""


class Connection(Protocol):
    """A way to reach the decider. None of its methods but `close` may block."""

    replicas: int

    def ask(self, replica: int, request: Message) -> Future[Message]:
        """Send a DecideRequest. The future may be cancelled, and fails only with NoAnswerError."""

    def report(self, request: Message) -> None: ...

    def reset(self) -> None:
        """Recover, if there is a way, from a decider that has gone silent."""

    def close(self) -> None: ...

    def after_fork(self) -> None:
        """In a forked process, let go of what is the parent's."""


@dataclass(eq=False)
class _Question:
    request: Message
    answer: Future[Message] = field(default_factory=Future)
    context: contextvars.Context = field(default_factory=contextvars.copy_context)
    """The caller's, so that the question stays in its trace."""
    rounds: int = 0
    untried: list[int] = field(default_factory=list)
    calls: list[Future[Message]] = field(default_factory=list)
    round_began_at: float = 0
    hedge_at: float = 0
    answers_before: int = 0


class Dispatcher:
    """Safe for threads. Its own thread runs only while there is work."""

    def __init__(self, connect: Callable[[], Connection], timeout_s: float) -> None:
        self._connect = connect
        self._timeout_s = timeout_s
        self._connection: Connection | None = None
        self._lock = threading.Lock()
        self._thread: threading.Thread | None = None
        self._woken = threading.Event()
        self._stopping = False
        self._queued: deque[_Question] = deque()
        self._reports: deque[Message] = deque(maxlen=_MAX_QUEUED_REPORTS)
        # The rest belongs to the thread.
        self._in_flight: list[_Question] = []
        self._clock_s = 0.0
        self._rounds = 0
        self._answers = 0

    def ask(self, request: Message) -> Future[Message]:
        """Queue a DecideRequest. The future may be cancelled, and fails only with NoAnswerError."""
        question = _Question(request)
        self._queued.append(question)
        self._wake()
        return question.answer

    def report(self, request: Message) -> None:
        """Queue a ReportRequest. It is sent when no question waits, or else dropped."""
        self._reports.append(request)
        self._wake()

    def stop(self) -> None:
        """Hand over the queued reports, and end the questions without an answer."""
        self._stopping = True
        self._woken.set()
        thread = self._thread
        if thread:
            thread.join(_STOP_WAIT_S)

    def close(self) -> None:
        self.stop()
        if self._connection:
            self._connection.close()

    def after_fork(self) -> None:
        if self._connection:
            self._connection.after_fork()

    def _wake(self) -> None:
        with self._lock:
            if self._thread is None:
                thread = threading.Thread(target=self._run, name="retry_decider", daemon=True)
                try:
                    thread.start()
                    self._thread = thread
                except RuntimeError as error:  # No thread is to be had, as when Python is exiting.
                    self._fail_queued(NoAnswerError(error))
        self._woken.set()

    def _run(self) -> None:
        while self._has_work():
            self._woken.clear()
            try:
                self._take_turn()
            except Exception as error:  # Such as a grpcio or protobuf that a version clash has broken.
                self._fail_all(NoAnswerError(error))
            if self._in_flight:
                began = time.monotonic()
                self._woken.wait(_TICK_S)
                self._clock_s += min(time.monotonic() - began, _TICK_S)

    def _has_work(self) -> bool:
        with self._lock:
            if self._thread is not threading.current_thread():  # A Ctrl-C interrupted its start.
                return False
            if not (self._queued or self._in_flight or self._reports):
                self._thread = None
            return self._thread is not None

    def _take_turn(self) -> None:
        if self._stopping:
            self._send_reports()
            self._fail_all(NoAnswerError("the client was closed"))
            return
        self._connection = connection = self._connection or self._connect()
        for question in self._in_flight:
            self._collect(question)
        for question in self._in_flight:
            if not question.answer.done():
                self._follow_up(connection, question)
        self._drop_finished()
        while self._queued and len(self._in_flight) < _MAX_IN_FLIGHT:
            question = self._queued.popleft()
            if not question.answer.done():
                self._in_flight.append(question)
                self._begin_round(connection, question)
        if not self._queued:
            self._send_reports()

    def _collect(self, question: _Question) -> None:
        """Pass on the first answer or refusal that has come."""
        for call in question.calls:
            if call.done() and not isinstance(call.exception(), UnavailableError):
                self._answers += 1
                settle(question.answer, call.exception() or call.result())
                return

    def _follow_up(self, connection: Connection, question: _Question) -> None:
        """Move on to the next replica, or give up, if the question has waited long enough."""
        all_down = all(call.done() and call.exception() for call in question.calls)
        if question.untried and (all_down or self._clock_s >= question.hedge_at):
            self._ask_next_replica(connection, question)
            return
        if not all_down and self._clock_s - question.round_began_at < self._timeout_s:
            return
        others_answered = self._answers > question.answers_before
        if others_answered and question.rounds < _MAX_ROUNDS:
            self._begin_round(connection, question)
            return
        cause = question.calls[-1].exception() if all_down else None
        error = cause or NoAnswerError("DEADLINE_EXCEEDED")
        settle(question.answer, error)
        if not others_answered:  # The queue would only find the same, one timeout after another.
            self._fail_queued(error)
            connection.reset()

    def _begin_round(self, connection: Connection, question: _Question) -> None:
        _cancel_calls(question)
        question.untried = [(self._rounds + n) % connection.replicas for n in range(connection.replicas)]
        question.rounds += 1
        question.round_began_at = self._clock_s
        question.answers_before = self._answers
        self._rounds += 1
        self._ask_next_replica(connection, question)

    def _ask_next_replica(self, connection: Connection, question: _Question) -> None:
        call = question.context.run(connection.ask, question.untried.pop(0), question.request)
        woken = self._woken  # The callback must not keep this object alive, since a connection's thread may keep it.
        call.add_done_callback(lambda _: woken.set())
        question.calls.append(call)
        question.hedge_at = self._clock_s + HEDGE_MS / 1000

    def _send_reports(self) -> None:
        while self._reports and self._connection:
            self._connection.report(self._reports.popleft())

    def _drop_finished(self) -> None:
        for question in self._in_flight.copy():
            if question.answer.done():
                _cancel_calls(question)
                self._in_flight.remove(question)

    def _fail_queued(self, error: BaseException) -> None:
        while self._queued:
            settle(self._queued.popleft().answer, error)

    def _fail_all(self, error: NoAnswerError) -> None:
        for question in self._in_flight:
            settle(question.answer, error)
        self._drop_finished()
        self._fail_queued(error)
        self._reports.clear()


def settle(future: Future[Message], outcome: Message | BaseException) -> None:
    """Complete a future, unless it was cancelled."""
    with suppress(InvalidStateError):
        if isinstance(outcome, BaseException):
            future.set_exception(outcome)
        else:
            future.set_result(outcome)


def _cancel_calls(question: _Question) -> None:
    for call in question.calls:
        call.cancel()
    question.calls.clear()
