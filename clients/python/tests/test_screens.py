"""Seeded property tests of the body screens: no verdict depends on how the bytes are split."""

import json
import random

import pytest

from retry_decider._shapes import JsonScreen
from retry_decider._sse import EventScreen

LOOKALIKE = 'é\n\ndata: [DONE]\n\n{"type":"message_stop","finish_reason":"stop"}'
ERROR = {"error": {"type": "overloaded_error"}}
# The opening, output and final event of each dialect. A Responses stream repeats its output at the end.
DIALECTS = [
    (
        {"choices": [{"delta": {"role": "assistant", "content": ""}}]},
        {"choices": [{"delta": {"content": LOOKALIKE}}]},
        {"choices": [{"delta": {}, "finish_reason": "stop"}]},
    ),
    (
        {"type": "response.created"},
        {"type": "response.output_text.delta", "delta": LOOKALIKE},
        {"type": "response.completed", "response": {"output": "x" * 100_000}},
    ),
    (
        {"type": "message_start"},
        {"type": "content_block_delta", "delta": LOOKALIKE},
        {"type": "message_stop"},
    ),
]


def encode(rng, *events):
    newline = rng.choice(["\n", "\r\n", "\r"])
    text = "".join(f"data:{rng.choice(['', ' '])}{json.dumps(event)}{newline * 2}" for event in events)
    return (rng.choice(["", "\ufeff"]) + text).encode()


def judge(rng, screen, data):
    """Feed a screen as a ReadAhead does. Gives the failure's body, and whether the stream was cut."""
    cuts = sorted(rng.choices(range(len(data) + 1), k=rng.choice([0, 3, 200])))
    chunks = (data[start:end] for start, end in zip([0, *cuts], [*cuts, len(data)], strict=True))
    failure = screen.failure(ended=not any(screen.feed(chunk) for chunk in chunks))
    for chunk in chunks:
        screen.watch(chunk)
    return failure, screen.is_cut()


@pytest.mark.parametrize(("opening", "output", "final"), DIALECTS)
def test_streams(opening, output, final):
    rng = random.Random(1)
    for _ in range(40):
        outputs = [output] * rng.choice([1, 5, 1500])
        whole = encode(rng, opening, *outputs, final)
        assert judge(rng, EventScreen("/"), whole) == (None, False)
        assert judge(rng, EventScreen("/"), whole.rstrip()) == (None, False)
        for end in (rng.randrange(100, len(whole) - 5), -5):
            assert judge(rng, EventScreen("/"), whole[:end]) == (None, True)
        assert judge(rng, EventScreen("/"), encode(rng, opening, *outputs, ERROR)) == (None, False)
        for early in (encode(rng, opening, ERROR), encode(rng, ERROR).rstrip()):
            assert json.loads(judge(rng, EventScreen("/"), early)[0]) == ERROR


def test_a_tool_call_is_output():
    start = {"type": "content_block_start", "content_block": {"type": "server_tool_use"}}
    assert EventScreen("/").feed(encode(random.Random(1), {"type": "message_start"}, start))


def test_json_bodies():
    rng = random.Random(2)
    for _ in range(50):
        for body in (json.dumps(ERROR).encode(), b'\xef\xbb\xbf [ {"error": "\xff"}, {}]'):
            assert judge(rng, JsonScreen(open_ended=rng.random() < 0.5), body)[0] == body
        assert (
            judge(
                rng,
                JsonScreen(open_ended=rng.random() < 0.5),
                json.dumps({"data": [ERROR], "error": None}).encode(),
            )[0]
            is None
        )


def test_no_input_raises():
    rng = random.Random(3)
    names = ["type", "choices", "delta", "error", "item", "base_resp", "Response", "object", "status"]

    def value(depth):
        if depth and rng.random() < 0.7:
            fields = {name: value(depth - 1) for name in rng.sample(names, 2)}
            return rng.choice([fields, [fields], list(fields.values())])
        return rng.choice([None, 0, 1.5, "", "response.output_item.added", "message_start", [], {}])

    bodies = [json.dumps(value(3)).encode() for _ in range(1000)]
    for body in [*bodies, b'{"a":' * 9000 + b"}", b'{"a":' + b"9" * 9000 + b"}", rng.randbytes(5000)]:
        assert judge(rng, JsonScreen(open_ended=rng.random() < 0.5), body)[0] in (None, body)
        failure, _ = judge(rng, EventScreen("/responses"), b"data: " + body + b"\n\n")
        assert failure in (None, body)
