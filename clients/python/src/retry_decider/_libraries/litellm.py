"""Fits the litellm module. It has no one option for an HTTP client, so each client that it makes is fitted."""

from __future__ import annotations

import functools
import importlib
import inspect
from typing import Any

from .._client import Client
from .._options import Options
from . import httpx

# The module, class and method of each function with which LiteLLM makes an httpx client.
_FACTORIES = (
    ("litellm.llms.custom_httpx.http_handler", "HTTPHandler", "create_client"),
    ("litellm.llms.custom_httpx.http_handler", "AsyncHTTPHandler", "create_client"),
    ("litellm.llms.openai.common_utils", "BaseOpenAILLM", "_get_sync_http_client"),
    ("litellm.llms.openai.common_utils", "BaseOpenAILLM", "_get_async_http_client"),
)


def fit(litellm: Any, client: Client, options: Options) -> None:
    def fit_client(http_client: Any) -> Any:
        # LiteLLM's loggers and guardrails use these clients too, and must not wait as a model call does.
        return http_client and httpx.fit(http_client, client, options, inference_only=True)

    for module, class_name, method in _FACTORIES:
        _pass_result_through(getattr(importlib.import_module(module), class_name), method, fit_client)
    litellm.in_memory_llm_clients_cache.flush_cache()
    fit_client(litellm.module_level_client.client)
    fit_client(litellm.module_level_aclient.client)


def _pass_result_through(owner: type, name: str, function: Any) -> None:
    method = getattr(owner, name)
    original = getattr(method, "unfitted", method)  # A second `wrap` takes the place of the first.

    @functools.wraps(original)
    def fitted(*args: Any, **kwargs: Any) -> Any:
        return function(original(*args, **kwargs))

    vars(fitted)["unfitted"] = original
    is_static = isinstance(inspect.getattr_static(owner, name), staticmethod)
    setattr(owner, name, staticmethod(fitted) if is_static else fitted)
