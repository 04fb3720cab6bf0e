"""The real OpenAI and Anthropic SDKs, blocking and asyncio, with their own retries on and off."""

import asyncio
import io

import anthropic
import httpx
import openai
import pytest
from support import MESSAGES, NO_ROOTS, settle

from retry_decider import call_options, decision_of

APIS = {
    "chat": (openai, lambda client: client.chat.completions, {"messages": MESSAGES}),
    "responses": (openai, lambda client: client.responses, {"input": "Hi"}),
    "messages": (anthropic, lambda client: client.messages, {"messages": MESSAGES, "max_tokens": 9}),
}
CLASSES = {
    openai: (openai.OpenAI, openai.AsyncOpenAI),
    anthropic: (anthropic.Anthropic, anthropic.AsyncAnthropic),
}


class Sdk:
    def __init__(self, decider, api, blocking, max_retries, wraps=False):
        self.wraps = wraps
        self.module, self.resource, self.arguments = APIS[api]
        self.decider, self.blocking, self.max_retries = decider, blocking, max_retries
        self.events = []

    def client(self, url, http_client):
        cls = CLASSES[self.module][not self.blocking]
        return cls(api_key="key", base_url=url, max_retries=self.max_retries, http_client=http_client)

    def fitted(self, url):
        if self.wraps:
            base = self.module.DefaultHttpxClient if self.blocking else self.module.DefaultAsyncHttpxClient
            return self.decider.wrap(self.client(url, base(verify=NO_ROOTS)))
        make = self.decider.http_client if self.blocking else self.decider.async_http_client
        return self.client(url, make(verify=NO_ROOTS))

    def ask(self, script, stream=False):
        """The result, or the stream's events, as JSON text."""
        if self.blocking:
            with self.fitted(script.url) as client:
                result = self.resource(client).create(model="m", stream=stream, **self.arguments)
                for event in result if stream else [result]:
                    self.events.append(event.to_json())
        else:
            asyncio.run(self._ask(script, stream))
        return "".join(self.events)

    async def _ask(self, script, stream):
        async with self.fitted(script.url) as client:
            result = await self.resource(client).create(model="m", stream=stream, **self.arguments)
            if stream:
                async for event in result:
                    self.events.append(event.to_json())
            else:
                self.events.append(result.to_json())


@pytest.fixture(params=[(api, mode) for api in APIS for mode in ("blocking", "asyncio")], ids="-".join)
def api(request):
    return request.param[0], request.param[1] == "blocking"


@pytest.fixture(params=[(0, False), (2, False), (2, True)], ids=["sdk-retries-off", "sdk-retries-on", "wrapped"])
def sdk(request, api, decider, monkeypatch):
    monkeypatch.setattr("openai._base_client.INITIAL_RETRY_DELAY", 0.001)
    monkeypatch.setattr("anthropic._base_client.INITIAL_RETRY_DELAY", 0.001)
    return Sdk(decider, *api, *request.param)


@pytest.mark.parametrize("stream", [False, True])
def test_rides_out_a_rate_limit(sdk, script, stream):
    limited = script(*[{"error": "rate_limit"}] * 3, {"gzip": True})
    assert "Hello" in sdk.ask(limited, stream)
    assert [request["headers"]["x-stainless-retry-count"] for request in limited.requests] == ["0"] * 4


@pytest.mark.parametrize("stream", [False, True])
def test_stops_at_once_on_an_empty_account(sdk, script, stream):
    broke = script({"error": "no_credit"})
    with pytest.raises(openai.RateLimitError if sdk.module is openai else anthropic.BadRequestError) as raised:
        sdk.ask(broke, stream)
    assert len(broke.requests) == 1
    assert raised.value.response.json()["error"]["message"] in str(raised.value)
    decision = decision_of(raised.value)
    assert (decision.action, decision.failure_class, decision.advice) == ("fail", "quota", "add_credit")


def test_recovers_from_an_overload_at_the_start_of_a_stream(sdk, script):
    good = {"stream": ["open", "text", "close"]}
    overloaded = script({"stream": ["open", "error"]}, good)
    recovered = sdk.ask(overloaded, stream=True)
    sdk.events.clear()
    assert recovered == sdk.ask(script(good), stream=True)
    assert len(overloaded.requests) == 2


@pytest.mark.parametrize(
    ("reply", "error"), [({"status": 500}, "InternalServerError"), ({"fault": "reset"}, "APIConnectionError")]
)
def test_retries_do_not_multiply(sdk, script, reply, error):
    failing = script(reply)
    with pytest.raises(getattr(sdk.module, error)) as raised:
        sdk.ask(failing)
    assert len(failing.requests) == 4
    assert decision_of(raised.value).reason == "retries_exhausted"


def test_a_stream_cut_after_output_is_an_error(sdk, script):
    cut = script({"stream": ["open", "text"]})
    with pytest.raises(sdk.module.APIConnectionError):
        sdk.ask(cut, stream=True)
    assert "Hello" in sdk.events[-1]
    assert len(cut.requests) == 1


def test_a_lasting_error_event_is_the_sdks_own_error(sdk, script):
    with pytest.raises(sdk.module.APIStatusError) as raised:
        sdk.ask(script({"stream": ["open", "error"]}), stream=True)
    assert "verloaded" in str(raised.value.body)
    assert decision_of(raised.value).reason == "retries_exhausted"


def test_a_deadline_ends_a_hung_attempt(api, decider, script):
    sdk = Sdk(decider, *api, max_retries=0)
    with call_options(deadline_ms=200), pytest.raises(sdk.module.APITimeoutError) as raised:
        sdk.ask(script({"fault": "pause"}))
    assert decision_of(raised.value).reason == "deadline"


def test_the_sdks_retries_draw_one_warning_and_do_not_block_the_next_call(decider, script, caplog):
    flaky = script(*[{"fault": "reset"}] * 4, {})
    with openai.OpenAI(api_key="key", base_url=flaky.url, http_client=decider.http_client()) as client:
        with pytest.raises(openai.APIConnectionError):
            client.responses.create(model="m", input="Hi")
        assert client.responses.create(model="m", input="Hi").output_text == "Hello"
    assert caplog.text.count("max_retries=0") == 1


def test_openai_takes_plain_httpx(decider, script):
    url = script({"error": "rate_limit"}, {}).url
    with openai.OpenAI(api_key="key", base_url=url, http_client=decider.http_client(httpx.Client)) as client:
        assert client.responses.create(model="m", input="Hi").output_text == "Hello"


@pytest.mark.parametrize("wraps", [False, True])
def test_a_cut_answer_is_retried_although_anthropics_sdk_asks_for_a_stream(decider, script, wraps):
    cut = {"stream": ['{"id":', "reset"], "headers": {"content-type": "application/json"}}
    url = script(cut, {"body": '{"id":"b"}'}).url
    with Sdk(decider, "messages", blocking=True, max_retries=0, wraps=wraps).fitted(url) as client:
        assert client.messages.batches.retrieve("b").id == "b"


def test_an_upload_is_sent_again_whole(decider, script):
    limited = script({"error": "rate_limit"}, {})
    with openai.OpenAI(api_key="key", base_url=limited.url, http_client=decider.http_client()) as client:
        client.audio.transcriptions.create(model="m", file=("a.wav", io.BytesIO(b"the sound")))
    first, second = (request["body"] for request in limited.requests)
    assert "the sound" in first
    assert first == second


def test_the_wrapper_reads_the_sdks_errors(api, decider, script):
    sdk = Sdk(decider, *api, max_retries=0)
    replies = script({"error": "rate_limit"}, {"fault": "reset"}, {"error": "no_credit"})
    classes = []

    async def ask():
        client = sdk.client(replies.url, None)
        wrap = decider.retry if sdk.blocking else decider.aretry
        try:
            await settle(wrap(sdk.resource(client).create)(model="m", **sdk.arguments))
        finally:
            await settle(client.close())

    noting = call_options(on_retry_scheduled=lambda retry: classes.append(retry.decision.failure_class))
    with noting, pytest.raises(sdk.module.APIStatusError) as raised:
        asyncio.run(ask())
    assert [*classes, decision_of(raised.value).failure_class] == ["rate_limit", "transport", "quota"]


def test_the_wrapper_does_not_multiply_the_http_layers_retries(decider, script):
    failing = script({"status": 500})
    with pytest.raises(openai.InternalServerError):
        decider.retry(Sdk(decider, "chat", blocking=True, max_retries=0).ask)(failing)
    assert len(failing.requests) == 4


@pytest.mark.parametrize("resumable", ["true", "false"])
def test_the_wrapper_does_not_replay_output(api, decider, script, resumable):
    cut = script({"stream": ["open", "text"]})
    sdk = Sdk(decider, *api, max_retries=0)
    with pytest.raises(sdk.module.APIConnectionError) as raised:
        decider.with_options(context={"resumable": resumable}).retry(sdk.ask)(cut, stream=True)
    assert (len(cut.requests), decision_of(raised.value).reason) == (1, "unsafe_replay")


@pytest.mark.parametrize("api", ["chat", "messages"])
def test_decide_reads_an_error_event_after_output(decider, script, api):
    sdk = Sdk(decider, api, blocking=True, max_retries=0)
    with pytest.raises(sdk.module.APIError) as raised:
        sdk.ask(script({"stream": ["open", "text", "error"]}), stream=True)
    decision = decider.decide(raised.value, attempt=1, context={"resumable": "true"})
    assert (decision.action, decision.resume, decision.failure_class) == ("retry", True, "overloaded")
