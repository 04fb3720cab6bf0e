"""Turns an httpx request for the first route into one for another. All but URL, key and model stays."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any
from urllib.parse import quote, unquote_plus

from . import _dialects as dialects
from ._errors import attribute
from ._request_info import MODEL_IN_PATH, is_credential_header, is_credential_parameter
from ._routes import gets_callers_credentials, has_first_origin, hash_credentials
from ._types import Route

if TYPE_CHECKING:
    from httpx2 import Request

_DECODER = json.JSONDecoder()
_PUNCTUATION = re.compile(r"[ \t\r\n,:]*")
# The parts of a signed request that differ each time, and so do not tell one account from another.
_AWS_SIGNATURE = re.compile(r"(?<=^AWS4-HMAC-SHA256 )(Credential=\w+).*")
_VARYING = ("cookie", "sig", "signature", "x-amz-signature")


def path_of(request: Request) -> str:
    return request.url.raw_path.partition(b"?")[0].decode()


def body_of(request: Request) -> bytes:
    """Empty for a form or a stream."""
    return attribute(request, "content") or b""


def credential_of(request: Request) -> bytes:
    """A hash that is the same for the requests of one account."""
    named = [(name, value) for name, value in request.headers.items() if is_credential_header(name)]
    named += [(name, value) for name, value in request.url.params.items() if is_credential_parameter(name)]
    values = [_AWS_SIGNATURE.sub(r"\1", value) for name, value in named if name.lower() not in _VARYING]
    return hash_credentials(request.url.userinfo.decode(), *sorted(values))


class Rewriter:
    """`first_url` is the first route's, or else the request's origin."""

    def __init__(self, httpx: Any, request: Request, first: Route) -> None:
        self._httpx = httpx
        self._request = request
        self._origin = f"{request.url.scheme}://{request.url.netloc.decode()}"
        self.first_url = first.url or self._origin
        self._prefix = httpx.URL(self.first_url).raw_path.decode().rstrip("/")

    def applies(self) -> bool:
        """Whether the request is below the first route's URL."""
        same_origin = has_first_origin(Route("request", url=self._origin), self.first_url)
        return same_origin and f"{path_of(self._request)}/".startswith(f"{self._prefix}/")

    def can_swap_model(self) -> bool:
        in_path = MODEL_IN_PATH.search(path_of(self._request)[len(self._prefix) :])
        return bool(in_path or any(_model_spans(body_of(self._request))))

    def rewrite(self, route: Route, model: str | None) -> Request:
        """`model` is None to leave the request's."""
        request = self._request
        path, body = path_of(request)[len(self._prefix) :], body_of(request)
        headers, query = request.headers.copy(), request.url.query.decode()
        if model:
            path, body = _swap_model_in_path(path, model), _swap_model_in_body(body, model)
        keeps_credentials = gets_callers_credentials(route, self.first_url)
        if not keeps_credentials:
            query = _replace_credentials(headers, query, route.key.strip() if route.key else None)

        url = self._httpx.URL((route.url or self.first_url).rstrip("/") + path + (f"?{query}" if query else ""))
        extensions = dict(request.extensions)
        if keeps_credentials:
            url = url.copy_with(userinfo=request.url.userinfo)
        if not has_first_origin(route, self.first_url):
            headers["host"] = url.netloc.decode()
            extensions.pop("sni_hostname", None)
        content: dict[str, Any]
        if not body:
            content = {"stream": request.stream}
        else:
            content = {"content": body}
            if "content-length" in headers:
                headers["content-length"] = str(len(body))
        rewritten: Request = self._httpx.Request(request.method, url, headers=headers, extensions=extensions, **content)
        return rewritten


def _replace_credentials(headers: Any, query: str, key: str | None) -> str:
    """Drop the caller's credentials, and put `key` where its key was. Returns the new query."""
    key_headers = [name for name in dialects.KEY_HEADERS if name in headers]
    for name in list(headers.keys()):
        if is_credential_header(name):
            del headers[name]

    parameters, key_in_query = [], False
    for parameter in filter(None, query.split("&")):
        name = parameter.partition("=")[0]
        if key and unquote_plus(name).lower() in dialects.KEY_QUERY_PARAMETERS:
            parameters.append(f"{name}={quote(key, safe='')}")
            key_in_query = True
        elif not is_credential_parameter(unquote_plus(name)):
            parameters.append(parameter)

    if not key_headers and not key_in_query:
        key_headers = [dialects.KEY_HEADERS[0]]
    for name in key_headers if key else ():
        headers[name] = f"Bearer {key}" if name == "authorization" else key
    return "&".join(parameters)


def _swap_model_in_path(path: str, model: str) -> str:
    found = MODEL_IN_PATH.search(path)
    return path[: found.start(1)] + quote(model, safe=":@") + path[found.end(1) :] if found else path


def _swap_model_in_body(body: bytes, model: str) -> bytes:
    for start, end in reversed(list(_model_spans(body))):
        body = body[:start] + json.dumps(model).encode() + body[end:]
    return body


def _model_spans(body: bytes) -> Iterator[tuple[int, int]]:
    """Where the value of a JSON object's top-level `model` starts and ends."""
    text = body.decode("latin-1")  # Each byte is one character, so offsets carry over.

    def next_token(position: int) -> int:
        punctuation = _PUNCTUATION.match(text, position)
        return punctuation.end() if punctuation else position

    end = next_token(0) + 1
    if text[end - 1 : end] != "{":
        return
    while True:
        try:
            name, name_end = _DECODER.raw_decode(text, next_token(end))
            start = next_token(name_end)
            _, end = _DECODER.raw_decode(text, start)
        except (ValueError, RecursionError):  # The object has ended.
            return
        if name == "model":
            yield start, end
