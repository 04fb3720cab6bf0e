"""Requests and responses in a form that does not depend on the HTTP library."""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from collections.abc import Mapping, MutableMapping
from dataclasses import dataclass
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from .._request_info import is_credential_header, is_credential_parameter
from .._routes import hash_credentials

_AWS_SCHEME = "AWS4-HMAC-SHA256 "
# The parts of a signed request that differ each time, and so do not tell one account from another.
_AWS_SIGNATURE = re.compile(rf"(?<=^{_AWS_SCHEME})(Credential=\w+).*")
_VARYING_CREDENTIALS = ("cookie", "sig", "signature", "x-amz-signature")


@dataclass(frozen=True)
class Request:
    method: str
    url: str
    """Escaped, as it is sent."""
    headers: Mapping[str, str]
    """The names are in lower case."""
    body: bytes
    """Empty for a form or a stream."""
    replayable: bool

    @property
    def path(self) -> str:
        return urlsplit(self.url).path

    @property
    def is_signed(self) -> bool:
        """Whether its credential covers its URL and body, which then cannot be changed."""
        return self.headers.get("authorization", "").startswith(_AWS_SCHEME)

    def credential(self) -> bytes:
        """A hash that is the same for the requests of one account."""
        url = urlsplit(self.url)
        named = [(name, value) for name, value in self.headers.items() if is_credential_header(name)]
        named += [(name, value) for name, value in parse_qsl(url.query) if is_credential_parameter(name)]
        values = [_AWS_SIGNATURE.sub(r"\1", value) for name, value in named if name.lower() not in _VARYING_CREDENTIALS]
        return hash_credentials(url.netloc.rpartition("@")[0], *sorted(values))


def read_headers(headers: Mapping[str, str | bytes]) -> dict[str, str]:
    """A library's request headers, in the form that Request has them."""
    return {
        name.lower(): value.decode("latin-1") if isinstance(value, bytes) else value for name, value in headers.items()
    }


def write_headers(headers: MutableMapping[str, Any], wanted: Mapping[str, str]) -> None:
    """Make a library's request headers equal to `wanted`. Those that are already keep their spelling and order."""
    present = read_headers(headers)
    for name in present.keys() - wanted.keys():
        del headers[name]
    for name, value in wanted.items():
        if present.get(name) != value:
            headers[name] = value


class Response(ABC):
    """A library's response, `native`, whose body has not been handed to the application yet.

    The methods that return Any return an awaitable in an asyncio call.
    """

    def __init__(self, native: Any, status: int, *, streamed: bool) -> None:
        self.native = native
        self.status = status
        # The application reads the body as it arrives, and not after it is whole.
        self.streamed = streamed

    @abstractmethod
    def pieces(self) -> Any:
        """An iterator over the decompressed body."""

    @abstractmethod
    def replace_body(self, body: Any) -> None:
        """Make the application read `body`, a CheckedBody."""

    @abstractmethod
    def read(self) -> Any:
        """Read the whole body into the native response, with the library's own errors."""

    @abstractmethod
    def close(self) -> Any:
        """Free the connection. A body that was replaced stays readable."""

    @abstractmethod
    def set_status(self, status: int, reason: str) -> None: ...

    @abstractmethod
    def cut_error(self, message: str) -> Exception:
        """The library's error for a body that breaks off."""

    @abstractmethod
    def timeout_error(self, message: str) -> Exception:
        """The library's error for a body that does not come in time."""

    def set_header(self, name: str, value: str | None) -> None:
        """None removes the header."""
        self.native.headers.pop(name, None)
        if value is not None:
            self.native.headers[name] = value

    def error_body(self, event: bytes) -> bytes:
        """The body of an error response that says what a stream's error event did."""
        return event

    def places(self) -> list[dict[str, Any]]:
        """Where to note something so that it can be found from the response, or from an error about it."""
        return [vars(self.native)]
