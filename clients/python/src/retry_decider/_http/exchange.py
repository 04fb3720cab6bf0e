"""Sends one request to the call's present route, and finds out whether it failed."""

from __future__ import annotations

import re
import time
from abc import ABC, abstractmethod
from dataclasses import replace
from typing import Any
from urllib.parse import urlsplit

from .. import _dialects as dialects
from .._call import Call, Outcome, outer_call
from .._errors import OUTPUT_KEY, ROUTE_HEADER, failure_in
from .._request_info import describe_request
from .._response_check import ResponseCheck, Verdict
from .._router import Destination
from .._routes import destinations_of, origin_of
from .._runtime import BLOCKING
from .._text import clip
from .._types import Failure
from .checked_body import AsyncCheckedBody, BlockingCheckedBody, CheckedBody
from .message import Request, Response
from .rewrite import Rewriter, with_key

# A request that comes again this soon after it was given up is taken for another layer's retry.
_OUTER_RETRY_S = 60
# What a later request may call an answer of the Responses API: the first id in it, which is the response's own,
# and the id of its first reasoning item.
_ANSWER_IDS = (re.compile(rb'"id"\s*:\s*"([^"\\]{1,256})"'), re.compile(rb'"id"\s*:\s*"(rs_[\w-]{1,253})"'))


class Exchange(ABC):
    """The work of a call that is one HTTP request. Each library has a subclass that sends it."""

    def __init__(self, call: Call, request: Request, *, idempotent: bool = False) -> None:
        call.leave_retries_to_a_routed_function()
        call.requests.append(request)
        self.call = call
        self.request = request
        self.info = describe_request(request.method, request.path, request.headers, request.body)
        self._safe_to_replay = idempotent or self.info.safe_to_replay
        routes = call.options.get("routes")
        self._rewriter = Rewriter.find(request, routes[0], call.requests[0].url) if routes else None

    @abstractmethod
    async def send(self, rewritten: Request | None) -> Response:
        """Send the request, or else its rewritten form, and leave the response's body unread."""

    @abstractmethod
    def is_network_error(self, error: Exception) -> bool:
        """Other errors, such as one that a signal handler raises, say nothing of the provider."""

    async def run(self) -> Any:
        """Make the whole call. It returns the library's response, or raises its error."""
        outcome = await self.call.run(self)
        if outcome.decision:
            self.note_given_up()
        return outcome.unwrap()

    def begin(self) -> None:
        """Tell the call where this request may go."""
        client = self.call.client
        given_up_at = client.given_up_at.get(self._fingerprint()) if client.given_up_at else None
        if given_up_at and time.monotonic() - given_up_at < _OUTER_RETRY_S:
            client.warn_once(
                "a request came again after the decider had given up on it: "
                "if a framework retries on top of the decider, turn its retries off"
            )
        self.call.begin(self._destinations(), shared=self.info.inference, safe_to_replay=self._safe_to_replay)

    def note_given_up(self) -> None:
        if self.info.inference and self.request.body:
            self.call.client.given_up_at.put(self._fingerprint(), time.monotonic())

    async def attempt(self) -> Outcome:
        if not self.call.has_begun:
            self.begin()
            await self.call.wait_to_start()
        failure = None
        try:
            response = await self.send(self._rewritten())
            failure = Failure(status=response.status, headers=response.native.headers)
            try:
                return await self._examine(response, failure)
            except BaseException:
                await self.call.runtime.result(response.close())
                raise
        except Exception as error:
            if not self.is_network_error(error):
                raise
            found = failure_in(error)
            failure = failure or found
            failure.body, failure.error = failure.body or found.body, error
            return Outcome(error=error, failure=failure)

    def replayable(self) -> bool:
        return self.request.replayable

    def time_left_s(self) -> float:
        """For the library's timeouts. It is infinite if the call has no deadline."""
        return max(self.call.deadline - time.monotonic(), 0.001)

    def _fingerprint(self) -> int:
        return hash((self.request.url, self.request.body, self.request.credential()))

    def _destinations(self) -> list[Destination]:
        request = self.request
        host = urlsplit(request.url).hostname or ""
        own = self.call.own_destination(
            host, self.info.model, origin=origin_of(request.url), credential=request.credential()
        )
        if self._rewriter is None:
            return [own]
        first, *others = destinations_of(self.call.options["routes"], own, self._rewriter.first_url)
        if self.info.embedding:  # Its vectors compare only with those of the same model.
            first = replace(first, model=own.model)
            others = [other for other in others if other.route and other.route.model in (None, self.info.model)]
        # A compressed body cannot be searched for the state that would tie the call to its account.
        if not self.info.inference or not request.replayable or "content-encoding" in request.headers:
            return [first]
        if request.is_signed:
            others = [other for other in others if not other.has_callers_credentials]
        if any(other.model != own.model for other in others) and not self._rewriter.can_swap_model():
            others = [other for other in others if other.model == own.model]
        return self._holding_the_state([first, *others]) if self.info.refers_to_state else [first, *others]

    def _holding_the_state(self, destinations: list[Destination]) -> list[Destination]:
        """The destinations whose account gave the response that the request continues, or else the first route's."""
        accounts = [destination.account for destination in destinations]
        remembered = map(self.call.client.response_accounts.get, self.info.referred_ids)
        holder = next((account for account in remembered if account in accounts), accounts[0])
        return [destination for destination in destinations if destination.account == holder]

    def _rewritten(self) -> Request | None:
        """The request for the call's present route, or None if the call has no routes."""
        destination = self.call.destination
        if destination.route is None:
            return None
        if self._rewriter is None:  # A route has redirected the call, and the library is following.
            return None if destination.has_callers_credentials else with_key(self.request, None)
        swaps_model = self.info.inference and not self.info.embedding and destination.route.model != self.info.model
        return self._rewriter.rewrite(destination.route, destination.route.model if swaps_model else None)

    async def _examine(self, response: Response, failure: Failure) -> Outcome:
        destination = self.call.destination
        if destination.route:
            response.set_header(ROUTE_HEADER, destination.route.name)
        check = None
        if response.status < 300:
            check = ResponseCheck(self.info, response.status, failure.headers.get("content-type", ""))
        outcome = Outcome(response.native, response=response)
        needs_check = check.verdict is Verdict.HOLD if check else response.status >= 400
        if needs_check:
            body = await self._read_ahead(response, check)
            outcome.release = body.release
            if check is None or check.verdict in (Verdict.HOLD, Verdict.FAILED, Verdict.CUT):
                failure.body = clip(check.body if check else bytes(body.held), dialects.MAX_BODY_BYTES)
                outcome.failure, outcome.error, failure.error = failure, body.error, body.error
            if check and check.verdict is Verdict.FAILED:
                await _make_bad_gateway(response, body, check.body)
            if not outcome.failure:
                self._remember_account(body)
        if not response.streamed:
            # None of the body has reached the application, so even a failure after output can be retried.
            await self.call.runtime.result(response.read())
        elif check and check.is_stream and not outcome.failure:
            _note_output(response)
        return outcome

    async def _read_ahead(self, response: Response, check: ResponseCheck | None) -> CheckedBody:
        body_class = BlockingCheckedBody if self.call.runtime is BLOCKING else AsyncCheckedBody
        body = body_class(response, check, self.call.deadline)
        response.replace_body(body)
        try:
            await (body.hold() if response.streamed else body.read_all())
            if body.error and not self.is_network_error(body.error):
                raise body.error
        except BaseException:
            await body.release()
            raise
        return body

    def _remember_account(self, answer: CheckedBody) -> None:
        """Note which account holds an answer that a later call may continue."""
        destination = self.call.destination
        is_first_route = destination.route is None or destination.route is self.call.options["routes"][0]
        if is_first_route or not self.request.path.endswith("/responses"):
            return
        for pattern in _ANSWER_IDS:
            if found := pattern.search(answer.held, 0, dialects.MAX_BODY_BYTES):
                self.call.client.response_accounts.put(found[1].decode(errors="replace"), destination.account)


def _note_output(stream: Response) -> None:
    for place in stream.places():
        place[OUTPUT_KEY] = True
    outer = outer_call.get()
    if outer:
        outer.output_started = True


async def _make_bad_gateway(response: Response, body: CheckedBody, error: bytes) -> None:
    """If an error inside a 2xx is given up, the SDK must raise its error, and not return an empty answer."""
    response.set_status(502, "Bad Gateway")
    if body.has_error_event():
        await body.release()
        body.held[:] = response.error_body(error)
        response.set_header("content-type", "application/json")
        response.set_header("content-length", None)
