"""What a request's method, path, headers and body say about it.

This is a port of clients/go/internal/dialect, held to it by shared vectors.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from urllib.parse import parse_qsl, unquote

from . import _dialects as dialects
from ._shapes import Object, Shapes, fields_of, parse_json

# A shorter value may be a placeholder, such as "none", that other text holds by chance.
MIN_KEY_LENGTH = 16

_MODEL_IN_PATH = re.compile(dialects.MODEL_IN_PATH_PATTERN)
_PATH_WITH_NO_MODEL = re.compile(dialects.PATH_WITH_NO_MODEL_PATTERN)
_INFERENCE_PATH = re.compile("|".join(dialects.INFERENCE_PATHS))
_EMBEDDING_PATH = re.compile("|".join(dialects.EMBEDDING_PATHS))
_TRANSCRIPTION_PATH = re.compile("|".join(dialects.TRANSCRIPTION_PATHS))
_ASYNC_PATH = re.compile(dialects.ASYNC_PATH_PATTERN)
_EMBEDDING_MODEL = re.compile(dialects.EMBEDDING_MODEL_PATTERN)
_CREDENTIAL_NAME = re.compile(dialects.CREDENTIAL_NAME_PATTERN)
_CREDENTIAL_HEADERS = frozenset(dialects.KEY_HEADERS + dialects.CREDENTIAL_HEADERS)
_CREDENTIAL_PARAMETERS = frozenset(dialects.KEY_QUERY_PARAMETERS + dialects.CREDENTIAL_QUERY_PARAMETERS)

_ASYNC_BODY_SHAPES = Shapes(dialects.ASYNC_BODY_SHAPES)
_STATE_SHAPES = Shapes(dialects.STATE_SHAPES)


@dataclass(frozen=True, kw_only=True)
class RequestInfo:
    inference: bool
    """The call creates nothing but its answer. Only its 2xx is checked."""
    embedding: bool
    """The result compares only with those of the same model."""
    transcription: bool
    """The answer may be plain text, and blank."""
    safe_to_replay: bool
    refers_to_state: bool
    """The body names something that one account at the provider holds."""
    referred_ids: tuple[str, ...]
    """The ids of the answer that the request continues, and of the items that it sends back."""
    model: str
    """The model that the body names, or else the path, or ""."""


def describe_request(method: str, path: str, headers: Mapping[str, str], body: bytes) -> RequestInfo:
    """`path` is escaped, as it is sent. `headers` must answer to names in lower case."""
    fields, _ = parse_json(body)
    model = _text(fields, "model") or model_in_path(path)
    path = path.removesuffix("/")
    starts_task = (
        _ASYNC_PATH.search(path) or any(map(headers.get, dialects.ASYNC_HEADERS)) or _ASYNC_BODY_SHAPES.match(fields)
    )
    embedding = transcription = inference = False
    if method == "POST" and not starts_task:
        embedding = bool(_EMBEDDING_PATH.search(path))
        transcription = not embedding and bool(_TRANSCRIPTION_PATH.search(path))
        inference = embedding or transcription or bool(_INFERENCE_PATH.search(path))
    may_create = method in ("POST", "PATCH")  # HTTP defines every other method as idempotent.
    return RequestInfo(
        inference=inference,
        embedding=embedding or (inference and bool(_EMBEDDING_MODEL.search(model))),
        transcription=transcription,
        safe_to_replay=not may_create or inference or any(map(headers.get, dialects.IDEMPOTENCY_HEADERS)),
        refers_to_state=_STATE_SHAPES.match(fields),
        referred_ids=_referred_ids(fields),
        model=model,
    )


def is_inference_path(path: str) -> bool:
    return describe_request("POST", path, {}, b"").inference


def find_model_in_path(path: str) -> re.Match[str] | None:
    """The model is the first group."""
    return None if _PATH_WITH_NO_MODEL.search(path) else _MODEL_IN_PATH.search(path)


def model_in_path(path: str) -> str:
    found = find_model_in_path(path)
    return unquote(found[1]) if found else ""


def is_credential_header(name: str) -> bool:
    return name.lower() in _CREDENTIAL_HEADERS or bool(_CREDENTIAL_NAME.search(name.lower()))


def is_credential_parameter(name: str) -> bool:
    return name.lower() in _CREDENTIAL_PARAMETERS or bool(_CREDENTIAL_NAME.search(name.lower()))


def keys_in(url: str, headers: Mapping[str, object]) -> set[str]:
    """A request's credentials, without schemes such as "Bearer", that are long enough to be known in other text."""
    values = [str(value) for name, value in headers.items() if is_credential_header(name)]
    values += [value for name, value in parse_qsl(url.partition("?")[2]) if is_credential_parameter(name)]
    keys = (value.strip().rpartition(" ")[2] for value in values)
    return {key for key in keys if len(key) >= MIN_KEY_LENGTH}


def _referred_ids(fields: Object) -> tuple[str, ...]:
    items = fields.get("input")
    item_ids = [_text(fields_of(item), "id") for item in items] if isinstance(items, list) else []
    return tuple(filter(None, [_text(fields, "previous_response_id"), *item_ids]))


def _text(fields: Object, name: str) -> str:
    value = fields.get(name)
    return value if isinstance(value, str) else ""
