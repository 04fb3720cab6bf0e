"""Checks routes, and works out which of them a call may use."""

import hashlib
from collections.abc import Hashable, Sequence
from urllib.parse import urlsplit

from ._request_info import RequestInfo
from ._router import Target
from ._types import Route

_MAX_ROUTES = 16
_MAX_NAME_BYTES = 128
_DEFAULT_PORTS = {"http": 80, "https": 443}


def check_routes(routes: Sequence[Route]) -> None:
    """No message quotes a URL or a key, since either may be a secret."""
    if not all(isinstance(route, Route) for route in routes):
        raise TypeError("routes must be a list of Route objects")
    if len(routes) > _MAX_ROUTES:
        raise ValueError(f"there may be at most {_MAX_ROUTES} routes")
    names = [route.name for route in routes]
    for route in routes:
        if not (0 < len(route.name) <= _MAX_NAME_BYTES and _fits_a_header(route.name)):
            raise ValueError(f"a route's name must be 1 to {_MAX_NAME_BYTES} characters of printable ASCII")
        if names.count(route.name) > 1:
            raise ValueError(f"two routes are named {route.name!r}")
        if route.url is not None and not _is_base_url(route.url):
            raise ValueError(f"route {route.name!r}: url must be http(s)://HOST[/PATH], with no user or query")
        if route.key is not None and not (route.key.strip() and _fits_a_header(route.key.strip())):
            raise ValueError(f"route {route.name!r}: key must be one line of ASCII, and not empty")


def _fits_a_header(text: str) -> bool:
    return text.isascii() and text.isprintable() and text == text.strip()


def _is_base_url(url: str) -> bool:
    try:
        parts = urlsplit(url)
        has_host = bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False
    return has_host and parts.scheme in _DEFAULT_PORTS and not (parts.username or parts.query or parts.fragment)


def origin_of(url: str) -> str:
    parts = urlsplit(url)
    return f"{parts.hostname}:{parts.port or _DEFAULT_PORTS.get(parts.scheme)}"


def hash_credentials(*values: str) -> bytes:
    return hashlib.sha256(repr(values).encode()).digest()


def has_first_origin(route: Route, first_url: str) -> bool:
    """Whether the route goes to the first route's scheme, host and port."""
    url = route.url or first_url
    return (urlsplit(url).scheme, origin_of(url)) == (urlsplit(first_url).scheme, origin_of(first_url))


def gets_callers_credentials(route: Route, first_url: str) -> bool:
    return route.key is None and has_first_origin(route, first_url)


def targets_of(routes: Sequence[Route], own: Target, first_url: str) -> list[Target]:
    """Each route as a call would use it. `own` is where that call would go with no routes."""
    targets = []
    for route in routes:
        provider, origin = own.provider, own.origin
        if route.url:
            origin = origin_of(route.url)
            if not (provider and has_first_origin(route, first_url)):
                provider = urlsplit(route.url).hostname or ""
        elif route.provider and not first_url:  # Under `retry`, providers' names are all that sets them apart.
            origin = route.provider
        elif first_url:
            origin = origin_of(first_url)
            provider = provider or urlsplit(first_url).hostname or ""
        uses_own = gets_callers_credentials(route, first_url)
        target = Target(
            route=route,
            provider=route.provider or provider,
            model=route.model or own.model,
            origin=origin,
            credential=own.credential if uses_own else hash_credentials(route.key or ""),
        )
        targets.append(target)
    return targets


def usable_targets(targets: list[Target], request: RequestInfo, holder: Hashable | None) -> list[Target]:
    """Those that an inference call may use. `holder` is the account that gave the response it continues."""
    first = targets[0]
    if request.embedding:
        targets = [target for target in targets if target.model == first.model]
    if request.refers_to_state:
        held_there = [target for target in targets if target.account == holder]
        targets = held_there or [target for target in targets if target.account == first.account]
    return targets
