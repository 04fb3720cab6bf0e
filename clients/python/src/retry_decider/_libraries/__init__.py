"""Fits the decider to each library's client. A library's module here is imported only when its client is wrapped."""

import importlib
import inspect
import sys
from types import ModuleType
from typing import Any

from .._client import Client
from .._errors import attribute
from .._options import Options
from . import httpx, stainless

# For each module of this package, the library's module and the class of its clients.
_CLIENT_CLASSES = {
    "aiohttp": ("aiohttp", "ClientSession"),
    "botocore": ("botocore.client", "BaseClient"),
    "requests": ("requests", "Session"),
}


def wrap(subject: Any, client: Client, options: Options) -> Any:
    if stainless.is_client(subject):
        return stainless.wrap(subject, client, options)
    name = _module_for(subject)
    if name:
        importlib.import_module(f"{__name__}.{name}").fit(subject, client, options)
    elif httpx.flavour_of(type(subject)):
        httpx.fit(subject, client, options)
    elif type(subject).__module__.startswith("ollama."):  # It has no option for an HTTP client.
        httpx.fit(subject._client, client, options)
    else:
        raise TypeError(
            f"wrap does not know {type(subject).__name__}. It takes a client of OpenAI, Anthropic, boto3, Ollama or "
            "httpx, a session of requests or aiohttp, or the litellm module. Give any other library "
            "decider.http_client(), or wrap its calls with decider.retry"
        )
    return subject


def _module_for(subject: Any) -> str | None:
    if isinstance(subject, ModuleType) and subject.__name__ == "litellm":
        return "litellm"
    if inspect.iscoroutinefunction(attribute(subject, "_make_api_call")):  # aiobotocore has another transport.
        return None
    for name, (module, class_name) in _CLIENT_CLASSES.items():
        if isinstance(subject, getattr(sys.modules.get(module), class_name, ())):
            return name
    return None
