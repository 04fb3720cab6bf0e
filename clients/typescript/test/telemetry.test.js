import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http2";
import { after, test } from "node:test";
import { InMemorySpanExporter, NodeTracerProvider, SimpleSpanProcessor } from "@opentelemetry/sdk-trace-node";
import { newClient, newPrivateClient } from "./harness.js";

const exporter = new InMemorySpanExporter();
const tracing = new NodeTracerProvider({ spanProcessors: [new SimpleSpanProcessor(exporter)] });
tracing.register();
after(() => tracing.shutdown());

/** Runs `fn` in a span, and gives that span. */
async function traced(fn) {
  await tracing.getTracer("test").startActiveSpan("call", (span) => fn().finally(() => span.end()));
  return exporter.getFinishedSpans().at(-1);
}

test("each wait and the final fail are events on the caller's span", async () => {
  const { decider } = newPrivateClient("builtin", { routes: [{ name: "main" }], skipWaits: true });
  const failures = [
    { status: 429, headers: { "retry-after": "2" } },
    { status: 429, body: '{"error":{"code":"insufficient_quota"}}' },
  ];
  const { events } = await traced(() => assert.rejects(decider.retry(() => Promise.reject(failures.shift()))));
  const fields = ["reason", "failure_class", "route"];
  assert.deepEqual(
    events.map(({ name, attributes }) => [name, ...fields.map((field) => attributes[`decider.${field}`])]),
    [
      ["decider.retry", "server_hint", "rate_limit", "main"],
      ["decider.fail", "not_retryable", "quota", "main"],
    ],
  );
  assert.ok(events[0].attributes["decider.delay_ms"] >= 2000);
});

test("the question stays in the caller's trace", async (t) => {
  const parents = new Set();
  const server = createServer((request, response) => {
    parents.add(request.headers.traceparent);
    response.writeHead(404).end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { decider } = newClient(`127.0.0.1:${server.address().port}`);
  t.after(() => decider.close().then(() => server.close()));
  const span = await traced(() => decider.decide({ attempt: 1, status: 503 }));
  const { traceId, spanId } = span.spanContext();
  assert.deepEqual([...parents], [`00-${traceId}-${spanId}-01`]);
});
