// Responses are fed through the fetch drop-in from memory, cut into chunks at seeded random places.
import assert from "node:assert/strict";
import { Readable } from "node:stream";
import { after, test } from "node:test";
import { decisionOf } from "retry-decider";
import { toDecideRequest } from "../dist/decide-request.js";
import { checkResponse } from "../dist/http/response.js";
import { newClient, seededRandom, startDecider } from "./harness.js";

const server = await startDecider();
after(() => server.stop());
const { decider } = newClient(server.address);

const URL_OF_CALL = "http://provider.test/v1/chat/completions";
const below = seededRandom(1);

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
  const send = decider.fetchWith({ fetch: async () => respond(bytes, type), onError: () => void (result = "failure") });
  // A body that cannot be replayed keeps it to one attempt.
  const response = await send(URL_OF_CALL, { method: "POST", body: [].values() });
  const chunks = [];
  try {
    for await (const chunk of response.body) chunks.push(chunk);
  } catch {
    if (result === "ok") result = "cut";
  }
  if (result !== "failure") assert.deepEqual(Buffer.concat(chunks), bytes);
  return result;
}

const data = (json) => `data: ${JSON.stringify(json)}\n\n`;
const opening = data({ choices: [{ delta: { role: "assistant", content: "" } }] });
const output = data({ choices: [{ delta: { content: 'é😀 "finish_reason":"stop"\n\ndata: [DONE]\n\n' } }] });
const final = data({ choices: [{ delta: {}, finish_reason: "stop" }] });

test("a stream cut at any byte is never complete", async () => {
  const whole = Buffer.from(opening + output + final);
  const outputAt = Buffer.byteLength(opening + output);
  const finalAt = whole.length - 2;
  for (let size = 0; size <= whole.length; size++) {
    const expected = size < outputAt ? "failure" : size < finalAt ? "cut" : "ok";
    assert.equal(await verdict(whole.subarray(0, size)), expected, `cut at ${size}`);
  }
});

test("mangled streams and JSON reach the application byte for byte", async () => {
  const samples = [
    [opening + output + final, "text/event-stream"],
    ['{"choices":[{"text":"a"}],"error":{"code":1},"base_resp":null}', "application/json"],
    ['{"model":"m","response":"a","done":false}\n{"model":"m","done":true}\n', "application/x-ndjson"],
    ["\0\0\0\x10\0\0\0\0\x05\xc2\x48\xeb\x7d\x98\xc8\xff", "application/vnd.amazon.eventstream"],
  ];
  for (let i = 0; i < 500; i++) {
    const [text, type] = samples[i % samples.length];
    const bytes = Buffer.from(text, type.includes("amazon") ? "latin1" : "utf8");
    for (let n = below(6); n > 0; n--) bytes[below(bytes.length)] = below(256);
    await verdict(bytes, type);
  }
});

test("the start of a stream is handed on when its time is up, but a whole answer is waited for", async () => {
  for (const [type, start, rest, failed] of [
    ["text/event-stream", opening, output + final, false],
    ["application/json", "\n\n", '{"error":{"code":503}}', true],
  ]) {
    const { readable, writable } = new TransformStream();
    const writer = writable.getWriter();
    void writer.write(Buffer.from(start));
    const finish = () => void Promise.all([writer.write(Buffer.from(rest)), writer.close()]);
    if (failed) setTimeout(finish, 100);
    const response = new Response(readable, { headers: { "content-type": type } });
    const checked = await checkResponse(response, { inference: true }, { holdUntil: performance.now() + 20 });
    assert.equal(Boolean(checked.failure), failed);
    if (!failed) finish();
    assert.equal(await new Response(checked.body.stream()).text(), start + rest);
  }
});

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
  assert.equal(toDecideRequest({ attempt: 1, error }).error, "Error");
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
    const ours = await decider.fetchWith({ fetch: native })(URL_OF_CALL, { method: "POST" });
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
  const facts = toDecideRequest({
    attempt: 1,
    error: new TypeError("fetch failed", { cause }),
    headers,
    body: "€".repeat(30_000),
  });
  assert.equal(facts.error, "TypeError: fetch failed; caused by Error: E1: GET https://host.test/v1 and /v2");
  assert.deepEqual([Object.keys(facts.headers).length, facts.headers["retry-after"]], [128, "2"]);
  assert.equal(Buffer.byteLength(facts.body), 65_535);
  const isRedacted = (error) => !toDecideRequest({ attempt: 1, error }).error.includes("k4");
  assert.throws(() => new Headers({ "x-api-key": "k4\nk4" }), isRedacted);
});
