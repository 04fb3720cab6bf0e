"""Finds the failures in the body of a 2xx response. It does no I/O.

This is a port of clients/go/internal/dialect, held to it by shared vectors.
"""

from enum import Enum, auto

from . import _dialects as dialects
from ._request_info import RequestInfo
from ._shapes import Object, Shapes, fields_of, parse_json
from ._splitters import Event, FrameSplitter, JsonSplitter, Splitter, SseSplitter

_BLANKS = b" \t\r\n"
_BYTE_ORDER_MARK = b"\xef\xbb\xbf"
_SSE_STARTS = (b":", b"data:", b"event:", b"id:", b"retry:")
_STREAM_TYPES = (dialects.SSE_TYPE, dialects.BINARY_STREAM_TYPE, *dialects.JSON_STREAM_TYPES)
# It ends an OpenAI stream, and is the only event of a known dialect that is not JSON.
_DONE = "[DONE]"
# It bounds what is kept for a stream, and is the maximum that OpenAI allows.
_MAX_CHOICES = 128

_ANSWER_SHAPES = Shapes(dialects.ANSWER_SHAPES)
_EMPTY_ANSWER_SHAPES = Shapes(dialects.EMPTY_ANSWER_SHAPES)
_ERROR_FIELD_SHAPES = Shapes(dialects.ERROR_FIELD_SHAPES)
_ERROR_SHAPES = Shapes(dialects.ERROR_SHAPES)
_EVENT_SHAPES = Shapes(dialects.EVENT_SHAPES)
_FAILED_FINISH_SHAPES = Shapes(dialects.FAILED_FINISH_SHAPES)
_FINAL_SHAPES = Shapes(dialects.FINAL_SHAPES)
_OPENING_SHAPES = Shapes(dialects.OPENING_SHAPES)


class Verdict(Enum):
    """What to do with a response. After any but HOLD and OUTPUT it does not change."""

    HOLD = "hold"
    """There is no output yet. Keep the response from the application, and read on."""
    OUTPUT = "output"
    """The stream has begun. Hand on what was held, and feed each piece before handing it on."""
    COMPLETE = "complete"
    """There is nothing more to check. Hand on everything."""
    FAILED = "failed"
    """A failure before output. Ask the decider, with the check's `body`."""
    FAILED_AFTER_OUTPUT = "failed_after_output"
    """A failing finish reason. Hand on the body up to the check's `failure_end`, then raise an error."""
    CUT = "cut"
    """The body ended early. Ask the decider if nothing was handed on, and otherwise raise an error."""


class _Kind(Enum):
    OPENING = auto()  # It carries no output.
    OUTPUT = auto()  # It carries output, or is unknown.
    FINAL = auto()
    ERROR = auto()  # SDKs report it themselves.
    FAILED_FINISH = auto()  # SDKs take it for an answer.


class ResponseCheck:
    """Is given the decompressed body in pieces. Its verdict does not depend on where they are split."""

    def __init__(self, request: RequestInfo, status: int, content_type: str) -> None:
        media_type = content_type.partition(";")[0].strip().lower()
        self.verdict = Verdict.HOLD
        # The answer, or the event's data, that showed a failure, and the offset at which that ends.
        self.body = b""
        self.failure_end = 0
        # A stream is held for a limited time. A whole answer is held until it is there, since gateways
        # send blanks for minutes while the model works.
        self.is_stream = media_type in _STREAM_TYPES

        self._status = status
        self._media_type = media_type
        self._size = 0
        self._start = b""  # The first bytes that are not blank, until they show the format.
        self._splitter: Splitter | None = None
        self._last_end = 0
        self._known_dialect = False  # An event has shown that a final event must come.
        self._saw_output = False
        self._choices: dict[int, bool] = {}  # Whether each choice that has begun has finished.

        if media_type == dialects.BINARY_STREAM_TYPE:
            self._splitter = FrameSplitter()
        self._may_be_plain_text = not self.is_stream and (not media_type or media_type.startswith("text/"))
        may_be_mislabelled = self._may_be_plain_text and not request.transcription
        checkable = self.is_stream or media_type.endswith("json") or may_be_mislabelled
        if not (request.inference and checkable):
            self.verdict = Verdict.COMPLETE

    def feed(self, piece: bytes) -> Verdict:
        if self._settled():
            return self.verdict
        self._size += len(piece)
        if self._splitter is None:
            piece = self._detect_format(piece)
        if self._splitter is not None:
            self._read_events(self._splitter, piece)
        self._release_if_past(self._size)
        if not self._settled() and self._size - self._last_end > dialects.MAX_EVENT_BYTES:
            self.verdict = Verdict.COMPLETE
        return self.verdict

    def end(self) -> Verdict:
        """Take the clean end of the body. If the connection breaks instead, the client has that error."""
        if not self._settled() and self._splitter is not None:
            # A last event that lacks its blank line still counts, if its data is whole.
            last = self._splitter.unfinished()
            _, well_formed = _parse(last)
            if well_formed:
                self._read_event(last)
        if self._settled():
            return self.verdict
        is_blank = self._size == 0 or (self._splitter is None and not self._start)
        all_finished = bool(self._choices) and all(self._choices.values())
        has_no_known_end = not self._known_dialect and (self._saw_output or self._may_be_plain_text)
        if is_blank and self._status != 200:  # A 202 or a 204 need not have a body.
            self.verdict = Verdict.COMPLETE
        elif is_blank and self.verdict is Verdict.HOLD:
            self.verdict = Verdict.FAILED
        elif all_finished or has_no_known_end:
            self.verdict = Verdict.COMPLETE
        else:
            self.verdict = Verdict.CUT
        return self.verdict

    def release(self) -> Verdict:
        """Note that the client has handed on what it held, because the time was up."""
        if self.verdict is Verdict.HOLD:
            self.verdict = Verdict.OUTPUT
        return self.verdict

    def awaits_output(self) -> bool:
        """Whether only opening events and keep-alives have come, even if those were handed on."""
        return not (self._saw_output or self._settled())

    def _settled(self) -> bool:
        return self.verdict not in (Verdict.HOLD, Verdict.OUTPUT)

    def _release_if_past(self, offset: int) -> None:
        if self.is_stream and offset > dialects.MAX_HELD_BYTES:
            self.release()

    def _detect_format(self, piece: bytes) -> bytes:
        """Choose the splitter by the first bytes, since gateways mislabel both streams and whole answers."""
        start = (self._start + piece).lstrip(_BLANKS).removeprefix(_BYTE_ORDER_MARK).lstrip(_BLANKS)
        self._start = b""
        skipped = self._size - len(start)
        self._release_if_past(skipped)
        if start.startswith((b"{", b"[")):
            self._splitter = JsonSplitter(skipped)
            self.is_stream = self._media_type in dialects.JSON_STREAM_TYPES
        elif start.startswith(_SSE_STARTS):
            self._splitter = SseSplitter(skipped)
            self.is_stream = True
        elif any(prefix.startswith(start) for prefix in (_BYTE_ORDER_MARK, *_SSE_STARTS)):
            self._start = start
        else:
            self.verdict = Verdict.COMPLETE
        return start

    def _read_events(self, splitter: Splitter, piece: bytes) -> None:
        events, in_format = splitter.split(piece)
        for event in events:
            self._last_end = event.end
            self._release_if_past(event.end)
            if self.is_stream:
                self._read_event(event)
            else:
                self._read_answer(event)
            if self._settled():
                return
        if not in_format:
            self.verdict = Verdict.COMPLETE

    def _read_answer(self, event: Event) -> None:
        """Judge a whole answer, or the first element of an array."""
        if len(event.data) > dialects.MAX_SEARCHED_BYTES or self.verdict is not Verdict.HOLD:
            self.verdict = Verdict.COMPLETE
            return
        fields, _ = _parse(event)
        is_error = _kind_of(event, fields) in (_Kind.ERROR, _Kind.FAILED_FINISH)
        if is_error or _EMPTY_ANSWER_SHAPES.match(fields):
            self._fail(Verdict.FAILED, event)
        else:
            self.verdict = Verdict.COMPLETE

    def _read_event(self, event: Event) -> None:
        fields, _ = _parse(event)
        kind = _kind_of(event, fields)
        self._known_dialect = self._known_dialect or _EVENT_SHAPES.match(fields)
        choice_finished = self._note_choices(fields, kind)
        if self.verdict is Verdict.HOLD and kind in (_Kind.ERROR, _Kind.FAILED_FINISH):
            self._fail(Verdict.FAILED, event)
        elif kind is _Kind.FAILED_FINISH:
            self._fail(Verdict.FAILED_AFTER_OUTPUT, event)
        elif kind in (_Kind.ERROR, _Kind.FINAL):
            self.verdict = Verdict.COMPLETE
        elif kind is _Kind.OUTPUT or choice_finished:
            self._saw_output = True
            self.release()

    def _note_choices(self, fields: Object, kind: _Kind) -> bool:
        """Record an event's choices, and say whether one of them has a finish reason."""
        any_finished = False
        for name in dialects.CHOICE_LISTS:
            choices = fields.get(name)
            for choice in map(fields_of, choices if isinstance(choices, list) else ()):
                index = choice.get("index")
                index = min(max(index, 0), _MAX_CHOICES) if isinstance(index, int) else 0
                finished = any(map(choice.get, dialects.FINISH_REASON_FIELDS))
                if finished or kind is _Kind.OUTPUT:
                    self._choices[index] = self._choices.get(index) or finished
                any_finished = any_finished or finished
        return any_finished

    def _fail(self, verdict: Verdict, event: Event) -> None:
        self.verdict, self.body, self.failure_end = verdict, event.data, event.end


def _parse(event: Event) -> tuple[Object, bool]:
    """An event's fields, and whether its data is well formed. Its name stands for a missing type."""
    if event.data == _DONE.encode():
        return {"type": _DONE}, True
    fields, well_formed = parse_json(event.data)
    has_type = isinstance(fields.get("type"), str) and fields["type"]
    if event.name == "error" or (event.name and not has_type):
        fields["type"] = event.name
    return fields, well_formed


def _kind_of(event: Event, fields: Object) -> _Kind:
    has_error_field = _ERROR_FIELD_SHAPES.match(fields)
    holds_error = has_error_field and not _ANSWER_SHAPES.match(fields)
    if holds_error or _ERROR_SHAPES.match(fields):
        return _Kind.ERROR
    if _FAILED_FINISH_SHAPES.match(fields):
        return _Kind.FAILED_FINISH
    if _FINAL_SHAPES.match(fields):
        return _Kind.FINAL
    if not event.data or _OPENING_SHAPES.match(fields):
        return _Kind.OPENING
    return _Kind.OUTPUT
