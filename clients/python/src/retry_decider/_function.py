"""Any function as the work of a call."""

import inspect
from collections.abc import Callable

from ._call import Call, Outcome, outer_call
from ._errors import attribute, reply_in, verdict_of


class Function:
    def __init__(self, call: Call, function: Callable[[], object]) -> None:
        self._call = call
        self._function = function

    async def attempt(self) -> Outcome:
        token = outer_call.set(self._call)
        try:
            value = await self._call.runtime.result(self._function())
        except Exception as error:
            return self._failed(error)
        finally:
            outer_call.reset(token)
        if inspect.iscoroutine(value):
            value.close()
            raise TypeError("the function returned a coroutine: wrap it with aretry, not retry")
        return Outcome(value)

    def model(self) -> str:
        return ""

    def replayable(self) -> bool:
        return True

    def _failed(self, error: Exception) -> Outcome:
        if is_sdk_retry(attribute(error, "request")):
            self._call.client.warn_of_sdk_retries()
        # An error that is raised again, as a cached one is, may carry an earlier call's decision.
        verdict = verdict_of(error)
        decision = verdict.decision if verdict and verdict.at >= self._call.started else None
        return Outcome(error=error, reply=reply_in(error), decision=decision)


def is_sdk_retry(request: object) -> bool:
    """Whether the OpenAI or Anthropic SDK made this request as a retry of its own."""
    get = attribute(request, "headers", "get")
    return bool(get and get("x-stainless-retry-count", "0") != "0")
