"""The README's examples, run as they are written there."""

import re
from pathlib import Path

import pybreaker
import pytest

from retry_decider import decision_of

README = (Path(__file__).parents[1] / "README.md").read_text()


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_the_examples_run_in_order(script, monkeypatch, capsys):
    empty = {"error": "no_credit"}
    provider = script({"error": "rate_limit"}, {}, empty, empty, {})
    settings = {"OPENAI_BASE_URL": provider.url, "ANTHROPIC_BASE_URL": provider.root, "DECIDER_SKIP_WAITS": "1"}
    settings |= {name: name for name in ("OPENAI_API_KEY", "ANTHROPIC_API_KEY", "SPARE_KEY")}
    for name, value in settings.items():
        monkeypatch.setenv(name, value)
    example = {}
    for code in re.findall(r"```python\n(.*?)```", README, re.DOTALL):
        exec(code.replace("https://api.openai.com/v1", provider.url), example)
    assert example["ask"]("Hi") == example["answer"].output_text == "Hello"
    assert re.fullmatch(r"Hello\nquota add_credit .*\nspare-key Hello\n", capsys.readouterr().out)
    for name in ("client", "gpt", "claude", "decider"):
        example[name].close()


def test_the_breaker_opens_refuses_and_recovers(decider, script):
    example = {"decider": decider}
    exec(re.search(r"```python\n(import pybreaker.*?)```", README, re.DOTALL)[1], example)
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
