"""What requests and botocore share: a response whose body is one of urllib3's."""

from __future__ import annotations

import io
from collections.abc import Iterator
from typing import Any

from urllib3.exceptions import ProtocolError, ReadTimeoutError

from .._http.message import Response

_PIECE_BYTES = 65536


class Urllib3Response(Response):
    """`native` has `raw`, and keeps its body in `_content` once that is read. `UNREAD` is that before."""

    UNREAD: object

    def __init__(self, native: Any, *, streamed: bool) -> None:
        self._content = native._content
        super().__init__(native, native.status_code, streamed=streamed and self._content is self.UNREAD)
        self._raw = native.raw

    def pieces(self) -> Any:
        if self._content is not self.UNREAD:
            return iter([self._content])
        if not hasattr(self._raw, "read1"):  # Before urllib3 2.2.
            return iter(self._raw.stream(_PIECE_BYTES, decode_content=True))
        return iter(lambda: self._raw.read1(_PIECE_BYTES, decode_content=True), b"")

    def replace_body(self, body: Any) -> None:
        self.native.raw = _Raw(body, self._raw)
        self.native._content = self.UNREAD
        if self.streamed and "content-encoding" in self.native.headers:  # The body is decompressed already.
            self.set_header("content-encoding", None)
            self.set_header("content-length", None)

    def read(self) -> object:
        return self.native.content

    def close(self) -> None:
        self._raw.close()
        self._raw.release_conn()

    def set_status(self, status: int, reason: str) -> None:
        self.native.status_code, self.native.reason = status, reason

    def cut_error(self, message: str) -> Exception:
        error: Exception = ProtocolError(message)
        return error

    def timeout_error(self, message: str) -> Exception:
        error: Exception = ReadTimeoutError(self._raw._pool, None, message)
        return error


class _Raw(io.RawIOBase):
    """A CheckedBody in the place of `original`, a response of urllib3's."""

    def __init__(self, body: Any, original: Any) -> None:
        self._pieces = iter(body)
        self._original = original
        self._unread = io.BytesIO()
        self._position = 0

    def __getattr__(self, name: str) -> Any:
        return getattr(self._original, name)

    def readable(self) -> bool:
        return True

    def read1(self, amt: int | None = None, decode_content: bool | None = None) -> bytes:
        data = self._unread.read(amt)
        if not data and amt != 0:
            self._unread = io.BytesIO(next(self._pieces, b""))
            data = self._unread.read(amt)
        self._position += len(data)
        return data

    def tell(self) -> int:
        return self._position

    def read(self, amt: int | None = None, decode_content: bool | None = None) -> bytes:
        """Like urllib3's, it returns fewer than `amt` bytes only at the end."""
        if amt is None or amt < 0:
            return b"".join(self.stream(None))
        data = bytearray()
        while piece := self.read1(amt - len(data)):
            data += piece
        return bytes(data)

    def readinto(self, buffer: Any) -> int:
        data = self.read1(len(buffer))
        buffer[: len(data)] = data
        return len(data)

    def stream(self, amt: int | None = _PIECE_BYTES, decode_content: bool | None = None) -> Iterator[bytes]:
        return iter(lambda: self.read1(amt), b"")

    def close(self) -> None:
        self._original.close()
        super().close()
