"""Retries failed model calls when, and only when, the decider says so.

decider = Decider(policy="builtin")
client = decider.wrap(OpenAI())
"""

from ._call import current_attempt
from ._decider import Decider
from ._errors import decision_of, route_of
from ._options import Options, call_options
from ._types import Attempt, Decision, Failure, Retry, Route, RouteOutcome, TraceStep

__all__ = [
    "Attempt",
    "Decider",
    "Decision",
    "Failure",
    "Options",
    "Retry",
    "Route",
    "RouteOutcome",
    "TraceStep",
    "call_options",
    "current_attempt",
    "decision_of",
    "route_of",
]
