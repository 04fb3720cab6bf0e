"""Routes, where the conformance scenarios do not reach."""

import contextvars
import json
import random

import openai
import pytest
from support import CHAT, MESSAGES, NO_ROOTS, serving

from retry_decider import Decider, Route, current_attempt, decision_of, route_of
from retry_decider._http.message import Request
from retry_decider._http.rewrite import Rewriter

NO_CREDIT = {"error": "no_credit"}


@pytest.fixture(scope="module")
def builtin_address():
    with serving() as address:
        yield address


@pytest.fixture
def decider(builtin_address):
    with Decider(builtin_address, timeout_ms=20_000) as decider:
        yield decider


def wrapped(decider, script, *routes):
    http_client = openai.DefaultHttpxClient(verify=NO_ROOTS)
    bare = openai.OpenAI(api_key="own-key", organization="own-org", base_url=script.url, http_client=http_client)
    return decider.with_options(routes=[Route("main", url=script.url), *routes]).wrap(bare)


def test_a_wrapped_client_moves_and_later_calls_stay_away(decider, script, other_script):
    main, spare = script(NO_CREDIT), other_script({})
    with wrapped(decider, main, Route("spare", url=spare.url, key="spare-key", model="larger")) as client:
        for _ in range(2):
            assert route_of(client.chat.completions.with_raw_response.create(model="m", messages=MESSAGES)) == "spare"
    assert (len(main.requests), len(spare.requests)) == (1, 2)
    assert json.loads(spare.requests[0]["body"]) == {"model": "larger", "messages": MESSAGES}
    assert "own-" not in json.dumps(spare.requests)


def test_the_clients_own_auth_does_not_go_to_another_origin(decider, script, other_script):
    main, spare = script(NO_CREDIT), other_script({})
    routed = decider.with_options(routes=[Route("main", url=main.url), Route("spare", url=spare.url)])
    with routed.http_client(verify=NO_ROOTS, auth=("me", "secret")) as http:
        assert route_of(http.post(main.url + CHAT, json={})) == "spare"
    assert "authorization" in main.requests[0]["headers"]
    assert "authorization" not in spare.requests[0]["headers"]


def test_an_embedding_keeps_its_model_on_every_route(decider, script):
    provider = script(NO_CREDIT, {"body": '{"data":[{"embedding":[1]}]}'})
    routes = [Route("main", model="chat"), Route("model", key="a", model="chat"), Route("key", key="b")]
    with decider.with_options(routes=routes).http_client(verify=NO_ROOTS) as http:
        assert route_of(http.post(f"{provider.url}/embeddings", json={"model": "embedder"})) == "key"
    assert [json.loads(request["body"])["model"] for request in provider.requests] == ["embedder"] * 2


def test_a_conversation_goes_on_at_the_account_that_began_it(decider, script, other_script):
    main, spare = script(NO_CREDIT), other_script({})
    with wrapped(decider, main, Route("spare", url=spare.url, key="spare-key")) as client:
        first = client.responses.create(model="m", input="Hi")
        client.responses.create(model="m", input="More", previous_response_id=first.id)
        with pytest.raises(openai.RateLimitError):
            client.responses.create(model="m", input="More", previous_response_id="from-elsewhere")
    assert (len(main.requests), len(spare.requests)) == (2, 2)


class EmptyAccountError(Exception):
    status_code = 429
    body = '{"error":{"code":"insufficient_quota"}}'


def test_a_function_is_handed_its_route(decider):
    @decider.with_options(routes=[Route("openai"), Route("anthropic")]).retry
    def ask():
        if current_attempt().route.name == "openai":
            raise EmptyAccountError
        return current_attempt().route.name

    assert ask() == "anthropic"
    with pytest.raises(RuntimeError, match="inside a function"):
        current_attempt()


def test_when_every_route_fails_the_decision_says_what_each_answered(decider):
    @decider.with_options(routes=[Route("a"), Route("b")]).retry
    def ask():
        raise EmptyAccountError(current_attempt().route.name)

    with pytest.raises(EmptyAccountError) as raised:
        ask()
    outcomes = decision_of(raised.value).route_outcomes
    assert [(outcome.route, outcome.failure_class) for outcome in outcomes] == [("a", "quota"), ("b", "quota")]
    assert route_of(raised.value) == str(raised.value)


@pytest.mark.parametrize(
    ("routes", "named"),
    [
        ([{"name": "a"}], "Route objects"),
        ([Route("")], "name"),
        ([Route("a"), Route("a")], "two routes"),
        ([Route("a", url="api.example/secret")], "url"),
        ([Route("a", url="https://api.example?key=secret")], "url"),
        ([Route("a", key="secret\nsecret")], "key"),
        ([Route("a", key="Bearer secret")], "Bearer"),
        ([Route("a", key="")], "key"),
        ([Route(str(n)) for n in range(17)], "at most 16"),
    ],
)
def test_a_bad_route_is_refused_without_its_secrets(routes, named):
    with pytest.raises((TypeError, ValueError), match=named) as raised:
        Decider(routes=routes)
    assert "secret" not in str(raised.value)


def test_a_new_model_changes_no_other_byte_of_the_body():
    rng = random.Random(1)
    others = [
        '"n": 1e400',
        '"é":"\\u00e9 \\"model\\": \\"m\\""',
        '"tools" : [{"model":"m"}]',
        '"seed":12345678901234567890',
    ]
    for _ in range(200):
        fields = [*rng.sample(others, rng.randrange(4)), '"model"\n:\t"MODEL"']
        rng.shuffle(fields)
        body = f" {{{rng.choice([',', ' , ']).join(fields)}}}\n".encode()
        request = Request("POST", "https://api.example/v1/responses", {}, body, replayable=True)
        rewriter = Rewriter.find(request, Route("main"))
        assert rewriter.rewrite(Route("other"), "new").body == body.replace(b"MODEL", b"new")
        # Any other bytes must only not raise.
        damaged = Request("POST", request.url, {}, body[: rng.randrange(len(body))] + rng.randbytes(3), replayable=True)
        Rewriter.find(damaged, Route("main")).rewrite(Route("other"), "new")


@pytest.mark.parametrize("stream", [False, True])
def test_a_reasoning_item_goes_back_to_the_account_that_made_it(decider, script, other_script, stream):
    item = {"type": "reasoning", "id": "rs_1"}
    events = [{"type": "response.output_item.added", "item": item}, {"type": "response.completed"}]
    streamed = {"stream": [f"data: {json.dumps(event)}\n\n" for event in events]}
    whole = {"body": json.dumps({"id": "resp_1", "output": [item]})}
    main, spare = script(NO_CREDIT), other_script(streamed if stream else whole, {})
    with wrapped(decider, main, Route("spare", url=spare.url, key="spare-key")) as client:
        list(client.responses.create(model="m", input="Hi", stream=stream))
        client.responses.create(model="m", input=[*MESSAGES, item])
        with pytest.raises(openai.RateLimitError):
            client.responses.create(model="m", input=[item | {"id": "rs_2"}])
    assert (len(main.requests), len(spare.requests)) == (2, 2)


def plain(script):
    return openai.OpenAI(api_key="key", base_url=script.url, http_client=openai.DefaultHttpxClient(verify=NO_ROOTS))


@pytest.mark.parametrize(("reply", "sent"), [(NO_CREDIT, 1), ({"status": 503}, 2), ({"stream": ["open"]}, 2)])
def test_a_function_moves_although_its_clients_are_wrapped(decider, script, reply, sent):
    scripts = {"a": script(reply), "b": script({})}
    with decider.wrap(plain(scripts["a"])) as a, decider.wrap(plain(scripts["b"])) as b:

        @decider.with_options(routes=[Route("a"), Route("b")], skip_waits=True).retry
        def ask():
            client = a if current_attempt().route.name == "a" else b
            return client.chat.completions.create(model="m", messages=MESSAGES, stream=True)

        assert "Hello" in str(list(ask()))
    assert [len(each.requests) for each in scripts.values()] == [sent, 1]


def test_a_function_with_routes_does_not_create_twice(decider, script):
    failing = script({"status": 500})
    routed = decider.with_options(routes=[Route("a"), Route("b")], skip_waits=True)
    with decider.wrap(plain(failing)) as client, pytest.raises(openai.InternalServerError) as raised:
        routed.retry(client.files.create)(file=b"text", purpose="batch")
    assert (len(failing.requests), decision_of(raised.value).reason) == (1, "unsafe_replay")


def test_work_that_outlives_a_function_with_routes_has_its_own_retries(decider, script):
    context = decider.with_options(routes=[Route("a"), Route("b")]).retry(contextvars.copy_context)()
    with decider.with_options(skip_waits=True).wrap(plain(script({"status": 503}, {}))) as client:
        assert context.run(client.responses.create, model="m", input="Hi").output_text == "Hello"


OWN_KEY, SPARE_KEY = "own-key-0123456789", "spare-key-0123456789"


def test_a_move_keeps_the_path_and_the_scheme_and_drops_each_copy_of_the_key(decider, script, other_script):
    main, spare = script(NO_CREDIT), other_script({"body": "{}", "headers": {"set-cookie": "spare=1"}})
    spare_url = spare.url.replace("127.0.0.1", "localhost")
    routes = [Route("main", url=main.url), Route("spare", url=spare_url, key=SPARE_KEY, model="big")]
    headers = {"authorization": f"Token {OWN_KEY}", "referer": f"http://app.test/?k={OWN_KEY}"}
    with decider.with_options(routes=routes).http_client(verify=NO_ROOTS) as http:
        http.post(f"{main.url}/models{CHAT}?k={OWN_KEY}", json={"model": "m"}, headers=headers)
        http.get(f"{main.url}/files")
    (sent,) = spare.requests
    assert sent["path"].endswith(f"/models{CHAT}")
    assert sent["headers"]["authorization"] == f"Token {SPARE_KEY}"
    assert OWN_KEY not in json.dumps(sent)
    assert "cookie" not in main.requests[-1]["headers"]


def test_a_key_that_an_error_quotes_does_not_reach_the_decider(decider, script, monkeypatch):
    questions, decide = [], decider._client.decide
    monkeypatch.setattr(decider._client, "decide", lambda *args: questions.append(args[0]) or decide(*args))
    refusing = script(*[{"status": 401, "body": f"Bad key: {key}"} for key in (OWN_KEY, SPARE_KEY, OWN_KEY)])
    routed = decider.with_options(routes=[Route("main"), Route("spare", key=SPARE_KEY)])
    with plain(refusing).with_options(api_key=OWN_KEY) as client:
        for create in (routed.wrap(client).responses.create, decider.retry(client.responses.create)):
            with pytest.raises(openai.AuthenticationError) as raised:
                create(model="m", input="Hi")
            assert "0123456789" in raised.value.response.text
    assert [question["body"] for question in questions] == ["Bad key: ***"] * 3


def test_an_earlier_routes_long_error_is_handed_on_whole(decider, script, other_script):
    body = json.dumps({"error": {"code": "insufficient_quota", "message": "No credit"}}) + " " * 300_000
    main, spare = script({"status": 429, "body": body}), other_script({"status": 401})
    routes = [Route("main", url=main.url), Route("spare", url=spare.url, key=SPARE_KEY)]
    with (
        decider.with_options(routes=routes).http_client(verify=NO_ROOTS) as http,
        http.stream("POST", main.url + CHAT, json={}) as response,
    ):
        assert (route_of(response), len(response.read()), len(spare.requests)) == ("main", len(body), 1)
