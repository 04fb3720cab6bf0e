"""What is particular to `Decider.wrap`. test_sdks.py runs its cases through it too."""

import asyncio
import io
import itertools
import json

import anthropic
import httpx
import openai
import pytest
from support import CHAT, MESSAGES, NO_ROOTS

from retry_decider import decision_of

RATE_LIMIT = {"error": "rate_limit"}


def bare(script, sdk_class=openai.OpenAI, **options):
    options.setdefault("http_client", openai.DefaultHttpxClient(verify=NO_ROOTS))
    return sdk_class(**{"api_key": "key", "base_url": script.url} | options)


def ask(client):
    return client.chat.completions.create(model="m", messages=MESSAGES).choices[0].message.content


def test_the_copy_has_the_same_class_and_settings_and_the_original_is_left_alone(decider, script):
    limited = script(RATE_LIMIT)
    with bare(limited, max_retries=0, default_headers={"x-team": "a"}) as original:
        wrapped = decider.wrap(original)
        assert type(wrapped) is openai.OpenAI
        for client, sent in ((original, 1), (wrapped, 5)):
            with pytest.raises(openai.RateLimitError):
                ask(client)
            assert len(limited.requests) == sent
    assert limited.requests[-1]["headers"]["x-team"] == "a"


@pytest.mark.parametrize(
    "derive",
    [
        lambda decider, client: client.with_options(timeout=30, max_retries=5),
        lambda decider, client: client.copy().with_raw_response,
        lambda decider, client: decider.wrap(client),
        lambda decider, client: decider.wrap(client.with_options(http_client=decider.http_client(verify=NO_ROOTS))),
    ],
    ids=["with_options", "raw", "wrapped twice", "over the HTTP layer"],
)
@pytest.mark.filterwarnings("ignore::ResourceWarning", "ignore::pytest.PytestUnraisableExceptionWarning")
def test_retries_are_neither_lost_nor_stacked(decider, script, derive):
    failing = script({"fault": "reset"})
    with decider.wrap(bare(failing)) as client, pytest.raises(openai.APIConnectionError) as raised:
        ask(derive(decider, client))
    assert (len(failing.requests), decision_of(raised.value).reason) == (4, "retries_exhausted")


def test_each_attempt_has_a_fresh_token(decider, script):
    limited, serial = script(RATE_LIMIT, {}), itertools.count()
    with decider.wrap(bare(limited, api_key=lambda: f"token-{next(serial)}")) as client:
        ask(client)
    assert len({request["headers"]["authorization"] for request in limited.requests}) == 2


def test_each_async_attempt_has_a_fresh_token_on_azure(decider, script):
    limited, serial = script(RATE_LIMIT, {}), itertools.count()

    async def token():
        return f"token-{next(serial)}"

    async def main():
        azure = openai.AsyncAzureOpenAI(azure_endpoint=limited.root, api_version="1", azure_ad_token_provider=token)
        async with decider.wrap(azure) as client:
            await client.chat.completions.create(model="m", messages=MESSAGES)

    asyncio.run(main())
    assert len({request["headers"]["authorization"] for request in limited.requests}) == 2
    assert limited.requests[0]["path"] == limited.requests[1]["path"]


def test_a_rewritten_request_is_the_same_on_each_attempt(decider, script):
    """Anthropic's client for Vertex moves the model from the body to the path."""
    limited = script(RATE_LIMIT, {"body": '{"content":[{"type":"text","text":"Hello"}]}'})
    vertex = anthropic.AnthropicVertex(region="r", project_id="p", access_token="token", base_url=limited.url)
    with decider.wrap(vertex) as client:
        assert client.messages.create(model="m", messages=MESSAGES, max_tokens=9).content[0].text == "Hello"
    first, second = ((request["path"], request["body"]) for request in limited.requests)
    assert first == second


def test_the_timeout_applies_to_each_attempt(decider, script):
    with decider.wrap(bare(script({"fault": "pause"}, {}), timeout=1)) as client:
        assert ask(client) == "Hello"


def test_an_argument_that_can_be_read_once_is_sent_each_time(decider, script):
    limited = script(RATE_LIMIT, {})
    with decider.wrap(bare(limited)) as client:
        client.chat.completions.create(model="m", messages=iter(MESSAGES))
    assert [json.loads(request["body"])["messages"] for request in limited.requests] == [MESSAGES] * 2


def test_an_upload_is_sent_again_whole(decider, script):
    limited = script(RATE_LIMIT, {})
    with decider.wrap(bare(limited)) as client:
        client.files.create(file=io.BytesIO(b"the text"), purpose="batch")
    assert ["the text" in request["body"] for request in limited.requests] == [True, True]


def test_a_refusal_of_the_first_attempt_is_raised_as_it_is(decider, script):
    def refuse(attempt):
        raise PermissionError(attempt.model)

    unused = script({})
    guarded = decider.with_options(before_request=refuse)
    with guarded.wrap(bare(unused)) as client, pytest.raises(PermissionError, match=r"^m$"):
        ask(client)
    assert not unused.requests


def test_an_httpx_client_is_changed_in_place(decider, script):
    with httpx.Client(verify=NO_ROOTS) as http:
        assert decider.wrap(http) is http
        assert "Hello" in http.post(script(RATE_LIMIT, {}).url + CHAT).text


def test_anything_else_is_refused_with_what_to_do(decider):
    with pytest.raises(TypeError, match=r"does not know dict.*decider\.retry"):
        decider.wrap({})


def test_a_subclass_keeps_its_constructor_its_attributes_and_its_settings(decider, script):
    class TeamClient(openai.OpenAI):
        def __init__(self, url):
            super().__init__(api_key="key", base_url=url, _strict_response_validation=True)
            self.team = ["a"]

    limited = script(RATE_LIMIT, RATE_LIMIT, RATE_LIMIT, {"body": '{"id":1}'})
    original = TeamClient(limited.url)
    assert original.chat.completions  # The SDK keeps a resource, which sends through the original, once it is used.
    with decider.wrap(original) as client, pytest.raises(openai.APIResponseValidationError):
        ask(client)
    assert (type(client), client.team, len(limited.requests)) == (TeamClient, ["a"], 4)


def test_azure_keeps_its_deployment_out_of_other_paths(decider, script):
    files = script({"body": "{}"})
    azure = openai.AzureOpenAI(azure_endpoint=files.root, azure_deployment="d", api_version="1", api_key="key")
    with decider.wrap(azure) as client:
        client.files.retrieve("f")
    assert "deployments" not in files.requests[0]["path"]
