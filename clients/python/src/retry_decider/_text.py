"""Makes text fit to leave the process."""

import re

MAX_VALUE_BYTES = 1024

_SECRETS = (
    r"(?<=://)[^\s/?#]*@",  # A URL's user and password.
    r"\?[^\s\"'<>]+",  # A query. urllib3 prints one after a bare path.
    r"(?<=\bBearer )[\w.~+/=-]{8,}",
    r"(?<=header value).*",  # h11 and requests quote a malformed header, such as a key with a newline.
)
_SECRET = re.compile("|".join(_SECRETS))


def clip(value: object, max_bytes: int = MAX_VALUE_BYTES) -> str:
    """The value as text whose UTF-8 is valid and fits."""
    text = value[:max_bytes].decode(errors="replace") if isinstance(value, bytes) else str(value)
    return text[:max_bytes].encode(errors="replace")[:max_bytes].decode(errors="ignore")


def redact(text: str) -> str:
    return _SECRET.sub("", text)
