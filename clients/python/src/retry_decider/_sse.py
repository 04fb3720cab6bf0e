"""Screens a stream of server-sent events: an error before output, and a cut at its end."""

import re
from enum import Enum, auto
from typing import Any

from ._facts import MAX_BODY_BYTES
from ._shapes import JsonScreen, Screen, fields, is_error, parse_object

# How much of a stream's end is searched for the final event, beside the whole of the event it falls in.
_TAIL_BYTES = 16 * 1024
_BLANK_LINE = re.compile(rb"\r?\n\r?\n|\r\r")
_BOM = b"\xef\xbb\xbf"
_FIELDS = (b"data:", b"event:", b":", b"id:", b"retry:")
_KNOWN_PATHS = ("/completions", "/responses", "/v1/messages")

_OPENING_TYPES = {"message_start", "response.created", "response.queued", "response.in_progress"}
_FINAL_TYPES = {"message_stop", "response.completed", "response.incomplete"}
# Events that start a part, and the field that holds it.
_PART_FIELDS = {
    "content_block_start": "content_block",
    "response.output_item.added": "item",
    "response.content_part.added": "part",
    "response.reasoning_summary_part.added": "part",
}
# Parts that say nothing by starting. A tool call does, and on the provider's side may be running.
_TEXT_PARTS = ("text", "thinking", "message", "reasoning", "output_text", "summary_text")


class _Kind(Enum):
    OPENING = auto()
    OUTPUT = auto()
    FINAL = auto()
    ERROR = auto()


class _Event:
    def __init__(self, block: bytes) -> None:
        lines = [line.partition(b":") for line in block.removeprefix(_BOM).splitlines()]
        self.name = next((value.strip() for field, _, value in lines if field == b"event"), b"")
        self.data = b"\n".join(value.removeprefix(b" ") for field, _, value in lines if field == b"data")
        self.value = parse_object(self.data) if self.data else {}
        self.type = str(self.value.get("type") or (self.name.decode(errors="replace") if self.value else ""))
        choices = self.value.get("choices")
        self.choices = [fields(choice) for choice in choices] if isinstance(choices, list) else None

    def has_known_dialect(self) -> bool:
        return self.choices is not None or self.type == "message_start" or self.type.startswith("response.")

    def kind(self) -> _Kind:
        if self.name == b"error" or self.type == "response.failed" or is_error(self.value):
            return _Kind.ERROR
        finished = any(choice.get("finish_reason") for choice in self.choices or ())
        if finished or self.type in _FINAL_TYPES or self.data.strip() == b"[DONE]":
            return _Kind.FINAL
        return _Kind.OUTPUT if self._has_output() else _Kind.OPENING

    def _has_output(self) -> bool:
        if not self.data or self.name == b"ping" or self.type in ("ping", "keepalive"):
            return False
        if self.type in _PART_FIELDS:
            part = fields(self.value.get(_PART_FIELDS[self.type]))
            said = any(map(part.get, ("text", "thinking", "content", "summary")))
            return said or part.get("type") not in _TEXT_PARTS
        if self.choices is not None:
            return any(map(_says_something, self.choices))
        return self.type not in _OPENING_TYPES


def _says_something(choice: dict[str, Any]) -> bool:
    delta = (value for name, value in fields(choice.get("delta")).items() if name != "role")
    return any(delta) or any(map(choice.get, ("text", "message")))


def _may_be_sse(start: bytearray) -> bool:
    """Some servers send a plain answer under the content type of a stream."""
    head = start[:64].lstrip(_BOM + b"\r\n")
    return any(field.startswith(head[: len(field)]) for field in _FIELDS)


class EventScreen(Screen):
    """Parses events only until the first output. After that it keeps the stream's tail, unread."""

    def __init__(self, path: str) -> None:
        super().__init__(open_ended=True)
        self._path = path
        self._parsed = 0  # Where in `_seen` the first unparsed event starts.
        self._trim_at = MAX_BODY_BYTES
        self._known = False
        self._opened: _Kind | None = None  # The first event that is no opening one.
        self._error = b""
        self._plain: JsonScreen | None = None  # Takes over if the body is no stream after all.

    def feed(self, chunk: bytes) -> bool:
        if self._plain:
            return self._plain.feed(chunk)
        # A blank line is at most 4 bytes long, so a new one starts no earlier than this.
        start = max(self._parsed, len(self._seen) - 3)
        self._seen += chunk
        if not _may_be_sse(self._seen):
            self._opened = _Kind.OUTPUT
            self._plain = JsonScreen(open_ended=True)
            return self._plain.feed(bytes(self._seen))
        while not self._opened and (blank := _BLANK_LINE.search(self._seen, start)):
            self._take(self._seen[self._parsed : blank.start()])
            self._parsed = start = blank.end()
        return self._opened is not None or len(self._seen) > MAX_BODY_BYTES

    def failure(self, *, ended: bool) -> bytes | None:
        if self._plain:
            return self._plain.failure(ended=ended)
        if ended and not self._opened:
            # Some servers leave out the last blank line. Half an event, though, is not output.
            last = _Event(bytes(self._seen[self._parsed :]))
            if last.kind() is _Kind.ERROR:
                return last.data
        return self._error if self._opened is _Kind.ERROR else None

    def watch(self, chunk: bytes) -> None:
        self._seen += chunk
        if len(self._seen) > self._trim_at:
            end = len(self._seen) - _TAIL_BYTES
            starts = (self._seen.rfind(blank, 0, end) for blank in (b"\n\n", b"\n\r\n", b"\r\r"))
            del self._seen[: max(0, *starts)]
            self._trim_at = max(MAX_BODY_BYTES, 2 * len(self._seen))

    def is_cut(self) -> bool:
        # A stream that never showed its dialect is judged by its path.
        if not (self._known or (not self._opened and self._path.endswith(_KNOWN_PATHS))):
            return False
        lines = bytes(self._seen).replace(b"\r\n", b"\n").replace(b"\r", b"\n")
        for event in map(_Event, reversed(lines.split(b"\n\n"))):
            kind = event.kind()
            if kind in (_Kind.FINAL, _Kind.ERROR):
                return False
            if kind is _Kind.OUTPUT and event.choices:  # Any finish reason before it was another choice's.
                break
        return True

    def _take(self, block: bytearray) -> None:
        event = _Event(bytes(block))
        self._known = self._known or event.has_known_dialect()
        kind = event.kind()
        if kind is not _Kind.OPENING:
            self._opened, self._error = kind, event.data
