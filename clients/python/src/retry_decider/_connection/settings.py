"""How to reach the decider. All is checked at once, so that a mistake shows before an outage does."""

import os
import re
from dataclasses import dataclass, field
from pathlib import Path

File = str | os.PathLike[str]

_HOST_PORT = re.compile(r"(?:dns:///)?((?:[\w.-]+|\[[\da-fA-F:.]+\]):\d{1,5})")


@dataclass(frozen=True, kw_only=True)
class Settings:
    timeout_s: float
    private_command: list[str] | None = None
    """What starts the application's own decider. The other fields are for one that runs as a server."""
    targets: tuple[str, ...] = ()
    tls: bool = False
    token: str = field(default="", repr=False)
    ca: bytes | None = field(default=None, repr=False)
    cert: bytes | None = field(default=None, repr=False)
    key: bytes | None = field(default=None, repr=False)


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
    ca = _pem(ca_file, "DECIDER_CA")
    cert = _pem(cert_file, "DECIDER_CERT")
    key = _pem(key_file, "DECIDER_KEY")
    if (cert is None) != (key is None):
        raise ValueError("mutual TLS needs both cert_file (DECIDER_CERT) and key_file (DECIDER_KEY)")
    tls = (flag_from_environment("DECIDER_TLS") if tls is None else tls) or bool(ca or cert)
    targets = tuple(_target(entry.strip()) for entry in address.split(","))
    return Settings(timeout_s=timeout_ms / 1000, targets=targets, tls=tls, token=token, ca=ca, cert=cert, key=key)


def _text(value: File | None, variable: str) -> str:
    return (os.environ.get(variable, "") if value is None else os.fspath(value)).strip()


def _pem(file: File | None, variable: str) -> bytes | None:
    path = _text(file, variable)
    if not path:
        return None
    data = Path(path).read_bytes()
    start = data.find(b"-----BEGIN ")
    if start < 0:
        raise ValueError(f"{path} ({variable}) is not a PEM file")
    return data[start:]


def flag_from_environment(variable: str) -> bool:
    value = _text(None, variable)
    if value.lower() not in ("1", "t", "true", "0", "f", "false", ""):
        raise ValueError(f"{variable} must be true or false, not {value!r}")
    return value.lower() in ("1", "t", "true")


def _target(entry: str) -> str:
    if re.match("unix:.", entry):
        return entry
    match = _HOST_PORT.fullmatch(entry)
    if match:
        return f"dns:///{match[1]}"
    raise ValueError("each address (DECIDER_ADDR) must be host:port, dns:///name:port or unix:///path")
