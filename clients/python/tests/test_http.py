"""The HTTP layer, where the conformance scenarios do not reach."""

import asyncio
import io
import socket

import httpx
import httpx2
import pytest
from support import CHAT

from retry_decider import call_options, decision_of


@pytest.fixture(params=[httpx, httpx2], ids=lambda module: module.__name__)
def flavour(request):
    return request.param


@pytest.fixture
def http(decider, flavour):
    with decider.http_client(flavour.Client, timeout=30) as http:
        yield http


def test_a_response_that_is_read_whole_is_untouched(http, script):
    response = http.post(script({"error": "no_credit", "gzip": True}).url)
    assert response.headers["content-encoding"] == "gzip"
    assert response.json()["error"]["code"] == "insufficient_quota"
    assert decision_of(response).failure_class == "quota"


@pytest.mark.parametrize(
    "first",
    [
        {"stream": ["open", "error"]},
        {"stream": ["open", "text"]},
        {"stream": ["open", "reset"]},
        {"stream": [""]},
    ],
)
def test_a_stream_that_is_read_whole_is_retried_since_none_of_it_was_seen(http, script, first):
    replies = script(first, {"stream": ["open", "text", "close"]})
    assert http.post(f"{replies.url}/chat/completions").text.endswith("[DONE]\n\n")
    assert len(replies.requests) == 2


def test_a_streamed_response_keeps_its_duration(http, script):
    with http.stream("POST", script({"gzip": True}).url + CHAT) as response:
        assert b"Hello" in response.read()
    assert response.elapsed.total_seconds() > 0


def test_a_streamed_json_array_stays_a_stream(http, script):
    array = script({"stream": ['[{"a":1}', "pause", "]"], "headers": {"content-type": "application/json"}})
    with http.stream("POST", array.url + CHAT) as response:
        assert next(response.iter_bytes()) == b'[{"a":1}'


def test_an_event_hook_may_read_the_body_or_raise(http, script):
    http.event_hooks["response"] = [
        lambda response: response.read(),
        lambda response: response.raise_for_status(),
    ]
    with http.stream("POST", script({"error": "rate_limit"}, {}).url) as response:
        assert "Hello" in response.text


def test_a_file_that_cannot_be_rewound_is_sent_once(http, script):
    class Pipe(io.RawIOBase):
        def read(self, _size):
            return b""

    limited = script({"error": "rate_limit"}, {})
    assert decision_of(http.post(limited.url, files={"file": Pipe()})).reason == "unsafe_replay"
    assert len(limited.requests) == 1


def test_a_refused_connection_is_safe_to_retry_for_any_call(decider, flavour):
    async def post(url):
        async with decider.async_http_client(flavour.AsyncClient) as http:
            await http.post(url)

    with socket.socket() as closed, call_options(non_idempotent=True):
        closed.bind(("127.0.0.1", 0))
        with pytest.raises(flavour.ConnectError) as raised:
            asyncio.run(post(f"http://127.0.0.1:{closed.getsockname()[1]}"))
    assert decision_of(raised.value).reason == "retries_exhausted"


def test_an_asyncio_timeout_is_not_taken_for_a_cancellation(decider, flavour, script):
    async def post():
        async with decider.async_http_client(flavour.AsyncClient, timeout=flavour.Timeout(30, read=0.05)) as http:
            await http.post(script({"fault": "pause"}).url + CHAT, json={"model": "fragile-1"})

    with pytest.raises(flavour.TimeoutException) as raised:
        asyncio.run(post())
    decision = decision_of(raised.value)
    assert (decision.failure_class, decision.reason) == ("timeout", "retries_exhausted")


def test_a_silent_opening_is_handed_on_in_time(decider, flavour, script, monkeypatch):
    monkeypatch.setattr("retry_decider._dialects.MAX_HELD_MS", 50)

    async def read(finish):
        slow = script({"stream": ["open", "pause", "text", "close"]})
        http = decider.async_http_client(flavour.AsyncClient, timeout=30)
        async with http, http.stream("POST", slow.url + CHAT) as response:
            if finish:
                slow.release()
                assert (await response.aread()).count(b"data:") == 4
        assert len(asyncio.all_tasks()) == 1

    asyncio.run(read(finish=True))
    asyncio.run(read(finish=False))


def test_the_wrapper_does_not_replay_a_stream_whatever_the_error(decider, http, script):
    provider = script({"stream": ["open", "text", "pause"]})

    @decider.retry
    def read():
        with http.stream("POST", f"{provider.url}/chat/completions") as response:
            next(response.iter_bytes())
            raise TimeoutError("the application's own timeout")

    with pytest.raises(TimeoutError) as raised:
        read()
    assert (len(provider.requests), decision_of(raised.value).reason) == (1, "unsafe_replay")


def test_a_refused_retry_ends_with_the_providers_response(http, script):
    def refuse_retries(attempt):
        if attempt.attempt > 1:
            raise RuntimeError("no")

    url = script({"error": "overloaded"}).url + CHAT
    with call_options(before_request=refuse_retries), http.stream("POST", url) as response:
        assert b"server_is_overloaded" in response.read()
    assert decision_of(response).reason == "circuit_open"


def test_the_base_must_be_a_client_class_of_the_right_kind(decider):
    with pytest.raises(TypeError, match=r"httpx2\.Client"):
        decider.http_client(httpx.AsyncClient)
