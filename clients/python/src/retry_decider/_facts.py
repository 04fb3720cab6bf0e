"""What may leave the process: bounded, valid UTF-8 and free of credentials."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

MAX_BODY_BYTES = 64 * 1024
MAX_ERROR_BYTES = 8 * 1024
MAX_VALUE_BYTES = 1024
MAX_UINT32 = 2**32 - 1
_MAX_HEADERS = 128

_HEADERS = frozenset(
    {
        "cf-mitigated",
        "content-type",
        "date",
        "retry-after",
        "retry-after-ms",
        "server",
        "x-amzn-errortype",
        "x-ms-error-code",
        "x-ms-retry-after-ms",
        "x-should-retry",
    }
)
_HEADER_PREFIXES = ("x-ratelimit-", "ratelimit", "anthropic-ratelimit-")

_SECRETS = (
    r"(?<=://)[^\s/?#]*@",  # A URL's user and password.
    r"\?[^\s\"'<>]+",  # A query. urllib3 prints one after a bare path.
    r"(?<=\bBearer )[\w.~+/=-]{8,}",
    r"(?<=header value).*",  # h11 and requests quote a malformed header, such as a key with a newline.
)
_SECRET = re.compile("|".join(_SECRETS))


@dataclass(frozen=True, kw_only=True)
class Facts:
    """The fields of a `DecideRequest`, made without importing protobuf."""

    attempt: int
    status: int
    headers: dict[str, str]
    body: str
    error: str
    retry_after: str
    request_id: str
    provider: str
    model: str
    context: dict[str, str]
    elapsed_ms: int
    remaining_ms: int | None
    output_started: bool
    non_idempotent: bool
    circuit_open: bool
    waiting: int
    recent_attempts: int
    recent_failures: int
    explain: bool


def clip(value: object, max_bytes: int = MAX_VALUE_BYTES) -> str:
    """The value as text whose UTF-8 is valid and fits."""
    text = value[:max_bytes].decode(errors="replace") if isinstance(value, bytes) else str(value)
    return text[:max_bytes].encode(errors="replace")[:max_bytes].decode(errors="ignore")


def redact(text: str) -> str:
    return _SECRET.sub("", text)


def allowed_headers(headers: Mapping[str, str]) -> dict[str, str]:
    named = [(clip(name).lower(), clip(value)) for name, value in headers.items()]
    # The fixed names go first, so that a flood of rate-limit headers cannot push out Retry-After.
    allowed = [header for header in named if header[0] in _HEADERS]
    allowed += [header for header in named if header[0].startswith(_HEADER_PREFIXES)]
    return dict(allowed[:_MAX_HEADERS])


def to_uint32(value: float) -> int:
    return int(min(max(value, 0), MAX_UINT32))
