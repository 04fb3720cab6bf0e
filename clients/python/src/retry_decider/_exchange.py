"""An HTTP request as the work of a call."""

from __future__ import annotations

import math
import re
import ssl
import time
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from ._call import Call, Outcome, outer_call
from ._errors import OUTPUT_KEY, Reply, attribute, reply_in
from ._facts import MAX_BODY_BYTES
from ._read_ahead import CUT, read_ahead_class
from ._runtime import BLOCKING
from ._shapes import JsonScreen, Screen, parse_object
from ._sse import EventScreen

if TYPE_CHECKING:
    from httpx2 import Request, Response

_MODEL_IN_PATH = re.compile(r"/(?:models/([^/:]+)|model/(arn:.+)/|(?:model|deployments)/([^/]+))")


class Exchange:
    """`send` makes one attempt, and leaves the response's body unread."""

    def __init__(
        self, call: Call, httpx: Any, request: Request, send: Callable[[], Any], stream: bool
    ) -> None:
        self._call = call
        self._httpx = httpx
        self._request = request
        self._send = send
        self._stream = stream
        self._blocking = call.runtime is BLOCKING

    async def attempt(self) -> Outcome:
        if self._call.deadline != math.inf:
            self._shorten_timeouts()
        reply = None
        try:
            response = await self._call.runtime.result(self._send())
            reply = Reply(response.status_code, response.headers)
            return await self._examine(response, reply)
        except Exception as error:
            if not self._is_network_error(error):
                raise
            return Outcome(error=error, reply=reply or reply_in(error))

    def model(self) -> str:
        model = parse_object(attribute(self._request, "content") or b"").get("model")
        if isinstance(model, str):
            return model
        match = _MODEL_IN_PATH.search(self._request.url.path)
        return "".join(match.groups("")) if match else ""

    def replayable(self) -> bool:
        """Bytes can be sent again, and so can a form whose files httpx can rewind."""
        if isinstance(self._request.stream, self._httpx.ByteStream):
            return True
        form = getattr(self._request.stream, "fields", None)
        return form is not None and all(_can_rewind(getattr(field, "file", b"")) for field in form)

    async def _examine(self, response: Response, reply: Reply) -> Outcome:
        screen = _screen_for(self._request, response, self._stream)
        try:
            # An event hook may have read the body already.
            if not self._stream or response.is_stream_consumed:
                await self._call.runtime.result((response.read if self._blocking else response.aread)())
                return self._examine_whole(response, reply, screen) if screen else Outcome(response)
            return await self._examine_start(response, reply, screen) if screen else Outcome(response)
        except BaseException:
            await self._call.runtime.result((response.close if self._blocking else response.aclose)())
            raise

    def _examine_whole(self, response: Response, reply: Reply, screen: Screen) -> Outcome:
        screen.feed(response.content)
        if (body := screen.failure(ended=True)) is not None:
            return Outcome(response, reply=reply._replace(body=body))
        if screen.is_cut():
            raise self._httpx.RemoteProtocolError(CUT, request=self._request)
        return Outcome(response)

    async def _examine_start(self, response: Response, reply: Reply, screen: Screen) -> Outcome:
        ahead = read_ahead_class(self._httpx, blocking=self._blocking)(self._httpx, response, screen)
        response.stream = ahead  # type: ignore[assignment]
        await ahead.hold()
        if ahead.error and not self._is_network_error(ahead.error):
            raise ahead.error
        body = screen.failure(ended=ahead.ended)
        if body is not None or ahead.error:
            return Outcome(response, ahead.error, reply._replace(body=body or b""), ahead.release)
        if isinstance(screen, EventScreen):
            response.request.extensions[OUTPUT_KEY] = True
            if outer := outer_call.get():
                outer.output_started = True
        return Outcome(response, release=ahead.release)

    def _is_network_error(self, error: Exception) -> bool:
        """Others, such as one that a signal handler raises, say nothing of the provider."""
        # httpx lets some TLS failures through as they came from ssl and anyio.
        return (
            isinstance(error, self._httpx.HTTPError | ssl.SSLError) or type(error).__name__ == "EndOfStream"
        )

    def _shorten_timeouts(self) -> None:
        left = max(self._call.deadline - time.monotonic(), 0.001)
        timeouts = self._request.extensions.get("timeout", {})
        steps = ("connect", "read", "write", "pool")
        self._request.extensions["timeout"] = {step: min(timeouts.get(step) or left, left) for step in steps}


def _screen_for(request: Request, response: Response, stream: bool) -> Screen | None:
    """None for a response that passes unread."""
    if response.status_code >= 400:
        return Screen(open_ended=stream)
    if request.method != "POST" or response.status_code >= 300:
        return None
    media_type = response.headers.get("content-type", "").partition(";")[0].strip().lower()
    if media_type == "text/event-stream":
        return EventScreen(request.url.path)
    if media_type.endswith(("/json", "+json")):
        length = response.headers.get("content-length", "")
        if not length.isdecimal() or int(length) <= MAX_BODY_BYTES:
            return JsonScreen(open_ended=stream and not length)
    return None


def _can_rewind(file: Any) -> bool:
    return isinstance(file, str | bytes) or (hasattr(file, "seekable") and file.seekable())
