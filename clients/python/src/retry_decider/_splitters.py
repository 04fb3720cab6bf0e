"""Finds the events in a body that arrives in pieces: SSE, JSON objects, or Bedrock's binary frames."""

import base64
import json
import re
import struct
import zlib
from contextlib import suppress
from typing import NamedTuple, Protocol

from ._shapes import parse_json


class Event(NamedTuple):
    """One event of a stream, or a whole JSON answer."""

    name: str = ""
    data: bytes = b""
    end: int = 0
    """The offset in the body of the byte after it."""


class Splitter(Protocol):
    def split(self, piece: bytes) -> tuple[list[Event], bool]:
        """The events that the piece completes, and whether the body is still in this format."""

    def unfinished(self) -> Event:
        """The event that the body stops in, which may have no data."""


class SseSplitter:
    """Follows the HTML standard. Libraries for it own the response, and do not say where an event ends."""

    def __init__(self, offset: int) -> None:
        self._offset = offset
        self._line = bytearray()
        self._after_cr = False  # An LF that comes next belongs to the last line.
        self._name = ""
        self._data: list[bytes] = []

    def split(self, piece: bytes) -> tuple[list[Event], bool]:
        events = []
        for part in piece.splitlines(keepends=True):
            content = part.rstrip(b"\r\n")
            line_end = self._offset + len(content) + 1
            ends_crlf = self._after_cr and part == b"\n"
            self._offset += len(part)
            self._after_cr = part.endswith(b"\r")
            self._line += content
            if ends_crlf or content == part:
                continue
            if self._line:
                self._read_line()
            else:
                events.append(self._take_event(line_end))
        return events, True

    def unfinished(self) -> Event:
        self._read_line()
        return self._take_event(self._offset)

    def _read_line(self) -> None:
        field, _, value = bytes(self._line).partition(b":")
        if field == b"event":
            self._name = value.strip().decode(errors="replace")
        elif field == b"data":
            self._data.append(value.strip())
        self._line.clear()

    def _take_event(self, end: int) -> Event:
        event = Event(self._name, b"\n".join(self._data), end)
        self._name, self._data = "", []
        return event


_BETWEEN_OBJECTS = re.compile(rb"[ \t\r\n\[,]*")
_INSIDE_STRING = re.compile(rb'[^"\\]*(?:\\.[^"\\]*)*', re.DOTALL)
# All up to the next brace, or to a string that has an escape or does not end in this piece.
_OUTSIDE_STRING = re.compile(rb'[^"{}]*(?:"[^"\\]*"[^"{}]*)*')


class JsonSplitter:
    """Finds JSON objects that stand alone, one to a line, or in an array."""

    def __init__(self, offset: int) -> None:
        self._offset = offset  # Of the start of the buffer.
        self._buffer = bytearray()
        self._position = 0
        self._depth = 0
        self._in_string = False

    def split(self, piece: bytes) -> tuple[list[Event], bool]:
        events: list[Event] = []
        self._buffer += piece
        while True:
            if self._depth == 0:
                self._skip(_BETWEEN_OBJECTS)
                self._take_scanned()
                if not self._buffer.startswith(b"{"):
                    return events, not self._buffer
            if not self._scan_object():
                return events, True
            data = self._take_scanned()
            events.append(Event(data=data, end=self._offset))

    def unfinished(self) -> Event:
        return Event()

    def _scan_object(self) -> bool:
        """Follow the strings and braces of an object, and say whether it has ended."""
        while True:
            self._skip(_INSIDE_STRING if self._in_string else _OUTSIDE_STRING)
            mark = bytes(self._buffer[self._position : self._position + 1])
            if mark in (b"", b"\\"):  # The piece has ended, perhaps inside an escape.
                return False
            self._position += 1
            if mark == b'"':
                self._in_string = not self._in_string
            else:
                self._depth += 1 if mark == b"{" else -1
            if self._depth == 0:
                return True

    def _skip(self, pattern: re.Pattern[bytes]) -> None:
        match = pattern.match(self._buffer, self._position)
        self._position = match.end() if match else self._position

    def _take_scanned(self) -> bytes:
        scanned = bytes(self._buffer[: self._position])
        del self._buffer[: self._position]
        self._offset += self._position
        self._position = 0
        return scanned


# A frame of an AWS event stream is a prelude (its length, its headers' length and their checksum), the
# headers, the payload and a checksum.
_PRELUDE = struct.Struct(">III")
_CHECKSUM_BYTES = 4
_STRING_HEADER = 7


class FrameSplitter:
    """Reads Bedrock's binary stream. The SDK verifies each frame's last checksum."""

    def __init__(self) -> None:
        self._offset = 0  # Of the start of the buffer.
        self._buffer = bytearray()

    def split(self, piece: bytes) -> tuple[list[Event], bool]:
        events: list[Event] = []
        self._buffer += piece
        while len(self._buffer) >= _PRELUDE.size:
            length, headers_length, checksum = _PRELUDE.unpack_from(self._buffer)
            headers_end = _PRELUDE.size + headers_length
            if zlib.crc32(self._buffer[:8]) != checksum or headers_end + _CHECKSUM_BYTES > length:
                return events, False
            if len(self._buffer) < length:
                break
            frame = bytes(self._buffer[:length])
            del self._buffer[:length]
            self._offset += length
            headers = _string_headers(frame[_PRELUDE.size : headers_end])
            event = _frame_event(headers, frame[headers_end:-_CHECKSUM_BYTES])
            events.append(event._replace(end=self._offset))
        return events, True

    def unfinished(self) -> Event:
        return Event()


def _string_headers(data: bytes) -> dict[str, str]:
    """Read headers up to the first that is not a string. Bedrock sends no others."""
    headers = {}
    while data:
        name_end = 1 + data[0]
        value_start = name_end + 3
        if len(data) < value_start or data[name_end] != _STRING_HEADER:
            break
        value_end = value_start + int.from_bytes(data[name_end + 1 : value_start], "big")
        if len(data) < value_end:
            break
        name, value = data[1:name_end], data[value_start:value_end]
        headers[name.decode(errors="replace")] = value.decode(errors="replace")
        data = data[value_end:]
    return headers


def _frame_event(headers: dict[str, str], payload: bytes) -> Event:
    """Give a frame the JSON form in which AWS documents it, such as {"throttlingException":{...}}."""
    if headers.get(":message-type") == "exception":
        return Event("error", _nest(headers.get(":exception-type"), payload))
    if headers.get(":message-type") == "error":
        return Event("error", _nest(headers.get(":error-code"), headers.get(":error-message", "").encode()))
    if headers.get(":event-type") == "chunk":
        with suppress(ValueError, TypeError):
            return Event(data=base64.b64decode(parse_json(payload)[0].get("bytes", ""), validate=True))
    return Event(data=_nest(headers.get(":event-type"), payload))


def _nest(name: str | None, payload: bytes) -> bytes:
    """The JSON object {name: payload}. A payload that is not JSON becomes {"message": payload}."""
    _, well_formed = parse_json(payload)
    if not well_formed:
        payload = b'{"message":%s}' % json.dumps(payload.decode(errors="replace")).encode()
    return b"{%s:%s}" % (json.dumps(name or "unknown").encode(), payload)
