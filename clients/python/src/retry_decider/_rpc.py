"""The only module that imports gRPC and protobuf. It is imported at the first failure.

It uses gRPC's futures rather than grpc.aio, whose channels belong to one event loop. So one
connection serves every thread and loop.
"""

import itertools
import json
import ssl
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Any

import grpc

from ._facts import Facts
from ._gen.decider.v1 import decider_pb2 as pb
from ._runtime import Runtime
from ._settings import Settings
from ._stand_in import NoAnswerError
from ._types import Decision, TraceStep

_SERVICE = "decider.v1.DeciderService"
# How long one address may stay silent before the next is asked too.
_HEDGE_S = 0.15
_MAX_PENDING_REPORTS = 256
_REPORT_TIMEOUT_S = 2.0
_CLOSE_WAIT_S = 0.5
# Another thread has closed the channel; the interpreter is exiting.
_CANNOT_START = (ValueError, RuntimeError)

_SERVICE_CONFIG = {
    "loadBalancingConfig": [{"round_robin": {}}],
    # Covers a replica behind a DNS name that goes away with a call in flight.
    "methodConfig": [
        {
            "name": [{"service": _SERVICE, "method": "Decide"}],
            "retryPolicy": {
                "maxAttempts": 3,
                "initialBackoff": "0.005s",
                "maxBackoff": "0.02s",
                "backoffMultiplier": 2,
                "retryableStatusCodes": ["UNAVAILABLE"],
            },
        }
    ],
}
_CHANNEL_OPTIONS = (
    ("grpc.service_config", json.dumps(_SERVICE_CONFIG)),
    ("grpc.service_config_disable_resolution", 1),
    ("grpc.initial_reconnect_backoff_ms", 100),
    ("grpc.max_reconnect_backoff_ms", 500),
    ("grpc.dns_min_time_between_resolutions_ms", 1000),
    # Drops a connection whose peer vanished without closing it. The server allows a ping every 10 s.
    ("grpc.keepalive_time_ms", 15_000),
    ("grpc.keepalive_timeout_ms", 2000),
    # HTTPS_PROXY is there for the provider; gRPC would send even loopback calls through it.
    ("grpc.enable_http_proxy", 0),
    # A forked worker must not pick up its parent's sockets from the shared pool.
    ("grpc.use_local_subchannel_pool", 1),
)


class _Replica:
    def __init__(self, target: str, credentials: grpc.ChannelCredentials | None) -> None:
        if credentials:
            self.channel = grpc.secure_channel(target, credentials, _CHANNEL_OPTIONS)
        else:
            self.channel = grpc.insecure_channel(target, _CHANNEL_OPTIONS)
        self.decide: Any = self.channel.unary_unary(
            f"/{_SERVICE}/Decide", pb.DecideRequest.SerializeToString, pb.DecideResponse.FromString
        )
        self.report: Any = self.channel.unary_unary(f"/{_SERVICE}/Report", pb.ReportRequest.SerializeToString)


class Connection:
    """Asks the decider's replicas in turn."""

    def __init__(self, settings: Settings) -> None:
        credentials = _credentials(settings) if settings.tls else None
        self._replicas = [_Replica(target, credentials) for target in settings.targets]
        self._last_to_answer = self._replicas[0]
        self._turns = itertools.count()
        self._timeout_s = settings.timeout_s
        self._metadata = [("authorization", f"Bearer {settings.token}")] if settings.token else []
        self._reports: set[Any] = set()

    async def decide(self, facts: Facts, runtime: Runtime) -> Decision:
        """Take the first answer, moving on to the next address when one is down or slow."""
        request = pb.DecideRequest(**vars(facts))
        first = next(self._turns) % len(self._replicas)
        replicas = self._replicas[first:] + self._replicas[:first]
        deadline = time.monotonic() + self._timeout_s
        calls: dict[Any, _Replica] = {}
        try:
            for replica in replicas:
                now = time.monotonic()
                calls[self._start(replica.decide, request, deadline - now)] = replica
                until = deadline if replica is replicas[-1] else min(now + _HEDGE_S, deadline)
                if answered := await _first_answer(list(calls), until, runtime):
                    self._last_to_answer = calls[answered]
                    return _decision(answered.result())
            last = list(calls)[-1]
            raise NoAnswerError(_status(last) if last.done() else "DEADLINE_EXCEEDED")
        except _CANNOT_START as error:
            raise NoAnswerError(error) from error
        finally:
            for call in calls:
                call.cancel()

    def report(self, facts: Facts, decision: Decision, *, success: bool) -> None:
        """Send a retry's outcome in the background. It is dropped if it fails, or if 256 are on their way."""
        if len(self._reports) >= _MAX_PENDING_REPORTS:
            return
        request = pb.ReportRequest(
            request_id=facts.request_id,
            attempt=facts.attempt,
            status=facts.status,
            provider=facts.provider,
            model=facts.model,
            group=decision.group,
            delay_ms=decision.delay_ms,
            success=success,
        )
        with suppress(*_CANNOT_START):
            call = self._start(self._last_to_answer.report, request, _REPORT_TIMEOUT_S)
            self._reports.add(call)
            call.add_done_callback(self._reports.discard)

    def close(self) -> None:
        deadline = time.monotonic() + _CLOSE_WAIT_S
        for call in self._reports.copy():
            with suppress(grpc.FutureTimeoutError, grpc.FutureCancelledError):
                call.exception(max(deadline - time.monotonic(), 0))
        for replica in self._replicas:
            replica.channel.close()

    def _start(self, method: Any, request: object, timeout_s: float) -> Any:
        if threading.current_thread() is not threading.main_thread():
            return method.future(request, timeout_s, self._metadata)
        # Signals are raised on the main thread. A Ctrl-C inside `future` would leave a call that
        # nothing reads, and gRPC would wait for it forever when the process exits.
        with ThreadPoolExecutor(1) as other_thread:
            return other_thread.submit(method.future, request, timeout_s, self._metadata).result()


async def _first_answer(calls: list[Any], until: float, runtime: Runtime) -> Any:
    """The first call to succeed, or None if all find their replica down or `until` passes."""
    while True:
        pending = [call for call in calls if not call.done()]
        for call in calls:
            if call in pending or call.code() is grpc.StatusCode.UNAVAILABLE:
                continue
            if call.code() is not grpc.StatusCode.OK:
                raise NoAnswerError(_status(call))
            return call
        left = until - time.monotonic()
        if not pending or left <= 0:
            return None
        await runtime.wait_any(pending, left)


def _status(call: Any) -> str:
    return f"{call.code().name}: {call.details()}"


def _credentials(settings: Settings) -> grpc.ChannelCredentials:
    roots = settings.ca
    # Left alone, gRPC trusts its own bundle of roots rather than the system's.
    if roots is None and (system := ssl.get_default_verify_paths().cafile):
        roots = Path(system).read_bytes()
    return grpc.ssl_channel_credentials(roots, settings.key, settings.cert)


def _decision(answer: pb.DecideResponse) -> Decision:
    if answer.action not in (pb.ACTION_RETRY, pb.ACTION_FAIL):
        raise NoAnswerError(f"unknown action {answer.action}")
    return Decision(
        action="retry" if answer.action == pb.ACTION_RETRY else "fail",
        delay_ms=answer.delay_ms,
        reason=_name(pb.Reason, answer.reason, "REASON_"),
        failure_class=_name(pb.FailureClass, answer.failure_class, "FAILURE_CLASS_"),
        advice=_name(pb.Advice, answer.advice, "ADVICE_"),
        group=answer.group,
        hint_ms=answer.hint_ms,
        max_retries=answer.max_retries if answer.HasField("max_retries") else None,
        resume=answer.resume,
        message=answer.message,
        policy_version=answer.policy_version,
        trace=tuple(TraceStep(step.stage, step.subject, step.detail, step.layer) for step in answer.trace),
    )


def _name(enum: Any, number: int, prefix: str) -> str:
    name: str = enum.Name(number if number in enum.values() else 0)
    return name.removeprefix(prefix).lower()
