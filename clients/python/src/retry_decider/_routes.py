"""Checks routes, and works out which of them a call may use."""

import hashlib
import re
from collections.abc import Sequence
from dataclasses import replace
from urllib.parse import urlsplit

from ._router import Destination
from ._types import Route

_MAX_ROUTES = 16
_MAX_NAME_BYTES = 128
_KEY = re.compile("[!-~]+")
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
            raise ValueError(f"route {route.name!r}: url must be http(s)://HOST[/PATH], with no user, query or space")
        if route.key is not None and not _KEY.fullmatch(route.key.strip()):
            raise ValueError(f'route {route.name!r}: key must be printable ASCII with no spaces, and no "Bearer"')


def _fits_a_header(text: str) -> bool:
    return text.isascii() and text.isprintable() and text == text.strip()


def _is_base_url(url: str) -> bool:
    try:
        parts = urlsplit(url)
        has_host = bool(parts.hostname) and parts.port != 0 and " " not in url
    except ValueError:
        return False
    return has_host and parts.scheme in _DEFAULT_PORTS and not (parts.username or parts.query or parts.fragment)


def origin_of(url: str) -> str:
    parts = urlsplit(url)
    return f"{parts.hostname}:{parts.port or _DEFAULT_PORTS.get(parts.scheme)}"


def hash_credentials(*values: str) -> bytes:
    return hashlib.sha256(repr(values).encode()).digest()


def same_origin(url: str, other: str) -> bool:
    return (urlsplit(url).scheme, origin_of(url)) == (urlsplit(other).scheme, origin_of(other))


def gets_callers_credentials(route: Route, first_url: str) -> bool:
    return route.key is None and same_origin(route.url or first_url, first_url)


def destinations_of(routes: Sequence[Route], own: Destination, first_url: str) -> list[Destination]:
    """Each route as an HTTP request would use it. `own` is where that request would go with no routes."""
    destinations = []
    for route in routes:
        destination = replace(own, route=route, model=route.model or own.model)
        if route.url and not same_origin(route.url, first_url):
            destination = replace(destination, origin=origin_of(route.url), provider=_host(route.url))
        if not gets_callers_credentials(route, first_url):
            destination = replace(
                destination, credential=hash_credentials(route.key or ""), has_callers_credentials=False
            )
        destinations.append(replace(destination, provider=route.provider or destination.provider))
    return destinations


def function_destinations(routes: Sequence[Route], own: Destination) -> list[Destination]:
    """Each route as a function under `retry` would use it. `own` has the call's options."""
    destinations: list[Destination] = []
    for route in routes:
        if route.url:
            origin, provider = origin_of(route.url), _host(route.url)
        elif route.provider:
            origin, provider = route.provider, route.provider
        elif destinations and (route.key or route.model):
            origin, provider = destinations[0].origin, destinations[0].provider
        else:  # Only the function knows what a bare name stands for, so it counts as a server of its own.
            origin, provider = route.name, own.provider
        if not destinations or origin == destinations[0].origin:
            provider = own.provider or provider
        destination = Destination(
            route=route,
            provider=route.provider or provider,
            model=route.model or own.model,
            origin=origin,
            credential=hash_credentials(route.key or ""),
        )
        destinations.append(destination)
    return destinations


def _host(url: str) -> str:
    return urlsplit(url).hostname or ""
