"""Turns a request for the first route into one for another. All but its URL, key and model stays."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from urllib.parse import quote, unquote_plus, urlsplit

from .. import _dialects as dialects
from .._request_info import find_model_in_path, is_credential_header, is_credential_parameter, keys_in
from .._routes import gets_callers_credentials, same_origin
from .._types import Route
from .message import Request

_DECODER = json.JSONDecoder()
_PUNCTUATION = re.compile(r"[ \t\r\n,:]*")


@dataclass(frozen=True)
class Rewriter:
    request: Request
    first_url: str
    """The first route's URL, or else the request's origin."""
    suffix: str
    """What the request's path has after the path of `first_url`."""

    @staticmethod
    def find(request: Request, first: Route, asked_url: str = "") -> Rewriter | None:
        """None unless the request is below the first route's URL. `asked_url` is the URL before any redirect."""
        url, asked = urlsplit(request.url), urlsplit(asked_url or request.url)
        first_url = first.url or f"{asked.scheme}://{asked.netloc.rpartition('@')[2]}"
        prefix = _base_path(first_url)
        if same_origin(request.url, first_url) and f"{url.path}/".startswith(f"{prefix}/"):
            return Rewriter(request, first_url, url.path.removeprefix(prefix))
        return None

    def can_swap_model(self) -> bool:
        return bool(find_model_in_path(self.suffix) or any(_model_spans(self.request.body)))

    def rewrite(self, route: Route, model: str | None) -> Request:
        """`model` is None to leave the request's."""
        suffix, body, headers = self.suffix, self.request.body, dict(self.request.headers)
        if model:
            suffix, body = _swap_model_in_path(suffix, model), _swap_model_in_body(body, model)
        if body and "content-length" in headers:
            headers["content-length"] = str(len(body))

        base_url = route.url or self.first_url
        url = urlsplit(self.request.url)._replace(path=_base_path(base_url) + suffix)
        if not same_origin(base_url, self.first_url):
            base = urlsplit(base_url)
            url = url._replace(scheme=base.scheme, netloc=base.netloc)
            if "host" in headers:
                headers["host"] = base.netloc
        request = replace(self.request, url=url.geturl(), headers=headers, body=body)
        if gets_callers_credentials(route, self.first_url):
            return request
        return with_key(request, route.key.strip() if route.key else None)


def with_key(request: Request, key: str | None) -> Request:
    """The request without the caller's credentials, and with `key` wherever the caller's key was."""
    url = urlsplit(request.url)
    callers_keys = keys_in(request.url, request.headers)

    def repeats_a_key(value: str) -> bool:
        return any(callers_key in value or callers_key in unquote_plus(value) for callers_key in callers_keys)

    parameters, key_in_query = [], False
    for parameter in filter(None, url.query.split("&")):
        name = parameter.partition("=")[0]
        if key and unquote_plus(name).lower() in dialects.KEY_QUERY_PARAMETERS:
            parameters.append(f"{name}={quote(key, safe='')}")
            key_in_query = True
        elif not is_credential_parameter(unquote_plus(name)) and not repeats_a_key(parameter):
            parameters.append(parameter)
    url = url._replace(netloc=url.netloc.rpartition("@")[2], query="&".join(parameters))

    headers = {name: value for name, value in request.headers.items() if not is_credential_header(name)}
    headers = {name: value for name, value in headers.items() if name == "host" or not repeats_a_key(value)}
    key_headers = [name for name in dialects.KEY_HEADERS if name in request.headers]
    if not key_headers and not key_in_query:
        key_headers = [dialects.KEY_HEADERS[0]]
    if key:
        headers |= {name: f"{_key_scheme(request)} {key}" if name == "authorization" else key for name in key_headers}
    return replace(request, url=url.geturl(), headers=headers)


def _key_scheme(request: Request) -> str:
    scheme = request.headers.get("authorization", "").partition(" ")[0]
    return scheme if scheme.lower() in dialects.OTHER_KEY_SCHEMES else "Bearer"


def _base_path(url: str) -> str:
    """The path of a route's URL, escaped as a request's is."""
    return quote(urlsplit(url).path.rstrip("/"), safe="/%:@!$&'()*+,;=")


def _swap_model_in_path(path: str, model: str) -> str:
    found = find_model_in_path(path)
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
