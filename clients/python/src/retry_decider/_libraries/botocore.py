"""Fits a client of boto3, such as Bedrock's. Each attempt runs the whole API call, and so is signed afresh."""

from __future__ import annotations

import copy
import json
from typing import Any

import botocore.exceptions
import urllib3

from .._call import Call
from .._client import Client
from .._http.exchange import Exchange
from .._http.message import Request, Response, read_headers, write_headers
from .._http.rerun import Rerun
from .._options import Options
from .._runtime import BLOCKING, run_blocking
from .._shapes import fields_of, parse_json
from .urllib3 import Urllib3Response


def fit(aws: Any, client: Client, options: Options) -> None:
    service = aws.meta.service_model.service_id.hyphenize()
    aws.meta.events.unregister(f"needs-retry.{service}", unique_id=f"retry-config-{service}")
    session = aws._endpoint.http_session

    def make_api_call(operation: str, parameters: dict[str, Any]) -> Any:
        return run_blocking(_ApiCall(Call(client, options, BLOCKING), aws, operation, parameters).run())

    def send(request: Any) -> Any:
        api_call = Rerun.current(session)
        if not isinstance(api_call, _ApiCall):
            return type(session).send(session, request)
        api_call.latest_request = request
        return run_blocking(api_call.send(_Exchange(api_call.call, session, request, api_call.has_token)))

    aws._make_api_call = make_api_call
    session.send = send


class _ApiCall(Rerun):
    def __init__(self, call: Call, aws: Any, operation: str, parameters: dict[str, Any]) -> None:
        def run_library() -> Any:
            if self.latest_request and self.replayable():
                self.latest_request.reset_stream()
            return type(aws)._make_api_call(aws, operation, parameters)

        super().__init__(call, run_library, aws._endpoint.http_session)
        self.latest_request: Any = None
        # botocore adds an idempotency token to `parameters` in the first attempt, so the others send the same.
        self.has_token = bool(aws.meta.service_model.operation_model(operation).idempotent_members)


class _Exchange(Exchange):
    def __init__(self, call: Call, session: Any, native: Any, has_token: bool) -> None:
        body = native.body.encode() if isinstance(native.body, str) else native.body or b""
        is_bytes = isinstance(body, bytes | bytearray)
        replayable = is_bytes or (hasattr(body, "seekable") and body.seekable())
        headers = read_headers(native.headers)
        request = Request(native.method, native.url, headers, bytes(body) if is_bytes else b"", replayable)
        super().__init__(call, request, idempotent=has_token)
        self._session = session
        self._native = native

    async def send(self, rewritten: Request | None) -> Response:
        native = self._native
        if rewritten:
            native = copy.copy(native)
            native.url, native.body, native.headers = (
                rewritten.url,
                rewritten.body or native.body,
                native.headers.copy(),
            )
            write_headers(native.headers, rewritten.headers)
        return _Response(type(self._session).send(self._session, native), streamed=native.stream_output)

    def is_network_error(self, error: Exception) -> bool:
        botocore_errors = botocore.exceptions.HTTPClientError | botocore.exceptions.ConnectionError
        return isinstance(error, botocore_errors | urllib3.exceptions.HTTPError)


class _Response(Urllib3Response):
    UNREAD = None

    def error_body(self, event: bytes) -> bytes:
        """Turn {"throttlingException": {...}} into the response for which botocore raises ThrottlingException."""
        fields, _ = parse_json(event)
        name = next(iter(fields), "")
        if not name.endswith("Exception"):
            return json.dumps({"message": event.decode(errors="replace")}).encode()
        self.set_header("x-amzn-errortype", name[0].upper() + name[1:])
        return json.dumps(fields_of(fields[name])).encode()
