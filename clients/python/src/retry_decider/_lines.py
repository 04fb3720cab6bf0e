"""A client's lines, with the lock, the clock and the timer that the state machine leaves to its owner."""

from __future__ import annotations

import threading
import time
from collections import OrderedDict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from concurrent.futures import Future
from contextlib import contextmanager
from typing import Any

from . import _dialects as dialects
from ._line import Line, LineCall, choose
from ._types import LineClosure


def _now() -> float:
    return time.monotonic() * 1000


class _TimedLine(Line):
    used_at = 0.0
    tickets = 0
    """The calls that wait in the line, or whose attempt left it and is under way."""

    def can_drop(self, now: float) -> bool:
        return not self.tickets and not self.in_use(now)


class Lines:
    """Serves all threads and event loops. Hold `lock` to call a method."""

    def __init__(self) -> None:
        self.lock = threading.Condition()
        self._lines: OrderedDict[Hashable, _TimedLine] = OrderedDict()  # The latest used comes last.
        self._due: dict[Line, float] = {}
        self._timer: threading.Thread | None = None

    def __len__(self) -> int:
        return len(self._lines)

    def find(self, key: Hashable, now: float) -> _TimedLine:
        self._drop_idle(now)
        line = self._lines.get(key)
        if line is None:
            line = _TimedLine()
            # If every line is in use, the call gets one of its own, which holds no other call.
            if self._make_room(now):
                self._lines[key] = line
        else:
            self._lines.move_to_end(key)
        line.used_at = now
        return line

    def release(self, line: Line, now: float) -> None:
        """Wake the calls whose wait is over, and set the timer for the rest."""
        released = line.release(now)
        for call in released.admitted:
            call.owner.set_result(True)
        for call in released.diverted:
            call.owner.set_result(False)
        if released.next is None:
            was_due = self._due.pop(line, None)
        else:
            was_due, self._due[line] = self._due.get(line), released.next
        if released.next != was_due:
            self._wake_timer()

    def _wake_timer(self) -> None:
        # The timer is a thread because the waiting calls' event loops may be blocked, or stopped.
        if self._timer is None:
            timer = threading.Thread(target=self._keep_time, name="retry_decider.lines", daemon=True)
            timer.start()
            self._timer = timer
        self.lock.notify_all()

    def _keep_time(self) -> None:
        with self.lock:
            while self._due:
                line, due = min(self._due.items(), key=lambda entry: entry[1])
                now = _now()
                if due <= now:
                    self.release(line, now)
                else:
                    self.lock.wait((due - now) / 1000)
            self._timer = None

    def _drop_idle(self, now: float) -> None:
        while self._lines:
            key, line = next(iter(self._lines.items()))
            if now - line.used_at < dialects.LINE_IDLE_MS:
                return
            if line.can_drop(now):
                del self._lines[key]
            else:
                line.used_at = now
                self._lines.move_to_end(key)

    def _make_room(self, now: float) -> bool:
        if len(self._lines) < dialects.MAX_LINES:
            return True
        for key, line in self._lines.items():
            if line.can_drop(now):
                del self._lines[key]
                return True
        return False


class Ticket:
    """One call's way through the lines. `began` and `deadline` are in seconds on the monotonic clock."""

    def __init__(self, lines: Lines, began: float, deadline: float, context: Mapping[str, str]) -> None:
        self._lines = lines
        self._call = LineCall(began * 1000, deadline * 1000, context)
        self._line: _TimedLine | None = None
        self._awaits_decision = False

    def join(self, keys: Sequence[Hashable]) -> tuple[int, Future[bool]]:
        """Join the best of the lines, and return its index and the call's turn.

        The turn's result is True when the call may be sent, or False if it should choose again.
        """
        turn: Future[bool] = Future()
        with self._lines.lock:
            now = _now()
            lines = [self._lines.find(key, now) for key in keys]
            index, self._call.can_divert = choose(lines, now)
            self._call.owner = turn
            self._enter(lines[index]).join(self._call, now)
            self._lines.release(lines[index], now)
        return index, turn

    def skip(self, key: Hashable) -> None:
        with self._lines.lock:
            now = _now()
            self._enter(self._lines.find(key, now)).skip(self._call, now)

    def succeeded(self) -> None:
        with self._lines.lock:
            if self._line:
                self._line.succeeded(self._call, _now())
                self._exit(self._line)

    def failed(self) -> dict[str, Any] | None:
        """The LineState for the question. Either `decided` or `leave` must follow."""
        with self._lines.lock:
            if self._line is None:
                return None
            self._awaits_decision = True
            return self._line.failed(self._call, _now())

    def decided(self, closure: LineClosure | None, other_keys: Sequence[Hashable] = ()) -> None:
        with self._lines.lock:
            now = _now()
            line = self._line
            if line is None or not self._awaits_decision:
                return
            self._awaits_decision = False
            line.decided(self._call, closure, now)
            for key in other_keys:
                other = self._lines.find(key, now)
                if closure and other is not line:
                    other.close(closure, now)
                    self._lines.release(other, now)
            self._exit(line)

    def leave(self) -> None:
        """Give up the call's place, at whatever step it is."""
        with self._lines.lock:
            if self._line is None:
                return
            self._line.leave(self._call)
            if self._awaits_decision:
                self.decided(None)
            else:
                self._exit(self._line)

    def closed_and_hold_ms(self, key: Hashable) -> tuple[int, int]:
        with self._lines.lock:
            now = _now()
            line = self._lines.find(key, now)
            return line.closed_ms(now), line.hold_ms(now)

    @contextmanager
    def sleeping(self, key: Hashable) -> Iterator[None]:
        """Count the call as one that will join the line after a retry's delay."""
        with self._lines.lock:
            line = self._lines.find(key, _now())
            line.sleeping += 1
        try:
            yield
        finally:
            with self._lines.lock:
                line.sleeping -= 1

    def _enter(self, line: _TimedLine) -> Line:
        if self._line:  # It diverted the call.
            self._line.tickets -= 1
        line.tickets += 1
        self._line = line
        return line

    def _exit(self, line: _TimedLine) -> None:
        line.tickets -= 1
        line.used_at = _now()
        self._line = None
        self._lines.release(line, line.used_at)
