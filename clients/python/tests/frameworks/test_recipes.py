"""What docs/frameworks.md promises of each recipe, with the real packages."""

import asyncio
import subprocess
import sys

import pytest
from recipes import RECIPES, point_at, run_recipe

from retry_decider import decision_of

CASES = [f"{name} {mode}" for name, (_, _, modes) in RECIPES.items() for mode in modes]
STREAM_CASES = [case for case in CASES if case.endswith("stream")]


@pytest.fixture
def retries():
    return []


@pytest.fixture
def ask(decider, monkeypatch, retries):
    """Runs a case against a script, and returns what it got as text."""

    async def run(case, script):
        name, mode = case.split()
        headings, function, _ = RECIPES[name]
        point_at(monkeypatch, script.root)
        made = run_recipe(decider.with_options(skip_waits=True, on_retry_scheduled=retries.append), *headings)
        return repr(await function(made, script.root, mode.startswith("async"), mode.endswith("stream")))

    return lambda case, script: asyncio.run(run(case, script))


def decision_after(ask, case, script):
    try:
        ask(case, script)
    except Exception as error:
        assert decision_of(error), repr(error)  # noqa: PT017
        return decision_of(error)
    pytest.fail("the call raised no error")


@pytest.mark.parametrize("case", CASES)
def test_retry_after_is_kept(ask, script, retries, case):
    limited = script({"status": 429, "body": "{}", "headers": {"retry-after": "7"}}, {})
    assert "Hello" in ask(case, limited)
    assert len(limited.requests) == 2
    assert [(retry.reason, retry.decision.hint_ms) for retry in retries] == [("server_hint", 7000)]


@pytest.mark.parametrize("case", CASES)
@pytest.mark.parametrize("reply", [{"error": "overloaded"}, {"fault": "reset"}], ids=["overloaded", "reset"])
def test_a_lasting_failure_gets_the_policys_number_of_requests(ask, script, case, reply):
    failing = script(reply)
    assert decision_after(ask, case, failing).reason == "retries_exhausted"
    assert len(failing.requests) == 4


@pytest.mark.parametrize("case", CASES)
def test_an_empty_account_gets_one_request(ask, script, case):
    empty = script({"error": "no_credit"})
    assert decision_after(ask, case, empty).failure_class == "quota"
    assert len(empty.requests) == 1


@pytest.mark.parametrize("case", STREAM_CASES)
def test_a_stream_that_fails_before_output_is_retried(ask, script, case):
    flaky = script({"stream": ["open", "error"]}, {"stream": ["open", "reset"]}, {})
    assert "Hello" in ask(case, flaky)
    assert len(flaky.requests) == 3


@pytest.mark.parametrize("case", STREAM_CASES)
def test_a_lasting_error_event_is_raised_with_the_decision(ask, script, case):
    failing = script({"stream": ["open", "error"]})
    assert decision_after(ask, case, failing).reason == "retries_exhausted"
    assert len(failing.requests) == 4


@pytest.mark.parametrize("case", STREAM_CASES)
def test_a_stream_cut_after_output_is_an_error_and_is_not_repeated(ask, script, case):
    cut = script({"stream": ["open", "text"]})
    with pytest.raises(Exception, match=r"(?i)final event|connection error"):
        ask(case, cut)
    # The decider has not judged this error, so a node's own policy starts the node again.
    assert len(cut.requests) == (3 if case.startswith("langgraph") else 1)


def test_an_outer_layers_retries_draw_one_warning(decider, script, monkeypatch, caplog):
    failing = script({"error": "overloaded"})
    point_at(monkeypatch, failing.root)
    model = run_recipe(decider, "LangChain").gpt
    with pytest.raises(Exception, match="overloaded"):
        model.with_retry(wait_exponential_jitter=False).invoke("Hi")
    assert len(failing.requests) == 12
    assert caplog.text.count("turn its retries off") == 1


def test_the_client_imports_no_framework():
    source = "import sys, retry_decider; retry_decider.Decider(); print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", source], capture_output=True, text=True, check=True).stdout.split()
    libraries = {"aiohttp", "anthropic", "botocore", "httpx", "httpx2", "litellm", "openai", "opentelemetry", "urllib3"}
    assert "retry_decider" in modules
    assert not libraries.intersection(modules)
