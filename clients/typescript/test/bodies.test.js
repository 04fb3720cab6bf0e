// Responses are fed through the fetch drop-in from memory, cut into chunks at seeded random places.
import assert from "node:assert/strict";
import { Readable } from "node:stream";
import { after, test } from "node:test";
import { setImmediate } from "node:timers/promises";
import { decisionOf } from "retry-decider";
import { cleanFacts } from "../dist/facts.js";
import { inspect } from "../dist/http/inspect.js";
import { newClient, startDecider } from "./harness.js";

const server = await startDecider();
after(() => server.stop());
const { decider } = newClient(server.address);

let seed = 1;
const below = (n) => (seed = (seed * 48271) % 2147483647) % n;

function respond(bytes, type) {
  let at = 0;
  const pull = (controller) =>
    at < bytes.length ? controller.enqueue(bytes.subarray(at, (at += 1 + below(90)))) : controller.close();
  return new Response(new ReadableStream({ pull }), { headers: { "content-type": type } });
}

/** Sends once, and says what came of it: "failure" before output, "cut" after it, or "ok". */
async function verdict(body, type = "text/event-stream") {
  const bytes = Buffer.from(body);
  let result = "ok";
  const send = decider.fetchWith({
    fetch: async () => respond(bytes, type),
    onError: () => void (result = "failure"),
  });
  // A body that cannot be replayed keeps it to one attempt.
  const response = await send("http://provider.test/v1/responses", { method: "POST", body: [].values() });
  const chunks = [];
  try {
    for await (const chunk of response.body) chunks.push(chunk);
  } catch {
    if (result === "ok") result = "cut";
  }
  assert.deepEqual(Buffer.concat(chunks), bytes);
  return result;
}

const data = (json) => `data: ${JSON.stringify(json)}`;
const named = (type, fields) => `event: ${type}\n${data({ type, ...fields })}`;
const lookalike = 'é😀 "finish_reason":"stop" {"type":"message_stop"} "error"\n\ndata: [DONE]\n\n';
const dialects = {
  chat: [
    data({ choices: [{ delta: { role: "assistant", content: "" } }] }),
    data({ choices: [{ delta: { content: lookalike }, finish_reason: null }] }),
    data({ choices: [{ delta: {}, finish_reason: "stop" }] }),
  ],
  responses: [
    named("response.created", { response: { error: null } }),
    named("response.output_text.delta", { delta: lookalike }),
    named("response.completed", { response: { error: null } }),
  ],
  messages: [
    named("message_start", { message: { content: [] } }),
    named("content_block_delta", { delta: { text: lookalike } }),
    named("message_stop"),
  ],
};

for (const [name, [opening, output, final]] of Object.entries(dialects)) {
  test(`${name}: a stream cut at any byte is never complete`, async () => {
    for (const [start, eol] of [
      ["", "\n"],
      ["\uFEFF", "\r\n"],
    ]) {
      const bytesOf = (...events) => Buffer.from(start + events.join("\n\n").replaceAll("\n", eol));
      const whole = bytesOf(opening, output, output, final, "");
      const [outputAt, finalAt] = [
        bytesOf(opening, output).length,
        bytesOf(opening, output, output, final).length,
      ];
      for (let size = 0; size <= whole.length; size++) {
        const expected = size < outputAt ? "failure" : size < finalAt ? "cut" : "ok";
        assert.equal(await verdict(whole.subarray(0, size)), expected, `cut at ${size}`);
      }
    }
  });

  test(`${name}: an error event is a failure only before output`, async () => {
    const error = "event: error\ndata: overloaded\n\n";
    assert.equal(await verdict(`${opening}\n\n${error}`), "failure");
    assert.equal(await verdict(`${opening}\n\n${output}\n\n${error}`), "ok");
  });
}

test("what is not events at all passes as a stream, unless it is a JSON error", async () => {
  for (const body of ["Once upon a time", '{"token":"a"}\n{"token":"b"}\n']) {
    assert.equal(await verdict(body), "ok");
  }
  assert.equal(await verdict(JSON.stringify({ error: { code: 503 } }, null, 2)), "failure");
});

test("mangled streams and JSON reach the application byte for byte", async () => {
  const samples = Object.values(dialects).map((events) => `${events.join("\n\n")}\n\n`);
  for (let i = 0; i < 500; i++) {
    const json = i % 4 === 0;
    const bytes = Buffer.from(
      json ? '{"choices":[],"error":{"code":1},"base_resp":null}' : samples[below(3)],
    );
    for (let n = below(6); n > 0; n--) bytes[below(bytes.length)] = below(256);
    await verdict(bytes, json ? "application/json" : undefined);
  }
});

test("only JSON with the shape of an error is a failure", async () => {
  const errors = [
    { error: "busy" },
    [{ error: { code: 503 } }],
    { type: "error" },
    { object: "error" },
    { status: "failed", error: null },
    { error_code: 18 },
    { base_resp: { status_code: 1002 } },
    { Response: { Error: { Code: "LimitExceeded" } } },
    { id: "1", choices: [] },
    { choices: null },
  ];
  const successes = [
    { error: null },
    { error: {} },
    { error_code: "0" },
    { base_resp: { status_code: 0 } },
    { choices: [], output: "Hello" },
    { data: [{ error: "one of many" }] },
    { choices: [{ message: { content: '{"error":"quoted"}' } }] },
    "error",
  ];
  for (const body of [...errors, ...successes]) {
    const expected = errors.includes(body) ? "failure" : "ok";
    for (const indent of [0, 2]) {
      assert.equal(
        await verdict(JSON.stringify(body, null, indent), "application/json"),
        expected,
        JSON.stringify(body),
      );
    }
  }
});

/** Says whether JSON that comes in these parts, `ms` apart on a fake clock, was handed on before its end. */
async function trickle(t, ms, parts) {
  t.mock.timers.enable({ apis: ["setTimeout"] });
  const { readable, writable } = new TransformStream();
  const writer = writable.getWriter();
  const response = new Response(readable, { headers: { "content-type": "application/json" } });
  let ended = false;
  const seen = inspect(response, { method: "POST" }).then(({ failure }) =>
    failure ? "failure" : ended ? "whole" : "streamed",
  );
  for (const part of parts) {
    void writer.write(Buffer.from(part));
    await setImmediate();
    if (part === parts.at(-1)) break;
    t.mock.timers.tick(ms);
    await setImmediate();
  }
  ended = true;
  void writer.close();
  return seen;
}

for (const [name, ms, parts, expected] of [
  ["an error after minutes of white space", 60_000, ["\n", "\n", '{"error":1}'], "failure"],
  ["an error in slow halves", 3000, ['{"error":', "1}"], "failure"],
  ["lines of JSON", 300, ['{"text":"a"}\n', '{"text":"b"}\n'], "streamed"],
  ["text that is no JSON", 1, ["Once", " upon"], "streamed"],
  ["an object that stalls", 11_000, ['{"text":', '"a', '"}'], "streamed"],
]) {
  test(`${name}: ${expected}`, async (t) => {
    assert.equal(await trickle(t, ms, parts), expected);
  });
}

test("an error whose body is a Node stream, as node-fetch's is, is read and handed on", async () => {
  const text = '{"error":{"code":"insufficient_quota"}}';
  const fetch = async () => ({
    status: 429,
    headers: new Headers(),
    body: Readable.from([Buffer.from(text)]),
  });
  const response = await decider.fetchWith({ fetch })("http://provider.test/v1");
  assert.deepEqual([decisionOf(response).failureClass, await response.text()], ["quota", text]);
});

test("an SDK's message, which repeats the body, is not sent as the error", () => {
  const error = Object.assign(new Error("400 my prompt"), { status: 400, error: { input: "my prompt" } });
  assert.equal(cleanFacts({ attempt: 1, error }).error, "Error");
});

test("a response that was looked into behaves as a native one", async () => {
  const steps = [
    (response) => response.text(),
    (response) => response.json(),
    (response) => response.arrayBuffer(),
    async (response) => (await response.blob()).type,
    (response) => response.clone().text(),
    (response) => response.body.cancel(),
    (response) => response.body.locked,
    (response) => response.bodyUsed,
    (response) => new Response(response.body, response).status,
    (response) => [response instanceof Response, response.ok, [...response.headers]],
  ];
  const outcome = (step, response) => (async () => step(response))().catch((error) => error.name);
  const native = async () => respond(Buffer.from('{"text":"é"}'), "application/json");
  for (let i = 0; i < 300; i++) {
    const theirs = await native();
    const ours = await decider.fetchWith({ fetch: native })("http://provider.test/v1", { method: "POST" });
    for (const step of [0, 1, 2].map(() => steps[below(steps.length)])) {
      assert.deepEqual(await outcome(step, ours), await outcome(step, theirs), String(step));
    }
  }
});

test("facts leave without credentials, and within their limits", () => {
  const cause = Object.assign(new Error("GET https://user:p@ss@host.test/v1?key=k1 and /v2?api-key=k2"), {
    code: "E1",
  });
  const flood = Array.from({ length: 200 }, (_, i) => [`x-ratelimit-${i}`, "1"]);
  const headers = { ...Object.fromEntries(flood), "Set-Cookie": "k3", "Retry-After": "2" };
  const facts = cleanFacts({
    attempt: 1,
    error: new TypeError("fetch failed", { cause }),
    headers,
    body: "€".repeat(30_000),
  });
  assert.equal(facts.error, "TypeError: fetch failed; caused by Error: E1: GET https://host.test/v1 and /v2");
  assert.deepEqual([Object.keys(facts.headers).length, facts.headers["retry-after"]], [128, "2"]);
  assert.equal(Buffer.byteLength(facts.body), 65_535);
  const isRedacted = (error) => !cleanFacts({ attempt: 1, error }).error.includes("k4");
  assert.throws(() => new Headers({ "x-api-key": "k4\nk4" }), isRedacted);
});
