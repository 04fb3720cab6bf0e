"""OpenTelemetry, with its real SDK."""

import asyncio
from concurrent.futures import ThreadPoolExecutor

import grpc
import pytest
from opentelemetry.sdk.trace import TracerProvider
from support import CHAT, NO_ROOTS

from retry_decider import Decider, Route

tracer = TracerProvider().get_tracer(__name__)


@pytest.mark.parametrize("is_async", [False, True])
def test_each_wait_and_the_fail_are_events_on_the_callers_span(decider, script, is_async):
    url = script({"error": "rate_limit"}, {"error": "auth"}).url + CHAT
    routed = decider.with_options(routes=[Route("main")])

    async def post():
        async with routed.async_http_client(verify=NO_ROOTS) as http:
            await http.post(url)

    with tracer.start_as_current_span("turn") as span, routed.http_client(verify=NO_ROOTS) as http:
        asyncio.run(post()) if is_async else http.post(url)
    names = ("reason", "failure_class", "delay_ms", "route")
    assert [(event.name, *(event.attributes[f"decider.{name}"] for name in names)) for event in span.events] == [
        ("decider.retry", "server_hint", "rate_limit", 20, "main"),
        ("decider.fail", "not_retryable", "auth", 0, "main"),
    ]


def test_the_question_stays_in_the_callers_trace():
    seen = []

    def decide(_request, context):
        seen.append(dict(context.invocation_metadata()))
        return b""

    methods = {"Decide": grpc.unary_unary_rpc_method_handler(decide)}
    handler = grpc.method_handlers_generic_handler("decider.v1.DeciderService", methods)
    with ThreadPoolExecutor(1) as pool:
        server = grpc.server(pool, [handler])
        port = server.add_insecure_port("127.0.0.1:0")
        server.start()
        with Decider(f"127.0.0.1:{port}", timeout_ms=20_000) as decider, tracer.start_as_current_span("turn") as span:
            decider.decide(attempt=1)
        server.stop(None).wait()
    assert f"-{span.context.trace_id:032x}-{span.context.span_id:016x}-" in seen[0]["traceparent"]
