"""Tells from the start of a body whether the decider should hear of it. Nothing here does I/O."""

import json
import re
from typing import Any

from ._facts import MAX_BODY_BYTES

_DECODER = json.JSONDecoder()
# Every body that `_is_failure` accepts has one of these. The search costs a third of a parse.
_FAILURE_WORDS = re.compile(rb'"(?:error|Error"|failed"|base_resp"|choices"\s*:\s*(?:null|\[\s*\]))')
_OTHER_OUTPUT = (
    "candidates",
    "content",
    "data",
    "message",
    "output",
    "output_text",
    "reply",
    "result",
    "results",
    "text",
)


class Screen:
    """Is fed a body until it has seen enough. This one is for an error status: any body is a failure."""

    def __init__(self, *, open_ended: bool) -> None:
        # The application is to read the body as it comes, and its length is not known.
        self.open_ended = open_ended
        self._seen = bytearray()

    def feed(self, chunk: bytes) -> bool:
        """Take the next bytes, and say whether they are enough."""
        self._seen += chunk[: MAX_BODY_BYTES + 1]
        return len(self._seen) > MAX_BODY_BYTES

    def failure(self, *, ended: bool) -> bytes | None:
        """The body to ask the decider about, or None for a success. `ended`: there are no more bytes."""
        return bytes(self._seen)

    def watch(self, chunk: bytes) -> None:
        """Take bytes that go straight on to the application."""

    def is_cut(self) -> bool:
        """Whether the body, which has ended, lacks an end that it should have."""
        return False


class JsonScreen(Screen):
    """Finds an error, or an empty completion, in a small JSON body with a 2xx status."""

    def feed(self, chunk: bytes) -> bool:
        if super().feed(chunk):
            return True
        if bytes(self._seen[:256]).lstrip(b"\xef\xbb\xbf[ \t\r\n")[:1] not in (b"", b"{"):
            return True  # No object, so no error: perhaps a stream under the wrong content type.
        # The first value settles it, so a streamed array or a run of lines is not held to its end.
        # What looks like one whole object is spared the parse: the body's end is about to follow.
        whole = self._seen.startswith(b"{") and chunk.endswith(b"}")
        value = self._first_value() if self.open_ended and not whole and b"}" in chunk else None
        return value is not None and not _is_failure(value)

    def failure(self, *, ended: bool) -> bytes | None:
        suspect = ended and len(self._seen) <= MAX_BODY_BYTES and _FAILURE_WORDS.search(self._seen)
        return bytes(self._seen) if suspect and _is_failure(self._first_value() or {}) else None

    def _first_value(self) -> dict[str, Any] | None:
        """The body's object, or the first element of its array. None while that is incomplete."""
        text = self._seen.decode(errors="replace").lstrip("\ufeff[ \t\r\n")
        try:
            return fields(_DECODER.raw_decode(text)[0])
        except (ValueError, RecursionError):
            return None


def is_error(value: dict[str, Any]) -> bool:
    """Whether a JSON object has the shape in which some provider reports an error."""
    return bool(
        value.get("error")
        or value.get("type") == "error"
        or value.get("object") == "error"
        or value.get("status") == "failed"
        or _is_error_code(value.get("error_code"))
        or _is_error_code(fields(value.get("base_resp")).get("status_code"))
        or fields(value.get("Response")).get("Error")
    )


def fields(value: object) -> dict[str, Any]:
    """Lets any JSON value be read as an object: what is not one has no fields."""
    return value if isinstance(value, dict) else {}


def parse_object(data: bytes) -> dict[str, Any]:
    try:
        return fields(json.loads(data.decode(errors="replace")))
    except (ValueError, RecursionError):
        return {}


def _is_error_code(code: object) -> bool:
    return bool(code) and code != "0"


def _is_failure(value: dict[str, Any]) -> bool:
    empty_completion = value.get("choices", True) in (None, []) and not any(map(value.get, _OTHER_OUTPUT))
    return empty_completion or is_error(value)
