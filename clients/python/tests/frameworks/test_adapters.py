"""The libraries for which `wrap` has code of its own, beyond what their recipes promise."""

import asyncio
import io
import json
import time

import aiohttp
import boto3
import botocore.config
import botocore.session
import pytest
import requests
from botocore.credentials import DeferredRefreshableCredentials
from recipes import BEDROCK_MESSAGES, point_at, run_recipe
from support import CHAT

from retry_decider import Decider, Route, call_options, decision_of, route_of

RATE_LIMIT = {"error": "rate_limit"}


def post_with_requests(decider, url, **kwargs):
    with decider.wrap(requests.Session()) as session:
        response = session.post(url, **kwargs)
        return response, response.status_code, response.text


def post_with_aiohttp(decider, url, timeout=30, **kwargs):
    async def post():
        session = decider.wrap(aiohttp.ClientSession(timeout=aiohttp.ClientTimeout(timeout)))
        async with session, session.post(url, **kwargs) as response:
            return response, response.status, await response.text()

    return asyncio.run(post())


@pytest.fixture(params=[post_with_requests, post_with_aiohttp], ids=["requests", "aiohttp"])
def post(request):
    return request.param


def test_a_compressed_error_is_read_and_reaches_the_application(post, decider, script):
    response, status, text = post(decider, script({"error": "no_credit", "gzip": True}).url + CHAT)
    assert (status, json.loads(text)["error"]["code"]) == (429, "insufficient_quota")
    assert decision_of(response).failure_class == "quota"


def test_a_large_answer_arrives_whole(post, decider, script):
    _, _, text = post(decider, script({"body": '{"text":"Hello"}', "size": 3_000_000}).url + CHAT)
    assert len(text) == 3_000_000


def test_an_error_event_that_is_given_up_is_a_502_with_its_data(post, decider, script):
    _, status, text = post(decider, script({"stream": ["open", "error", "pause"]}).url + CHAT)
    assert (status, list(json.loads(text))) == (502, ["error"])


def test_a_creating_call_is_retried_only_after_a_refusal(post, decider, script):
    batches = script(RATE_LIMIT, {"status": 500}, {})
    response, _, _ = post(decider, f"{batches.url}/batches", json={})
    assert (len(batches.requests), decision_of(response).reason) == (2, "unsafe_replay")


def test_the_timeout_applies_to_each_attempt(post, decider, script):
    hung = script({"fault": "pause"}, {})
    assert "Hello" in post(decider, hung.url + CHAT, timeout=1)[2]


def test_a_call_moves_with_the_routes_key_and_model_alone(post, script, other_script):
    main, spare = script({"error": "no_credit"}), other_script({})
    routes = [Route("main", url=main.url), Route("spare", url=spare.url, key="spare-key", model="larger")]
    headers = {"x-api-key": "own-key", "cookie": "own=1", "x-trace": "kept"}
    with Decider(policy="builtin", routes=routes) as decider:
        response, _, text = post(decider, main.url + CHAT, json={"model": "m"}, headers=headers)
    (sent,) = spare.requests
    assert ("Hello" in text, route_of(response)) == (True, "spare")
    assert (json.loads(sent["body"]), sent["headers"]["x-api-key"]) == ({"model": "larger"}, "spare-key")
    assert sent["headers"]["x-trace"] == "kept"
    assert "own" not in json.dumps(sent)


def test_a_routes_redirect_does_not_get_the_callers_key(post, script, other_script):
    main, target = script({"error": "no_credit"}), other_script({})
    spare = other_script({"status": 307, "headers": {"location": target.url + CHAT}})
    routes = [Route("main", url=main.url), Route("spare", url=spare.url, key="spare-key")]
    with Decider(policy="builtin", routes=routes) as decider:
        assert "Hello" in post(decider, main.url + CHAT, json={}, headers={"x-api-key": "own-key"})[2]
    assert "own-key" not in json.dumps(target.requests)


def test_aiohttp_does_not_give_a_routes_key_to_a_redirects_target(script, other_script):
    target = other_script({})
    main = script({"status": 307, "headers": {"location": target.url + CHAT}})
    with Decider(policy="builtin", routes=[Route("main", key="route-key")]) as decider:
        assert "Hello" in post_with_aiohttp(decider, main.url + CHAT, json={})[2]
    assert "route-key" not in json.dumps(target.requests)


def test_requests_rewinds_a_file_and_sends_a_generator_once(decider, script):
    limited = script(RATE_LIMIT, {})
    post_with_requests(decider, limited.url + CHAT, data=io.BytesIO(b"the sound"))
    assert [request["body"] for request in limited.requests] == ["the sound"] * 2
    response, _, _ = post_with_requests(decider, script(RATE_LIMIT, {}).url + CHAT, data=iter([b"once"]))
    assert decision_of(response).reason == "unsafe_replay"


def test_requests_hands_on_each_event_as_it_comes_and_keeps_cookies(decider, script):
    slow = script({"stream": ["open", "text", "pause", "close"], "headers": {"set-cookie": "a=1"}})
    with decider.wrap(requests.Session()) as session, session.post(slow.url + CHAT, stream=True) as response:
        assert any(b"Hello" in line for line in response.iter_lines())
        assert session.cookies["a"] == "1"


def test_requests_reuses_its_connection(decider, script):
    url = script(RATE_LIMIT, {}).url + CHAT
    with decider.wrap(requests.Session()) as session:
        for stream in (False, True, False):
            assert "Hello" in session.post(url, json={"stream": stream}, stream=stream).text
        pools = session.get_adapter(url).poolmanager.pools
        assert [pools[key].num_connections for key in pools.keys()] == [1]  # noqa: SIM118


def test_a_deadline_ends_a_hung_attempt_of_requests(decider, script):
    with call_options(deadline_ms=200), pytest.raises(requests.Timeout) as raised:
        post_with_requests(decider, script({"fault": "pause"}).url + CHAT)
    assert decision_of(raised.value).reason == "deadline"


def test_aiohttp_sends_a_form_of_bytes_again(decider, script):
    limited, form = script(RATE_LIMIT, {}), aiohttp.FormData()
    form.add_field("file", b"the sound", filename="a.wav")
    post_with_aiohttp(decider, f"{limited.url}/audio/transcriptions", data=form)
    assert ["the sound" in request["body"] for request in limited.requests] == [True, True]


def test_aiohttps_own_check_of_the_status_has_the_decision(decider, script):
    with pytest.raises(aiohttp.ClientResponseError) as raised:
        post_with_aiohttp(decider, script(RATE_LIMIT, {"error": "no_credit"}).url + CHAT, raise_for_status=True)
    assert decision_of(raised.value).failure_class == "quota"


def test_retry_reads_the_errors_of_libraries_that_are_not_wrapped(decider, script):
    async def with_aiohttp(url):
        async with aiohttp.ClientSession() as session, session.post(url) as response:
            await response.read()
            response.raise_for_status()

    def with_boto3(url):
        config = botocore.config.Config(retries={"total_max_attempts": 1})
        boto3.client("bedrock-runtime", endpoint_url=url, config=config).converse(
            modelId="m", messages=BEDROCK_MESSAGES
        )

    calls = [
        lambda url: asyncio.run(decider.retry(with_aiohttp)(url + CHAT)),
        decider.retry(lambda url: requests.post(url + CHAT).raise_for_status()),
        decider.retry(with_boto3),
    ]
    for call in calls:
        with pytest.raises(Exception, match=r"429|per day") as raised:
            call(script({"error": "no_credit"}).root)
        assert decision_of(raised.value).failure_class == "quota"


@pytest.fixture
def bedrock(decider, monkeypatch):
    def make(script):
        point_at(monkeypatch, script.root)
        return run_recipe(decider, "boto3").bedrock

    return make


def test_boto3_signs_each_attempt_afresh(decider, script):
    def expiring_credentials():
        return {"access_key": f"K{time.monotonic_ns()}", "secret_key": "s", "token": "t", "expiry_time": soon}

    soon = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(time.time() + 300))
    session, limited = botocore.session.Session(), script(RATE_LIMIT, {})
    session._credentials = DeferredRefreshableCredentials(expiring_credentials, "test")
    client = decider.wrap(session.create_client("bedrock-runtime", endpoint_url=limited.root))
    client.converse(modelId="m", messages=BEDROCK_MESSAGES)
    assert len({request["headers"]["authorization"] for request in limited.requests}) == 2


def test_boto3_raises_a_lasting_throttle_in_a_stream_by_its_name(bedrock, script):
    client = bedrock(script({"stream": ["error"]}))
    with pytest.raises(client.exceptions.ThrottlingException, match="Too many requests"):
        client.converse_stream(modelId="m", messages=BEDROCK_MESSAGES)


def test_boto3_sends_a_file_again_and_its_answer_can_be_read(bedrock, script):
    limited = script(RATE_LIMIT, {})
    answer = bedrock(limited).invoke_model(modelId="m", body=io.BytesIO(b'{"prompt":"Hi"}'))
    assert "Hello" in json.dumps(json.load(answer["body"]))
    assert [request["body"] for request in limited.requests] == ['{"prompt":"Hi"}'] * 2


def test_boto3_repeats_a_creating_call_with_its_idempotency_token(bedrock, script):
    flaky = script({"status": 500}, {"body": "{}"})
    output = {"s3OutputDataConfig": {"s3Uri": "s3://bucket"}}
    bedrock(flaky).start_async_invoke(modelId="m", modelInput={}, outputDataConfig=output)
    first, second = (json.loads(request["body"])["clientRequestToken"] for request in flaky.requests)
    assert first == second


def test_a_signed_request_moves_only_to_a_route_with_its_own_key(script):
    empty = script({"error": "no_credit"}, {})
    routes = [Route("main"), Route("model", model="other"), Route("key", model="other", key="api-key")]
    with Decider(policy="builtin", routes=routes) as decider:
        client = decider.wrap(boto3.client("bedrock-runtime", endpoint_url=empty.root))
        answer = client.converse(modelId="m", messages=BEDROCK_MESSAGES)
    assert route_of(answer) == "key"
    assert [request["path"].split("/")[-2] for request in empty.requests] == ["m", "other"]
    assert empty.requests[1]["headers"]["authorization"] == "Bearer api-key"


def test_litellms_other_requests_are_left_alone(decider, script):
    from litellm.llms.custom_httpx.http_handler import HTTPHandler

    run_recipe(decider, "LiteLLM")
    limited = script(RATE_LIMIT, {})
    assert HTTPHandler().client.post(f"{limited.url}/logs").status_code == 429
