"""Retries failed model calls when, and only when, the decider service says so.

decider = Decider()
client = OpenAI(http_client=decider.http_client(), max_retries=0)
"""

from ._decider import Decider
from ._errors import decision_of
from ._options import Options, call_options
from ._types import Attempt, Decision, Failure, Retry, TraceStep

__all__ = [
    "Attempt",
    "Decider",
    "Decision",
    "Failure",
    "Options",
    "Retry",
    "TraceStep",
    "call_options",
    "decision_of",
]
