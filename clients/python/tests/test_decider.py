"""Settings, options, the wrapper and `decide`."""

import asyncio
import pickle

import pytest
from support import LimitedError

from retry_decider import Decider, call_options, decision_of
from retry_decider._connection.messages import allowed_headers
from retry_decider._counters import Counters
from retry_decider._errors import describe
from retry_decider._text import clip


def failing(*errors):
    errors = list(errors)

    def function(value="done"):
        if errors:
            raise errors.pop(0)
        return value

    return function


@pytest.mark.parametrize(
    ("settings", "named"),
    [
        ({"address": "http://127.0.0.1:1"}, "host:port"),
        ({"address": "127.0.0.1"}, "host:port"),
        ({"token": "a\nb"}, "DECIDER_TOKEN"),
        ({"ca_file": __file__}, "not a PEM file"),
        ({"timeout_ms": 0}, "timeout_ms"),
        ({"requestId": "r"}, "request_id"),
    ],
)
def test_a_bad_setting_is_refused_by_name(settings, named):
    with pytest.raises((ValueError, TypeError), match=named):
        Decider(**settings)


def test_half_a_key_pair_is_refused(tmp_path, monkeypatch):
    (tmp_path / "cert.pem").write_text("-" * 5 + "BEGIN CERTIFICATE")
    monkeypatch.setenv("DECIDER_CERT", str(tmp_path / "cert.pem"))
    with pytest.raises(ValueError, match="DECIDER_KEY"):
        Decider()


@pytest.mark.parametrize("facts", [{"attempt": 0}, {"attempt": 1, "status": 42}, {"attempt": 1, "status": "429"}])
def test_bad_facts_are_refused(decider, facts):
    with pytest.raises(ValueError, match=list(facts)[-1]):
        decider.decide(**facts)


def test_decide_takes_any_text_and_explains(decider):
    decision = decider.decide("\ud800", attempt=1, status=503, body=b"\xff" * 2**21, model="\udc80", explain=True)
    assert (decision.action, decision.max_retries, decision.stand_in) == ("retry", 3, False)
    assert decision.trace[0].stage == "classify"


def test_the_inner_option_wins_and_contexts_merge(decider):
    seen = []
    outer = decider.with_options(provider="a", model="m", context={"x": "1"}, on_success=seen.append)
    with call_options(provider="b", context={"y": "2"}), call_options(context={"y": "3"}):
        outer.retry(failing())()
    outer.retry(failing())()
    assert [(a.provider, a.model, a.context) for a in seen] == [
        ("b", "m", {"x": "1", "y": "3"}),
        ("a", "m", {"x": "1"}),
    ]


def test_the_wrapper_passes_arguments_and_returns_the_value(decider):
    assert decider.retry(failing(ConnectionResetError(), TimeoutError()))(value=7) == 7


@pytest.mark.parametrize("error", [KeyError("x"), StopIteration()])
def test_a_bug_is_raised_as_it_is(decider, error):
    with pytest.raises(type(error)) as raised:
        decider.retry(failing(error))()
    assert raised.value is error
    assert decision_of(pickle.loads(pickle.dumps(error))).reason == "not_retryable"


def test_an_error_that_is_raised_again_is_judged_afresh(decider):
    error = ConnectionResetError()
    with pytest.raises(ConnectionResetError):
        decider.retry(failing(*[error] * 4))()
    assert decider.retry(failing(error))() == "done"


def test_a_fallback_does_not_inherit_the_first_error(decider):
    try:
        decider.retry(failing(PermissionError("invalid api key")))()
    except PermissionError:
        assert decider.retry(failing(ConnectionResetError()))() == "done"
    else:
        pytest.fail("the first error was retried")


def test_a_hook_can_say_that_output_has_begun(decider):
    careful = decider.with_options(on_error=lambda failure: setattr(failure, "output_started", True))
    with pytest.raises(ConnectionResetError) as raised:
        careful.retry(failing(ConnectionResetError()))()
    assert decision_of(raised.value).reason == "unsafe_replay"


def test_a_function_that_hides_a_coroutine_is_refused(decider):
    with pytest.raises(TypeError, match="aretry"):
        decider.retry(lambda: asyncio.sleep(0))()


def test_async_hooks_are_awaited_or_else_warned_of(decider, caplog):
    seen = []

    async def note(event):
        await asyncio.sleep(0)
        seen.append(event.attempt)

    async def flaky(function=failing(ConnectionResetError())):  # noqa: B008
        return function()

    noting = decider.with_options(before_request=note)
    assert asyncio.run(noting.retry(flaky)()) == noting.retry(failing())() == "done"
    assert seen == [1, 2]
    assert "cannot await" in caplog.text


def test_the_stand_in_warns_once_and_does_not_retry_a_cancellation(tmp_path, caplog):
    with Decider(f"unix://{tmp_path}/none") as decider:
        assert decider.decide(ConnectionResetError(), attempt=1).action == "retry"
        assert decider.decide(asyncio.CancelledError(), attempt=1).action == "fail"
    assert caplog.text.count("stand-in") == 1


def test_history_lets_a_loop_of_ones_own_outlast_an_outage(decider, tmp_path):
    history = decider.decide(attempt=1, status=503).history
    actions = []
    with Decider(f"unix://{tmp_path}/none") as down:
        for attempt in range(2, 7):
            decision = down.decide(attempt=attempt, status=503, history=history)
            actions.append(decision.action)
            history = decision.history
    assert actions == ["retry"] * 4 + ["fail"]


def test_skipped_waits_still_count_towards_the_deadline(decider):
    patient = decider.with_options(skip_waits=True, deadline_ms=150_000)
    errors = [LimitedError(wait_s=59) for _ in range(4)]
    with pytest.raises(LimitedError) as raised:
        patient.retry(failing(*errors))()
    assert (raised.value, decision_of(raised.value).reason) == (errors[2], "deadline")


@pytest.mark.parametrize(
    "text",
    [
        "GET https://me:hunter2@example.com/v1 failed",
        "Max retries exceeded with url: /v1?key=hunter2 (Caused by a reset)",
        "Illegal header value b'hunter2\\n'",
        "sent Bearer hunter2-token",
    ],
)
def test_secrets_are_cut_from_each_cause(text):
    error = RuntimeError("outer")
    error.__cause__ = OSError(104, text)
    assert describe(error).startswith("RuntimeError: outer; caused by ")
    assert "hunter2" not in describe(error)


def test_limits_hold():
    assert clip("é" * 9, 5) == "éé"
    headers = allowed_headers({**{f"x-ratelimit-{n}": "1" for n in range(200)}, "Retry-After": "1"})
    assert (len(headers), headers["retry-after"]) == (128, "1")


def test_counters_forget_old_seconds_and_idle_providers():
    now = 0
    counters = Counters(lambda: now)
    for now in range(15):
        counters.record("a", failed=now % 2 == 0)
    assert tuple(counters.read("a").values()) == (0, 10, 5)
    now = 23
    assert tuple(counters.read("a").values()) == (0, 1, 1)
    for provider in range(256):
        counters.record(str(provider), failed=True)
    assert tuple(counters.read("a").values()) == (0, 0, 0)
