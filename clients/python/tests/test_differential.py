"""Seeded series of faults, through the bare SDK and through ours with the built-in policy.

Wherever the bare SDK gets an answer, we get the same one. A success is never sent again. A call that creates
something is never sent more often. DIFFERENCES lists the exceptions.
"""

import asyncio
import json
import random
from collections import Counter
from dataclasses import dataclass

import anthropic
import openai
import pytest
from support import MESSAGES, NO_ROOTS, collect, serving, settle, wait_until

from retry_decider import Decider, decision_of

SERIES = 240

DIFFERENCES = {
    "empty account": "No wait adds credit, so the application hears at once, and not after two more refusals.",
    "long wait": "An early retry is only refused again, and a wait of over two minutes is the caller's choice.",
    "may have been created": "After a 5xx, a timeout or a cut, a second request could make a second paid object.",
    "refused, so not created": "A refusal creates nothing, so a creating call may outlast more than the SDK's two.",
    "failure inside a 200": "The bare SDK returns it as an empty answer. We ask again, and get a real one.",
}


@dataclass(frozen=True)
class Step:
    """One reply of the provider. Its kind is refusal, fault, hang, permanent, false answer or success."""

    kind: str
    reply: dict
    difference: str = ""


def status(code, body='{"error":{"message":"Something went wrong"}}', **headers):
    return {"status": code, "body": body, "headers": {name.replace("_", "-"): text for name, text in headers.items()}}


def chat_answer(text="Hello", finish="stop", **fields):
    choice = {"index": 0, "message": {"role": "assistant", "content": text}, "finish_reason": finish}
    return {"body": json.dumps({"id": "c", "choices": [choice], **fields})}


FAILURES = [
    Step("refusal", {"error": "rate_limit"}),
    Step("refusal", status(429, "")),
    Step("refusal", status(429, retry_after="59")),
    Step("refusal", status(429, retry_after="0")),
    Step("refusal", status(429, retry_after="soon")),
    Step("refusal", status(429, retry_after="Wed, 21 Oct 2015 07:28:00 GMT")),
    Step("refusal", status(409)),
    Step("refusal", status(400, x_should_retry="true")),
    Step("refusal", status(429, '{"error":{"code":"insufficient_quota"}}'), "empty account"),
    Step("refusal", status(429, retry_after="900"), "long wait"),
    Step("fault", status(408)),
    Step("fault", status(500)),
    Step("fault", status(502, "<html><h1>Bad Gateway</h1></html>")),
    Step("fault", status(503, retry_after_ms="1500")),
    Step("fault", status(504, "")),
    Step("fault", status(529)),
    Step("fault", {"error": "overloaded", "gzip": True}),
    Step("fault", {"fault": "reset"}),
    Step("fault", {"stream": ['{"id":', "reset"], "headers": {"content-type": "application/json"}}),
    Step("hang", {"fault": "pause"}),
    Step("hang", {"fault": "pause"}),
    Step("permanent", {"error": "auth"}),
    Step("permanent", status(500, x_should_retry="false")),
]
STREAM_FAILURES = [Step("fault", {"stream": ["open", "reset"]}), Step("fault", {"stream": ["open", "error"]})]
FALSE_ANSWERS = [
    Step("false answer", reply, "failure inside a 200")
    for reply in (chat_answer("", "network_error"), {"body": '{"error":{"code":503,"message":"Overloaded"}}'})
]
CHAT_ANSWERS = [
    chat_answer(),
    chat_answer("", "content_filter"),
    chat_answer("Hel", "length"),
    chat_answer(error=None),
    chat_answer(error={"code": 0, "message": ""}),
    chat_answer("Error 429: rate limit exceeded"),
]
CREATED = [
    {"body": json.dumps({"id": "made", **fields})}
    for fields in (
        {},
        {"error": {"code": None, "message": None}},
        {"status": "failed"},
        {"error": {"code": "bad_file"}},
    )
]


@dataclass(frozen=True)
class Api:
    sdk: object
    send: object
    successes: list
    more_failures: tuple = ()
    creates: bool = False
    streams: bool = False


def chat(client, **arguments):
    return client.chat.completions.create(model="m", messages=MESSAGES, **arguments)


def messages(client, **arguments):
    return client.messages.create(model="m", messages=MESSAGES, max_tokens=9, **arguments)


def batch(client):
    return client.batches.create(input_file_id="f", endpoint="/v1/responses", completion_window="24h")


APIS = [
    Api(openai, chat, CHAT_ANSWERS, FALSE_ANSWERS * 3),
    Api(openai, chat, CHAT_ANSWERS, FALSE_ANSWERS * 3),
    Api(openai, lambda client: chat(client, stream=True), [{}], STREAM_FAILURES, streams=True),
    Api(openai, lambda client: client.responses.create(model="m", input="Hi"), [{}, {"gzip": True}]),
    Api(
        openai,
        lambda client: client.embeddings.create(model="m", input="Hi"),
        [{"body": '{"data":[{"embedding":[1]}]}'}],
    ),
    Api(openai, lambda client: client.batches.retrieve("b"), CREATED),
    Api(anthropic, messages, [{}]),
    Api(anthropic, lambda client: client.messages.batches.retrieve("b"), CREATED),
    Api(anthropic, lambda client: messages(client, stream=True), [{}], STREAM_FAILURES, streams=True),
    Api(openai, batch, CREATED, creates=True),
    Api(openai, lambda client: client.files.create(file=b"text", purpose="batch"), CREATED, creates=True),
    Api(openai, lambda client: client.fine_tuning.jobs.create(model="m", training_file="f"), CREATED, creates=True),
    Api(anthropic, lambda client: client.messages.batches.create(requests=[]), CREATED, creates=True),
]


@dataclass
class Result:
    answer: str | None
    error: Exception | None
    sent: list


async def run(api, steps, script, is_async, decider=None, wraps=False):
    provider, sent = script(*(step.reply for step in steps)), []

    def before_send(request):
        """Only a hang has a short timeout, so a busy machine cannot change what happens."""
        if sent and sent[-1].kind == "hang":
            wait_until(lambda: len(provider.requests) == len(sent))
        sent.append(steps[min(len(sent), len(steps) - 1)])
        request.extensions["timeout"] = {"read": 0.02 if sent[-1].kind == "hang" else 60}

    async def before_async_send(request):
        before_send(request)

    prefix = "Async" if is_async else ""
    base = getattr(api.sdk, f"Default{prefix}HttpxClient")
    settings = {"verify": NO_ROOTS, "event_hooks": {"request": [before_async_send if is_async else before_send]}}
    options = {"http_client": base(**settings)}
    if decider and not wraps:
        make = decider.async_http_client if is_async else decider.http_client
        options = {"http_client": make(base, **settings), "max_retries": 0}
    sdk_class = getattr(api.sdk, prefix + ("OpenAI" if api.sdk is openai else "Anthropic"))
    client = sdk_class(api_key="key", base_url=provider.url, **options)
    try:
        answer = await settle(api.send(decider.wrap(client) if wraps else client))
        parts = await collect(answer) if api.streams else [answer]
        return Result("".join(part.to_json(warnings=False) for part in parts), None, sent)
    except Exception as error:
        return Result(None, error, sent)
    finally:
        await settle(client.close())


def differences(api, bare, ours):
    """The listed differences that explain the two results. It fails on any other."""
    assert all(step.kind != "success" for step in ours.sent[:-1]), "a success was sent again"
    assert ours.answer or decision_of(ours.error), repr(ours.error)
    if api.creates:
        assert all(step.kind == "refusal" for step in ours.sent[:-1]), "a call that may have run was sent again"
        if len(ours.sent) > len(bare.sent):
            yield "refused, so not created"
    if bare.answer is None or bare.answer == ours.answer:
        return
    last = ours.sent[-1]
    if bare.sent[-1].kind == "false answer" and len(ours.sent) >= len(bare.sent):
        yield bare.sent[-1].difference
    elif api.creates and last.kind in ("fault", "hang"):
        assert decision_of(ours.error).reason == "unsafe_replay"
        yield "may have been created"
    else:
        assert last.difference, f"an answer was lost: {decision_of(ours.error)}"
        yield last.difference


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_we_do_no_worse_than_the_bare_sdks(script, monkeypatch):
    monkeypatch.setattr("time.sleep", lambda _: None)
    monkeypatch.setattr("anyio.sleep", lambda _: asyncio.sleep(0))
    seen = Counter()
    with serving() as address, Decider(address, timeout_ms=20_000, skip_waits=True) as decider:
        for seed in range(SERIES):
            rng = random.Random(seed)
            api, is_async, wraps = rng.choice(APIS), rng.random() < 0.5, rng.random() < 0.5
            steps = rng.choices([*FAILURES, *api.more_failures], k=rng.choice([0, 1, 2, 2, 2, 3]))
            if api.creates and rng.random() < 0.2:
                steps = [FAILURES[0]] * 3
            steps.append(Step("success", rng.choice(api.successes)))
            bare = asyncio.run(run(api, steps, script, is_async))
            ours = asyncio.run(run(api, steps, script, is_async, decider, wraps))
            try:
                seen.update(list(differences(api, bare, ours)) or ["the same" if bare.answer else "no worse"])
            except AssertionError as error:
                pytest.fail(f"seed {seed}: {error}\n{steps}")
    assert seen["the same"] > SERIES / 3
    assert seen.keys() - {"the same", "no worse"} == DIFFERENCES.keys()
