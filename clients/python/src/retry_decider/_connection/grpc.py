"""The only module that imports gRPC and protobuf. It is imported at the first failure."""

import json
import ssl
import time
from concurrent.futures import Future
from contextlib import suppress
from pathlib import Path
from typing import Any

import grpc
from google.protobuf.json_format import MessageToDict

from .._gen.decider.v1 import decider_pb2 as pb
from .._telemetry import trace_headers
from .dispatcher import Message, NoAnswerError, UnavailableError, settle
from .settings import Settings

_SERVICE = "decider.v1.DeciderService"
_MAX_PENDING_REPORTS = 256
_REPORT_TIMEOUT_S = 2.0
_CLOSE_WAIT_S = 0.5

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


class GrpcConnection:
    """A Connection to the replicas of a decider that runs as a server."""

    def __init__(self, settings: Settings) -> None:
        credentials = _credentials(settings) if settings.tls else None
        self.replicas = len(settings.targets)
        self._replicas = [_Replica(target, credentials) for target in settings.targets]
        self._last_to_answer = self._replicas[0]
        self._metadata = [("authorization", f"Bearer {settings.token}")] if settings.token else []
        self._reports: set[Any] = set()

    def ask(self, replica: int, request: Message) -> Future[Message]:
        answer: Future[Message] = Future()

        def pass_on(call: Any) -> None:
            if call.code() is grpc.StatusCode.OK:
                self._last_to_answer = self._replicas[replica]
                settle(answer, MessageToDict(call.result()))
            else:
                error = UnavailableError if call.code() is grpc.StatusCode.UNAVAILABLE else NoAnswerError
                settle(answer, error(f"{call.code().name}: {call.details()}"))

        # The call has no deadline, which would run by the wall clock. The dispatcher cancels it.
        metadata = [*self._metadata, *trace_headers().items()]
        call = self._replicas[replica].decide.future(pb.DecideRequest(**request), metadata=metadata)
        call.add_done_callback(pass_on)
        answer.add_done_callback(lambda _: call.cancel())
        return answer

    def report(self, request: Message) -> None:
        if len(self._reports) >= _MAX_PENDING_REPORTS:
            return
        method = self._last_to_answer.report
        call = method.future(pb.ReportRequest(**request), _REPORT_TIMEOUT_S, self._metadata)
        self._reports.add(call)
        call.add_done_callback(self._reports.discard)

    def reset(self) -> None:
        """gRPC's keepalive replaces a dead connection by itself."""

    def close(self) -> None:
        deadline = time.monotonic() + _CLOSE_WAIT_S
        for call in self._reports.copy():
            with suppress(grpc.FutureTimeoutError, grpc.FutureCancelledError):
                call.exception(max(deadline - time.monotonic(), 0))
        for replica in self._replicas:
            replica.channel.close()

    def after_fork(self) -> None:
        """The channels are left alone: to close them would shut down sockets that the parent uses."""


def _credentials(settings: Settings) -> grpc.ChannelCredentials:
    roots = settings.ca
    # Left alone, gRPC trusts its own bundle of roots rather than the system's.
    if roots is None and (system := ssl.get_default_verify_paths().cafile):
        roots = Path(system).read_bytes()
    return grpc.ssl_channel_credentials(roots, settings.key, settings.cert)
