"""The README's circuit breaker, run as it is written there."""

import re
from pathlib import Path

import pybreaker
import pytest

from retry_decider import decision_of


def test_the_breaker_opens_refuses_and_recovers(decider, script):
    readme = (Path(__file__).parents[1] / "README.md").read_text()
    example = {"decider": decider}
    exec(re.search(r"```python\n(import pybreaker.*?)```", readme, re.DOTALL)[1], example)
    breaker = example["breaker"]
    breaker.fail_max = 2
    outage = script({"error": "overloaded"}, {"error": "overloaded"}, {})
    url = f"{outage.url}/chat/completions"

    with example["guarded"].http_client() as http:
        response = http.post(url)
        assert (response.status_code, decision_of(response).reason) == (503, "circuit_open")
        with pytest.raises(pybreaker.CircuitBreakerError):
            http.post(url)
        assert len(outage.requests) == 2

        breaker.reset_timeout = 0
        assert http.post(url).status_code == 200
        assert breaker.current_state == "closed"
