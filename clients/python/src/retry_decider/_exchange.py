"""An httpx request as the work of a call."""

from __future__ import annotations

import math
import ssl
import time
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from . import _dialects as dialects
from ._call import Call, Outcome, outer_call
from ._errors import ENDING_KEY, OUTPUT_KEY, ROUTE_HEADER, failure_in
from ._read_ahead import error_for, read_ahead_class
from ._request_info import describe_request
from ._response_check import ResponseCheck, Verdict
from ._rewrite import Rewriter, body_of, credential_of, path_of
from ._router import Target
from ._routes import gets_callers_credentials, origin_of, targets_of, usable_targets
from ._runtime import BLOCKING
from ._text import clip
from ._types import Failure

if TYPE_CHECKING:
    from httpx2 import Request, Response

# A request that comes again this soon after it was given up is taken for another layer's retry.
_OUTER_RETRY_S = 60


class Exchange:
    """`send` makes one attempt with httpx's arguments, and leaves the response's body unread."""

    def __init__(self, call: Call, httpx: Any, send: Callable[..., Any], request: Request, stream: bool) -> None:
        self._call = call
        self._httpx = httpx
        self._send = send
        self._request = request
        self._stream = stream
        self._blocking = call.runtime is BLOCKING
        self._info = describe_request(request.method, path_of(request), request.headers, body_of(request))
        self._rewriter = None
        routes = call.options.get("routes")
        if routes:
            rewriter = Rewriter(httpx, request, routes[0])
            self._rewriter = rewriter if rewriter.applies() else None

    def begin(self) -> None:
        """Tell the call where this request may go."""
        client = self._call.client
        given_up_at = client.given_up_at.get(self._fingerprint()) if client.given_up_at else None
        if given_up_at and time.monotonic() - given_up_at < _OUTER_RETRY_S:
            client.warn_once(
                "a request came again after the decider had given up on it: "
                "if a framework retries on top of the decider, turn its retries off"
            )
        info = self._info
        self._call.begin(self._targets(), uses_lines=info.inference, safe_to_replay=info.safe_to_replay)

    def note_given_up(self) -> None:
        if self._info.inference and body_of(self._request):
            self._call.client.given_up_at.put(self._fingerprint(), time.monotonic())

    async def attempt(self) -> Outcome:
        if not self._call.has_begun:
            self.begin()
            await self._call.wait_to_start()
        request, arguments = self._prepare()
        failure = None
        try:
            response = await self._call.runtime.result(self._send(request, **arguments))
            failure = Failure(status=response.status_code, headers=response.headers)
            return await self._examine(response, failure)
        except Exception as error:
            if not self._is_network_error(error):
                raise
            found = failure_in(error)
            failure = failure or found
            failure.body, failure.error = found.body, error
            return Outcome(error=error, failure=failure)

    def replayable(self) -> bool:
        """Bytes can be sent again, and so can a form whose files httpx can rewind."""
        if isinstance(self._request.stream, self._httpx.ByteStream):
            return True
        form = getattr(self._request.stream, "fields", None)
        return form is not None and all(_can_rewind(getattr(field, "file", b"")) for field in form)

    def _fingerprint(self) -> int:
        return hash((self._request.url, body_of(self._request), credential_of(self._request)))

    def _targets(self) -> list[Target]:
        url, info = self._request.url, self._info
        own = self._call.own_target(
            url.host, info.model, origin=origin_of(str(url)), credential=credential_of(self._request)
        )
        if self._rewriter is None:
            return [own]
        targets = targets_of(self._call.options["routes"], own, self._rewriter.first_url)
        if not (info.inference and self.replayable()):
            return targets[:1]
        if any(target.model != own.model for target in targets) and not self._rewriter.can_swap_model():
            targets[1:] = [target for target in targets[1:] if target.model == own.model]
        holder = self._call.client.response_accounts.get(info.previous_response_id)
        return usable_targets(targets, info, holder)

    def _prepare(self) -> tuple[Request, dict[str, Any]]:
        """The request for the call's present route, and what else httpx must be told."""
        request, arguments = self._request, {}
        for key in (ENDING_KEY, OUTPUT_KEY):  # Left from the last time this request was sent.
            request.extensions.pop(key, None)
        if self._call.deadline != math.inf:
            left = max(self._call.deadline - time.monotonic(), 0.001)
            timeouts = request.extensions.get("timeout", {})
            steps = ("connect", "read", "write", "pool")
            request.extensions["timeout"] = {step: min(timeouts.get(step) or left, left) for step in steps}
        route = self._call.target.route
        if route and self._rewriter:
            swaps_model = self._info.inference and route.model != self._info.model
            request = self._rewriter.rewrite(route, route.model if swaps_model else None)
            if not gets_callers_credentials(route, self._rewriter.first_url):
                arguments["auth"] = self._httpx.Auth()  # Or else httpx would add those of its own `auth`.
        return request, arguments

    async def _examine(self, response: Response, failure: Failure) -> Outcome:
        if self._call.target.route and self._rewriter:
            response.headers[ROUTE_HEADER] = self._call.target.route.name
        check = None
        if response.status_code < 300:
            check = ResponseCheck(self._info, response.status_code, response.headers.get("content-type", ""))
        is_checked = check.verdict is Verdict.HOLD if check else response.status_code >= 400
        try:
            if not is_checked:
                await self._read_unless_streamed(response)
                return Outcome(response, response=response)
            outcome = await self._check_body(response, check, failure)
        except BaseException:
            await self._call.runtime.result((response.close if self._blocking else response.aclose)())
            raise
        if check and check.verdict is Verdict.FAILED:
            # If it is given up, SDKs must raise their error, and not return an empty answer.
            response.status_code = 502
            response.extensions["reason_phrase"] = b"Bad Gateway"
            if check.is_stream:
                await outcome.discard()
                await self._read(response)
                response._content = check.body
                response.headers["content-type"] = "application/json"
                response.headers.pop("content-length", None)
        elif check and check.response_id and self._call.target.route and not outcome.failure:
            self._call.client.response_accounts.put(clip(check.response_id), self._call.target.account)
        return outcome

    async def _check_body(self, response: Response, check: ResponseCheck | None, failure: Failure) -> Outcome:
        # An event hook may have read the body already.
        if response.is_stream_consumed or (not self._stream and self._call.deadline == math.inf):
            await self._read(response)
            return self._check_whole(response, check, failure)
        ahead_class = read_ahead_class(self._httpx, blocking=self._blocking)
        ahead = ahead_class(self._httpx, response, check, self._call.deadline)
        response.stream = ahead  # type: ignore[assignment]
        await ahead.hold()
        outcome = Outcome(response, response=response, release=ahead.release)
        has_output = check and check.verdict not in (Verdict.HOLD, Verdict.FAILED, Verdict.CUT)
        if ahead.error and not self._is_network_error(ahead.error):
            raise ahead.error
        if not has_output:
            failure.body = clip(check.body if check else bytes(ahead.held), dialects.MAX_BODY_BYTES)
            failure.error = outcome.error = ahead.error
            outcome.failure = failure
        await self._read_unless_streamed(response)
        if has_output and check and check.is_stream and self._stream:
            response.request.extensions[OUTPUT_KEY] = True
            outer = outer_call.get()
            if outer:
                outer.output_started = True
        return outcome

    def _check_whole(self, response: Response, check: ResponseCheck | None, failure: Failure) -> Outcome:
        if check:
            check.feed(response.content)
            check.end()
            # None of it has reached the application, so even a failure after output can be retried.
            error = error_for(self._httpx, check)
            if error:
                error.request = self._request  # type: ignore[attr-defined]
                raise error
            if check.verdict is not Verdict.FAILED:
                return Outcome(response, response=response)
        failure.body = clip(check.body if check else response.content, dialects.MAX_BODY_BYTES)
        return Outcome(response, failure=failure, response=response)

    async def _read_unless_streamed(self, response: Response) -> None:
        if not self._stream:
            await self._read(response)

    async def _read(self, response: Response) -> None:
        await self._call.runtime.result((response.read if self._blocking else response.aread)())

    def _is_network_error(self, error: Exception) -> bool:
        """Others, such as one that a signal handler raises, say nothing of the provider."""
        # httpx lets some TLS failures through as they came from ssl and anyio.
        is_tls_failure = isinstance(error, ssl.SSLError) or type(error).__name__ == "EndOfStream"
        return is_tls_failure or isinstance(error, self._httpx.HTTPError)


def _can_rewind(file: Any) -> bool:
    return isinstance(file, str | bytes) or (hasattr(file, "seekable") and file.seekable())
