"""How to reach the decider. All is checked at once, so that a mistake shows before an outage does."""

import os
import re
from dataclasses import dataclass, field
from pathlib import Path

File = str | os.PathLike[str]

_HOST_PORT = re.compile(r"(?:dns:///)?((?:[\w.-]+|\[[\da-fA-F:.]+\]):\d{1,5})")


@dataclass(frozen=True)
class Settings:
    targets: tuple[str, ...]
    timeout_s: float
    tls: bool
    token: str = field(repr=False)
    ca: bytes | None = field(repr=False)
    cert: bytes | None = field(repr=False)
    key: bytes | None = field(repr=False)


def read_settings(
    address: str | None,
    token: str | None,
    tls: bool | None,
    ca_file: File | None,
    cert_file: File | None,
    key_file: File | None,
    timeout_ms: float,
) -> Settings:
    """Fill in from the environment what is None, and read the files."""
    address = _text(address, "DECIDER_ADDR") or "127.0.0.1:7429"
    token = _text(token, "DECIDER_TOKEN")
    if not (token.isascii() and token.isprintable()):
        raise ValueError("token (DECIDER_TOKEN) must be one line of ASCII")
    if not timeout_ms > 0:
        raise ValueError("timeout_ms must be above 0")
    ca = _pem(ca_file, "DECIDER_CA")
    cert = _pem(cert_file, "DECIDER_CERT")
    key = _pem(key_file, "DECIDER_KEY")
    if (cert is None) != (key is None):
        raise ValueError("mutual TLS needs both cert_file (DECIDER_CERT) and key_file (DECIDER_KEY)")
    tls = (_tls_from_environment() if tls is None else tls) or bool(ca or cert)
    targets = tuple(_target(entry.strip()) for entry in address.split(","))
    return Settings(targets, timeout_ms / 1000, tls, token, ca, cert, key)


def _text(value: File | None, variable: str) -> str:
    return (os.environ.get(variable, "") if value is None else os.fspath(value)).strip()


def _pem(file: File | None, variable: str) -> bytes | None:
    path = _text(file, variable)
    if not path:
        return None
    data = Path(path).read_bytes()
    if (start := data.find(b"-----BEGIN ")) < 0:
        raise ValueError(f"{path} ({variable}) is not a PEM file")
    return data[start:]


def _tls_from_environment() -> bool:
    value = _text(None, "DECIDER_TLS")
    if value.lower() not in ("1", "t", "true", "0", "f", "false", ""):
        raise ValueError(f"DECIDER_TLS must be true or false, not {value!r}")
    return value.lower() in ("1", "t", "true")


def _target(entry: str) -> str:
    if re.match("unix:.", entry):
        return entry
    if match := _HOST_PORT.fullmatch(entry):
        return f"dns:///{match[1]}"
    raise ValueError("each address (DECIDER_ADDR) must be host:port, dns:///name:port or unix:///path")
