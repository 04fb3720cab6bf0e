"""The queue of calls for one origin, model and credential, while the provider is refusing them.

A line is open until a decision closes it. Calls then wait in it. After the closure's hold one of them
goes as the scout, and if that is not refused promptly the rest follow, oldest first, at the closure's pace.

This is a port of clients/go/line, held to it by shared vectors. It has no clock, lock or thread.
Times are in milliseconds from any start.
"""

from __future__ import annotations

import bisect
import math
from collections import deque
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any

from ._connection.messages import to_uint32
from ._types import LineClosure

# What a wait must leave of a call's deadline for the attempt itself.
_ATTEMPT_ROOM_MS = 1000
# How many failed calls a line remembers, which is all that a question may list.
_MAX_FAILURES = 32
# How late a timer may be without slowing the pace. Calls that were due in that time go together.
_MAX_CATCH_UP_MS = 20
_HOUR_MS = 3_600_000
_NEVER = -math.inf


class Admission(Enum):
    """How an attempt left its line."""

    UNSPECIFIED = auto()
    SCOUT = auto()
    PACED = auto()
    EARLY = auto()


class _Phase(Enum):
    OPEN = auto()
    CLOSED = auto()  # Holding, and then waiting for a scout to get through.
    PACED = auto()  # Following a scout that got through.


@dataclass(eq=False)
class LineCall:
    """One call over all its attempts, in whichever lines they go through."""

    began: float
    deadline: float = math.inf
    context: Mapping[str, str] = field(default_factory=dict)
    can_divert: bool = False
    """Another of the call's routes is available. The owner sets it from `choose` before each `join`."""
    owner: Any = None

    joined_at: float = _NEVER
    leave_at: float = _NEVER
    """When the call stops waiting, whatever its turn."""
    scout_turns: int = 0
    sequence: int = 0
    """The latest attempt's place among the line's sends, from 1."""
    sent_at: float = _NEVER
    admission: Admission = Admission.UNSPECIFIED

    def wait_limit(self, closure: LineClosure, progress: float) -> float:
        """The time after which the call no longer waits. `progress` is when a scout last got through."""
        since = max(self.joined_at, progress)
        limits = [
            self.deadline - _ATTEMPT_ROOM_MS,
            since + closure.max_wait_ms,
            self.began + closure.max_elapsed_ms,
        ]
        for lower in closure.context_limits:
            if lower.key in self.context and self.context[lower.key].lower() in lower.values:
                limits += [since + lower.max_wait_ms, self.began + lower.max_elapsed_ms]
        return min(limits)


@dataclass
class Released:
    """What `Line.release` did."""

    admitted: list[LineCall] = field(default_factory=list)
    """The calls to send now."""
    diverted: list[LineCall] = field(default_factory=list)
    """The calls that were taken out unsent, to choose a route again."""
    next: float | None = None
    """When to call `release` again, if nothing changes before."""


class Line:
    """It is not safe for threads. Call `release` after every change, and at the time that it returns."""

    def __init__(self) -> None:
        # The number of calls that wait out a retry's delay, and will then join. The owner keeps it.
        self.sleeping = 0
        self._phase = _Phase.OPEN
        self._queue: list[LineCall] = []  # Oldest first.
        self._sent = 0
        self._failed: deque[tuple[LineCall, int]] = deque(maxlen=_MAX_FAILURES)  # With their sequence.
        self._pending = 0  # Failures whose decision has not come yet.

        self._closure = LineClosure()
        self._closed_at = _NEVER
        self._sent_at_close = 0
        self._hold_end = _NEVER  # No scout goes before it.
        self._divert_end = _NEVER  # Set while calls that have another route take that one.
        self._scout: LineCall | None = None  # Under way.

        self._progress = _NEVER  # When a scout last got through.
        self._next_send = _NEVER  # While paced.
        self._next_exit = _NEVER  # No call in the queue has an earlier `leave_at`.

    def join(self, call: LineCall, now: float) -> None:
        call.joined_at = now
        bisect.insort(self._queue, call, key=lambda queued: queued.began)
        if self._phase is not _Phase.OPEN:
            self._set_leave_time(call, now)
            self._next_exit = min(self._next_exit, call.leave_at)

    def skip(self, call: LineCall, now: float) -> None:
        """Admit a call at once, for a decision that has `skip_line`."""
        self._admit(call, Admission.EARLY, now)

    def leave(self, call: LineCall) -> None:
        """Take out a call that was cancelled, whether it is waiting or under way."""
        if call in self._queue:
            self._queue.remove(call)
        if self._scout is call:
            self._scout = None

    def succeeded(self, call: LineCall, now: float) -> None:
        if self._scout is call:
            self._reopen(call, now)

    def failed(self, call: LineCall, now: float) -> dict[str, Any]:
        """Record a failure, and return the LineState for the question. `decided` must follow."""
        self._pending += 1
        # One call that keeps failing says nothing of the others, so it is listed once.
        self._failed = deque((entry for entry in self._failed if entry[0] is not call), _MAX_FAILURES)
        earlier = [sequence for _, sequence in self._failed if sequence < call.sequence]
        self._failed.append((call, call.sequence))
        has_closed = self._closed_at != _NEVER
        return {
            "memory": self._closure.memory,
            "waiting": len(self._queue) + self.sleeping,
            "failed_before": [to_uint32(call.sequence - sequence) for sequence in earlier],
            "sent_before": to_uint32(call.sequence - self._sent_at_close - 1),
            "since_closed_ms": max(1, _whole_ms(now - self._closed_at)) if has_closed else 0,
            "closed_ms": self.hold_ms(now),
            "admission": f"ADMISSION_{call.admission.name}",
            "under_way": self._was_under_way(call),
            "attempt_ms": _whole_ms(now - call.sent_at),
        }

    def decided(self, call: LineCall, closure: LineClosure | None, now: float) -> None:
        """End what `failed` began. `closure` is the decision's `close_line`."""
        self._pending -= 1
        if closure is None:
            if self._scout is call:  # The provider took the call, and only found fault with it.
                self._reopen(call, now)
        elif self._was_under_way(call):
            # Another call's failure has closed the line already, and this one is not counted again.
            self._hold(closure, now)
        else:
            self.close(closure, now)

    def close(self, closure: LineClosure, now: float) -> None:
        """Close the line. Its owner calls this for a closure's `other_routes`."""
        self._closure = closure
        self._closed_at = now
        self._sent_at_close = self._sent
        self._next_exit = now  # The closure has its own limits, so each call is looked at again.
        self._hold(closure, now)

    def release(self, now: float) -> Released:
        """Take out the calls whose wait is over."""
        released = Released()
        self._advance(now)
        if self._phase is not _Phase.OPEN and self._next_exit <= now:
            self._release_out_of_turn(now, released)
        while self._queue and self._has_turn(now):
            released.admitted.append(self._release_in_turn(now))
        if self._queue:
            released.next = self._next_exit if self._pending else min(self._next_exit, self._next_turn())
        return released

    def hold_ms(self, now: float) -> int:
        """For how long the line sends no scout."""
        return _whole_ms(self._hold_end - now)

    def closed_ms(self, now: float) -> int:
        """For how long the line's route is out of use: its hold, or its cool-down if that is longer."""
        return _whole_ms(self.reopens_at() - now)

    def in_use(self, now: float) -> bool:
        """Whether the line holds a call or a closure. One that does not may be dropped."""
        return bool(self._queue or self.sleeping or self._pending or self.closed_ms(now))

    def available(self, now: float) -> bool:
        """Whether a call that has other routes should take this one."""
        self._advance(now)
        if self._divert_end == _NEVER:
            return True
        # After the cool-down one call tries the route, and the others stay away until it is through.
        return self.reopens_at() <= now and self._scout is None and not self._pending

    def reopens_at(self) -> float:
        return max(self._hold_end, self._divert_end)

    def _hold(self, closure: LineClosure, now: float) -> None:
        """Stop the line for at least the closure's times."""
        self._phase = _Phase.CLOSED
        self._scout = None
        self._hold_end = max(self._hold_end, now + closure.hold_ms)
        if closure.divert_ms:
            self._divert_end = max(self._divert_end, now + closure.divert_ms)
        if closure.divert_ms or self._hold_end > self._next_exit:
            self._next_exit = now

    def _reopen(self, scout: LineCall, now: float) -> None:
        self._phase = _Phase.PACED
        self._progress = now
        self._next_send = scout.sent_at + self._gap(now)
        self._scout = None
        self._divert_end = _NEVER

    def _was_under_way(self, call: LineCall) -> bool:
        return call.sequence <= self._sent_at_close

    def _advance(self, now: float) -> None:
        """Make the changes that come with time alone."""
        if self._scout and not self._pending and self._next_turn() <= now:
            self._reopen(self._scout, self._next_turn())
        if self._phase is _Phase.PACED and not self._gap(now):
            self._phase = _Phase.OPEN

    def _gap(self, now: float) -> float:
        """The minimum time between two sends, or 0 once the pace has ended."""
        step_end = self._progress
        for step in self._closure.pace:
            step_end += step.duration_ms
            if now < step_end:
                return step.gap_us / 1000
        return 0

    def _next_turn(self) -> float:
        """When a line that is not open can next send a call in its turn."""
        if self._phase is _Phase.PACED:
            return self._next_send
        if self._scout:
            return self._scout.sent_at + self._closure.scout_ms
        return self._hold_end

    def _has_turn(self, now: float) -> bool:
        if self._phase is _Phase.OPEN:
            return True
        return not self._pending and self._scout is None and self._next_turn() <= now

    def _release_in_turn(self, now: float) -> LineCall:
        if self._phase is _Phase.CLOSED:
            return self._release_scout(now)
        call = self._queue.pop(0)
        if self._phase is _Phase.OPEN:
            self._admit(call, Admission.UNSPECIFIED, now)
        else:
            self._next_send = max(self._next_send, now - _MAX_CATCH_UP_MS) + self._gap(now)
            self._admit(call, Admission.PACED, now)
        return call

    def _release_scout(self, now: float) -> LineCall:
        """Send the oldest of the calls that have been the scout least often."""
        self._scout = scout = min(self._queue, key=lambda call: call.scout_turns)
        scout.scout_turns += 1
        self._queue.remove(scout)
        self._admit(scout, Admission.SCOUT, now)
        return scout

    def _release_out_of_turn(self, now: float, released: Released) -> None:
        """Take out the calls that have another route, or that cannot wait any longer."""
        self._next_exit = now + _HOUR_MS
        staying = []
        for call in self._queue:
            self._set_leave_time(call, now)
            if self._diverts(call, now):
                released.diverted.append(call)
            elif call.leave_at > now:
                staying.append(call)
                self._next_exit = min(self._next_exit, call.leave_at)
            elif self._phase is _Phase.CLOSED and self._has_turn(now):
                self._scout = call  # It would have been sent now anyway, so it serves as the scout.
                self._admit(call, Admission.SCOUT, now)
                released.admitted.append(call)
            else:
                self._admit(call, Admission.EARLY, now)
                released.admitted.append(call)
        self._queue = staying

    def _set_leave_time(self, call: LineCall, now: float) -> None:
        """Work out when a call stops waiting: at its limit, or now if the hold outlasts that."""
        call.leave_at = call.wait_limit(self._closure, self._progress)
        if self._diverts(call, now) or self._hold_end > call.leave_at:
            call.leave_at = now

    def _diverts(self, call: LineCall, now: float) -> bool:
        return call.can_divert and self._divert_end > now

    def _admit(self, call: LineCall, admission: Admission, now: float) -> None:
        self._sent += 1
        call.sequence = self._sent
        call.sent_at = now
        call.admission = admission


def choose(lines: Sequence[Line], now: float) -> tuple[int, bool]:
    """Pick among the lines of a call's routes, which are in order of preference.

    It takes the first whose route is in use or is due for a scout, or else the one that opens first.
    The second result, for `LineCall.can_divert`, says that another of the routes is available too.
    """
    available = [index for index, line in enumerate(lines) if line.available(now)]
    if available:
        return available[0], len(available) > 1
    return min(range(len(lines)), key=lambda index: lines[index].reopens_at()), False


def _whole_ms(duration: float) -> int:
    """A duration rounded up, from 0 to the maximum that the API takes."""
    return to_uint32(math.ceil(max(duration, 0)))
