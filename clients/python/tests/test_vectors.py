"""The vectors that hold the clients of all languages to one behaviour. Their README gives the formats."""

import base64
import json
import math
import random
import re
from datetime import datetime
from pathlib import Path

import pytest

from retry_decider import Failure
from retry_decider._connection.messages import decide_request, read_closure
from retry_decider._line import Line, LineCall, choose
from retry_decider._request_info import describe_request
from retry_decider._response_check import ResponseCheck
from retry_decider._stand_in import StandInState, stand_in

VECTORS = Path(__file__).parents[2] / "conformance/vectors"


def read(name):
    vectors = [json.loads(line) for line in (VECTORS / name).read_bytes().splitlines()]
    assert vectors
    return vectors


def snake_case(fields):
    return {re.sub("([A-Z])", r"_\1", name).lower(): value for name, value in fields.items()}


def part_bytes(part):
    if isinstance(part, str):
        return part.encode()
    return base64.b64decode(part["base64"]) if "base64" in part else part["repeat"].encode() * part["times"]


def splits(body):
    yield [body]
    yield [body[start : start + 1000] for start in range(0, len(body), 1000)]
    if len(body) <= 4096:
        yield [bytes([byte]) for byte in body]
        yield from ([body[:cut], body[cut:]] for cut in range(len(body) + 1))


@pytest.mark.parametrize("vector", read("responses.jsonl"), ids=lambda vector: vector["name"])
def test_a_response_gets_its_verdict_wherever_it_is_split(vector):
    request = describe_request("POST", vector["path"], {}, b"")
    expected = {name: vector[name] for name in ("beforeEnd", "verdict", "failureBody", "failureEnd") if name in vector}
    for pieces in splits(b"".join(map(part_bytes, vector["body"] or ()))):
        check = ResponseCheck(request, vector["status"], vector["contentType"])
        for piece in pieces:
            check.feed(piece)
        found = {"beforeEnd": check.verdict.value, "verdict": check.end().value}
        found |= {"failureBody": check.body.decode(errors="replace"), "failureEnd": check.failure_end}
        assert {name: found[name] for name in expected} == expected, [len(piece) for piece in pieces[:2]]


@pytest.mark.parametrize("vector", read("requests.jsonl"), ids=lambda vector: vector["path"])
def test_a_request_is_described(vector):
    headers = {name.lower(): value for name, value in vector["headers"].items()}
    info = describe_request(vector["method"], vector["path"], headers, vector["body"].encode())
    expected = snake_case(vector["expect"])
    assert {name: getattr(info, name) for name in expected} == expected


@pytest.mark.parametrize("vector", read("stand-in.jsonl"), ids=lambda vector: vector["name"])
def test_the_stand_in_decides(vector):
    state = snake_case(vector["state"])
    state["now"] = datetime.fromisoformat(state["now"].replace("Z", "+00:00")).timestamp()
    question = decide_request(Failure(**snake_case(vector["question"])))
    decision = stand_in(question, StandInState(**state), "down")
    expected = snake_case(vector["expect"])
    found = vars(decision) | {"action": f"ACTION_{decision.action.upper()}"}
    found["reason"] = f"REASON_{decision.reason.upper()}"
    assert {name: found[name] for name in expected} == expected


def test_the_line_takes_each_step_as_the_reference_does():
    for number, step in enumerate(read("line.jsonl"), 1):
        if step["op"] == "reset":
            lines, calls = [Line(), Line()], {}
        found = take_step(step, lines, calls)
        assert found == {name: step.get(name) or None for name in found}, f"line {number}"


def take_step(step, lines, calls):
    """The step's results, with None for a zero value, which the vectors leave out."""
    op, now, line, call = step["op"], step["at"], lines[step["line"]], calls.get(step.get("call"))
    closure = read_closure(step["closure"]) if "closure" in step else None
    results = {}
    match op:
        case "call":
            calls[step["call"]] = LineCall(now, step.get("deadline", math.inf), step.get("context", {}))
            calls[step["call"]].owner = step["call"]
        case "choose":
            results["line"], results["canDivert"] = choose(lines, now)
        case "join":
            call.can_divert = step.get("canDivert", False)
            line.join(call, now)
        case "failed":
            state = line.failed(call, now).items()
            assert {name: value for name, value in state if value and value != "ADMISSION_UNSPECIFIED"} == snake_case(
                step["state"]
            )
        case "release":
            released = line.release(now)
            results["admitted"] = [call.owner for call in released.admitted]
            results["diverted"] = [call.owner for call in released.diverted]
            results["next"], results["closedMs"] = released.next, line.closed_ms(now)
        case _:
            operations = {
                "reset": lambda: None,
                "skip": lambda: line.skip(call, now),
                "leave": lambda: line.leave(call),
                "succeeded": lambda: line.succeeded(call, now),
                "decided": lambda: line.decided(call, closure, now),
                "close": lambda: line.close(closure, now),
            }
            operations[op]()
    return {name: value or None for name, value in results.items()}


def test_no_damaged_response_raises_or_depends_on_its_splits():
    rng = random.Random(1)
    vectors = read("responses.jsonl")
    bodies = [b"".join(map(part_bytes, vector["body"] or ())) for vector in vectors]
    samples = [(vector, body) for vector, body in zip(vectors, bodies, strict=True) if 0 < len(body) < 4096]
    insertions = [b"\r", b"\n", b"{", b"}", b'"', b"\\", b"[", b"null", b"\xff", b"9" * 5000, b'{"a":' * 2000]
    for _ in range(3000):
        vector, body = rng.choice(samples)
        start = rng.randrange(len(body))
        inserted = rng.choice([*insertions, rng.choice(samples)[1]])
        body = body[:start] + inserted + body[start + rng.choice([0, 1, 10]) :]
        cut, results = rng.randrange(len(body)), []
        for pieces in ([body], [body[:cut], body[cut:]]):
            check = ResponseCheck(describe_request("POST", vector["path"], {}, b""), 200, vector["contentType"])
            for piece in pieces:
                check.feed(piece)
            results.append((check.end(), check.body, check.failure_end))
        assert results[0] == results[1], (body, cut)
