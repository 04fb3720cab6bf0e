"""Events on the caller's span. OpenTelemetry is used only if the application has imported it."""

import importlib
import sys

from ._types import Attempt, Decision


def add_event(name: str, attempt: Attempt, decision: Decision | None = None) -> None:
    # The module can be there without the function while another thread imports it.
    get_current_span = getattr(sys.modules.get("opentelemetry.trace"), "get_current_span", None)
    if get_current_span is None:
        return
    attributes: dict[str, str | int | bool] = {"attempt": attempt.attempt}
    if attempt.route:
        attributes["route"] = attempt.route.name
    if decision:
        attributes["reason"] = decision.reason
        attributes["failure_class"] = decision.failure_class
        attributes["delay_ms"] = decision.delay_ms
        attributes["stand_in"] = decision.stand_in
    if decision and decision.route:
        attributes["route"] = decision.route
    span = get_current_span()
    if span.is_recording():
        span.add_event(f"decider.{name}", {f"decider.{key}": value for key, value in attributes.items()})


def trace_headers() -> dict[str, str]:
    """The W3C headers that keep a question in the current trace. Baggage is not for the decider."""
    headers: dict[str, str] = {}
    if "opentelemetry.trace" in sys.modules:
        propagation = importlib.import_module("opentelemetry.trace.propagation.tracecontext")
        propagation.TraceContextTextMapPropagator().inject(headers)
    return headers
