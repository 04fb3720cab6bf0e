"""This client's load on each provider, which the decider is told with each failure."""

import threading
import time
from collections import OrderedDict, deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

_WINDOW_S = 10
_MAX_PROVIDERS = 256


@dataclass
class _Bucket:
    second: int
    attempts: int = 0
    failures: int = 0


@dataclass
class _Load:
    waiting: int = 0
    buckets: deque[_Bucket] = field(default_factory=lambda: deque(maxlen=_WINDOW_S))


class Counters:
    """Safe for threads. Past 256 providers, the one unused for longest is forgotten."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._lock = threading.Lock()
        self._loads: OrderedDict[str, _Load] = OrderedDict()

    def record(self, provider: str, *, failed: bool) -> None:
        """Count an attempt that has ended."""
        with self._lock:
            buckets, now = self._load(provider).buckets, int(self._clock())
            if not buckets or buckets[-1].second != now:
                buckets.append(_Bucket(now))
            buckets[-1].attempts += 1
            buckets[-1].failures += failed

    @contextmanager
    def waiting(self, provider: str) -> Iterator[None]:
        with self._lock:
            load = self._load(provider)
            load.waiting += 1
        try:
            yield
        finally:
            with self._lock:
                load.waiting -= 1

    def read(self, provider: str) -> dict[str, int]:
        """The fields of a DecideRequest that the counters fill."""
        with self._lock:
            load, now = self._load(provider), int(self._clock())
            recent = [bucket for bucket in load.buckets if now - bucket.second < _WINDOW_S]
            return {
                "waiting": load.waiting,
                "recent_attempts": sum(bucket.attempts for bucket in recent),
                "recent_failures": sum(bucket.failures for bucket in recent),
            }

    def _load(self, provider: str) -> _Load:
        if provider not in self._loads:
            self._loads[provider] = _Load()
            if len(self._loads) > _MAX_PROVIDERS:
                self._loads.popitem(last=False)
        self._loads.move_to_end(provider)
        return self._loads[provider]
