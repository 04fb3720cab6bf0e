import assert from "node:assert/strict";
import { after, describe, test } from "node:test";
import { setTimeout as delay } from "node:timers/promises";
import { AnthropicBedrock } from "@anthropic-ai/bedrock-sdk";
import Anthropic from "@anthropic-ai/sdk";
import { AnthropicVertex } from "@anthropic-ai/vertex-sdk";
import OpenAI, { AzureOpenAI } from "openai";
import { decisionOf, routeOf } from "retry-decider";
import { errorOf, newClient, newPrivateClient, startDecider, startProvider } from "./harness.js";

const [server, provider] = await Promise.all([startDecider(), startProvider()]);
after(() => [server, provider].forEach(({ stop }) => stop()));

const request = { model: "mock", messages: [{ role: "user", content: "Hi" }], max_tokens: 8 };
const LIMITED = { error: "rate_limit" };
/** Long enough that a busy machine does not end a healthy attempt. */
const TIMEOUT_MS = 3000;

const ask = (client, options) => (client.chat?.completions ?? client.messages).create(request, options);

function counter() {
  let count = 0;
  return async () => `token-${++count}`;
}

async function setUp(Sdk, settings, ...replies) {
  const script = await provider.script(...replies);
  const client = newClient(server.address);
  const bare = new Sdk({ baseURL: `${script.url}/v1`, apiKey: "key", ...settings });
  return { ...script, ...client, bare, sdk: client.decider.wrap(bare) };
}

for (const Sdk of [OpenAI, Anthropic]) {
  describe(`wrap of ${Sdk.name}`, { concurrency: true }, () => {
    test("gives a client of the same type, and leaves the original as it was", async () => {
      const { sdk, bare, requests } = await setUp(Sdk, { maxRetries: 0 }, LIMITED);
      assert.ok(sdk instanceof Sdk);
      assert.equal(decisionOf(await errorOf(ask(bare))), undefined);
      assert.equal(await requests(), 1);
    });

    test("stacks no retries, however it is copied, wrapped or fitted", async () => {
      for (const variant of [
        ({ sdk }) => ask(sdk, { maxRetries: 5 }),
        ({ sdk }) => ask(sdk.withOptions({ maxRetries: 5 })),
        ({ sdk, decider }) => ask(decider.wrap(sdk)),
        ({ sdk, decider }) => decider.retry(() => ask(sdk)),
        ({ bare, decider }) => ask(decider.wrap(bare.withOptions({ fetch: decider.fetch }))),
        ({ bare, decider }) => ask(decider.wrap(bare.withOptions({ middleware: [decider.middleware] }))),
      ]) {
        for (const reply of [{ error: "overloaded" }, { fault: "reset" }]) {
          const setting = await setUp(Sdk, {}, reply);
          const error = await errorOf(variant(setting));
          assert.ok(error instanceof Sdk.APIError, error);
          assert.deepEqual(
            [decisionOf(error).reason, await setting.requests()],
            ["retries_exhausted", 4],
            `${variant}`,
          );
        }
      }
    });

    test("the timeout ends a hung attempt, and not the call", async () => {
      const { sdk, waits } = await setUp(Sdk, { timeout: TIMEOUT_MS }, { fault: "pause" }, {});
      await ask(sdk);
      assert.match(waits[0], /\(timeout, backoff\)/);
    });

    test("a wait may be longer than the timeout", async () => {
      const reply = { status: 429, headers: { "retry-after-ms": `${TIMEOUT_MS + 200}` } };
      const { sdk, requests } = await setUp(Sdk, { timeout: TIMEOUT_MS }, reply, {});
      await ask(sdk);
      assert.equal(await requests(), 2);
    });

    test("a stream whose first token comes after the timeout is not lost", async () => {
      const reply = { stream: ["open", "pause", "text", "close"] };
      const { sdk, resume, requests } = await setUp(Sdk, { timeout: TIMEOUT_MS }, reply);
      const stream = await (sdk.chat?.completions ?? sdk.messages).create({ ...request, stream: true });
      await delay(TIMEOUT_MS / 2);
      await resume();
      let text = "";
      for await (const event of stream) text += event.choices?.[0].delta.content ?? event.delta?.text ?? "";
      assert.deepEqual([text, await requests()], ["Hello", 1]);
    });

    test("lasting timeouts end in the SDK's error, with the decision", async () => {
      const { sdk } = await setUp(Sdk, { timeout: 50 }, { fault: "pause" });
      const error = await errorOf(ask(sdk));
      assert.ok(error instanceof Sdk.APIConnectionTimeoutError, error);
      assert.equal(decisionOf(error).failureClass, "timeout");
    });

    test("an error inside a 200 ends in the SDK's error, with the decision", async () => {
      const { sdk } = await setUp(Sdk, {}, { error: "no_credit", status: 200 });
      const error = await errorOf(ask(sdk));
      assert.ok(error instanceof Sdk.InternalServerError, error);
      assert.match(error.message, /quota|credit balance/);
      assert.equal(decisionOf(error).failureClass, "quota");
    });

    test("each attempt gets a fresh token", async () => {
      const { sdk, sent } = await setUp(Sdk, { apiKey: counter() }, LIMITED, LIMITED, {});
      await ask(sdk);
      const tokens = (await sent()).map(({ headers }) => headers.authorization);
      assert.deepEqual(tokens, ["Bearer token-1", "Bearer token-2", "Bearer token-3"]);
    });

    test("a token provider's error is not retried", async () => {
      const { sdk, waits } = await setUp(Sdk, { apiKey: () => Promise.reject(new Error("vault is sealed")) }, {});
      await assert.rejects(ask(sdk), /vault is sealed/);
      assert.deepEqual(waits, []);
    });

    test("a cancel, in an attempt or in a wait, gives the SDK's error for one", async () => {
      for (const [reply, hook] of [
        [{ fault: "pause" }, "beforeRequest"],
        [{ status: 429, headers: { "retry-after": "50" } }, "onRetryScheduled"],
      ]) {
        const { sdk, decider } = await setUp(Sdk, {}, reply);
        const abort = new AbortController();
        const hooks = { [hook]: () => void setTimeout(() => abort.abort(), 20) };
        const call = decider.withOptions(hooks, () => ask(sdk, { signal: abort.signal }));
        await assert.rejects(call, Sdk.APIUserAbortError);
      }
    });

    test("a new call waits in the line, and is built again after its wait", async () => {
      const limit = { status: 429, headers: { "retry-after": "2" } };
      const { url, sent } = await provider.script(limit, {});
      const { promise: closed, resolve } = withResolvers();
      const { decider } = newPrivateClient("builtin", { onRetryScheduled: resolve });
      let builds = 0;
      const apiKey = async () => (builds++, "key");
      const sdk = decider.wrap(new Sdk({ baseURL: `${url}/v1`, apiKey }));
      const first = ask(sdk);
      await closed;
      let held = false;
      await Promise.all([first, decider.withOptions({ onHeld: () => (held = true) }, () => ask(sdk))]);
      const [refused, ...rest] = await sent();
      assert.ok(rest.length === 2 && rest.every(({ atMs }) => atMs - refused.atMs >= 1995));
      assert.equal(builds, held ? 4 : 3);
    });

    test("moves to a spare key, and says which route answered", async () => {
      const { url, sent } = await provider.script({ error: "no_credit" }, {});
      const routes = [{ name: "main" }, { name: "spare", key: "spare-key" }];
      const { decider } = newPrivateClient("builtin", { routes });
      const result = await ask(decider.wrap(new Sdk({ baseURL: `${url}/v1`, apiKey: "key" }))).withResponse();
      assert.equal(routeOf(result), "spare");
      assert.match(JSON.stringify((await sent())[1].headers), /spare-key/);
    });
  });
}

function withResolvers() {
  let resolve;
  return { promise: new Promise((given) => (resolve = given)), resolve };
}

describe("wrap", { concurrency: true }, () => {
  test("refuses what is no SDK client", () => {
    assert.throws(() => newClient(server.address).decider.wrap({}), /OpenAI SDK.*decider\.fetch/);
  });

  test("sends a file that can be read only once whole on each attempt", async () => {
    const { sdk, sent } = await setUp(OpenAI, {}, LIMITED, { status: 200, body: "{}" });
    await sdk.files.create({ file: new Response("all the data"), purpose: "batch" });
    const isWhole = (await sent()).map(({ body }) => body.includes("all the data"));
    assert.deepEqual(isWhole, [true, true]);
  });

  test("retries each page of a list", async () => {
    const page = (id, has_more) => ({ status: 200, body: JSON.stringify({ data: [{ id }], has_more }) });
    const replies = [LIMITED, page("a", true), LIMITED, page("b", false)];
    const typed = replies.map((reply) => ({ headers: { "content-type": "application/json" }, ...reply }));
    const { sdk } = await setUp(OpenAI, {}, ...typed);
    const ids = [];
    for await (const { id } of sdk.batches.list()) ids.push(id);
    assert.deepEqual(ids, ["a", "b"]);
  });

  test("keeps Azure's deployment and token provider", async () => {
    const settings = { apiKey: undefined, apiVersion: "1", azureADTokenProvider: counter() };
    const { sdk, sent } = await setUp(AzureOpenAI, settings, LIMITED, {});
    await ask(sdk);
    const [, { path, headers }] = await sent();
    assert.match(path, /\/v1\/deployments\/mock\/chat\/completions$/);
    assert.equal(headers.authorization, "Bearer token-2");
  });

  test("lets a middleware send several requests in one attempt", async () => {
    const middleware = [async (request, next) => (await Promise.all([next(request), next(request)]))[0]];
    const { sdk, requests } = await setUp(Anthropic, { middleware }, {});
    assert.equal((await ask(sdk)).content[0].text, "Hello");
    assert.equal(await requests(), 2);
  });

  test("renews an Anthropic token once after a 401", async () => {
    const next = counter();
    const credentials = async () => ({ token: await next(), expiresAt: null });
    const { sdk, sent } = await setUp(Anthropic, { apiKey: null, credentials }, { error: "auth" });
    assert.equal(decisionOf(await errorOf(ask(sdk))).failureClass, "auth");
    const tokens = (await sent()).map(({ headers }) => headers.authorization);
    assert.deepEqual(tokens, ["Bearer token-1", "Bearer token-2"]);
  });

  test("signs each Bedrock attempt anew, with the route's model", async () => {
    const noModel = { status: 404, body: '{"error":{"message":"No such model","code":"model_not_found"}}' };
    const { url, sent } = await provider.script(noModel, { status: 200, body: "{}" });
    const { decider } = newPrivateClient("builtin", { routes: [{ name: "main" }, { name: "big", model: "big:0" }] });
    const keys = { awsRegion: "us-east-1", awsAccessKey: "id", awsSecretKey: "secret", apiKey: null };
    await ask(decider.wrap(new AnthropicBedrock({ baseURL: url, ...keys })));
    const [first, second] = await sent();
    assert.match(second.path, /\/model\/big:0\/invoke$/);
    assert.match(second.headers.authorization, /^AWS4-/);
    assert.notEqual(second.headers.authorization, first.headers.authorization);
  });

  test("retries a throttle at the start of Bedrock's binary stream", async () => {
    const keys = { awsRegion: "us-east-1", awsAccessKey: "id", awsSecretKey: "secret", apiKey: null };
    const { sdk, requests } = await setUp(AnthropicBedrock, keys, { stream: ["error"] });
    const error = await errorOf(sdk.messages.create({ ...request, stream: true }));
    assert.deepEqual([decisionOf(error).reason, await requests()], ["retries_exhausted", 4]);
  });

  test("gives each Vertex attempt a fresh token", async () => {
    const next = counter();
    const authClient = { getRequestHeaders: async () => new Headers({ authorization: await next() }) };
    const settings = { region: "us-east5", projectId: "p", authClient, apiKey: undefined };
    const { sdk, sent } = await setUp(AnthropicVertex, settings, { status: 500 }, { status: 200, body: "{}" });
    await ask(sdk);
    assert.equal((await sent())[1].headers.authorization, "token-2");
  });

  test("without it, a timeout that ends a wait says so and carries the decision", async () => {
    const { url } = await provider.script({ status: 429, headers: { "retry-after": "50" } });
    const { decider, warnings } = newClient(server.address);
    const sdk = new OpenAI({ baseURL: url, apiKey: "key", fetch: decider.fetch, maxRetries: 0, timeout: TIMEOUT_MS });
    const error = await errorOf(ask(sdk));
    assert.ok(error instanceof OpenAI.APIConnectionTimeoutError, error);
    assert.deepEqual([decisionOf(error).reason, decisionOf(error).hintMs], ["deadline", 50_000]);
    assert.match(error.cause.message, /SDK's timeout.*decider\.wrap/);
    assert.match(warnings.join(), /SDK's timeout/);
  });
});

test("wrap keeps a subclass's settings, and what was set after the constructor", async () => {
  const { url, sent } = await provider.script(LIMITED, {});
  class TeamClient extends OpenAI {
    constructor(team) {
      super({ baseURL: `${url}/v1`, apiKey: "old", defaultHeaders: { "x-team": team } });
    }
  }
  const bare = Object.assign(new TeamClient("a"), { apiKey: "new", tags: ["b"] });
  const sdk = newClient(server.address).decider.wrap(bare);
  await ask(sdk);
  const { headers } = (await sent())[1];
  assert.deepEqual([headers.authorization, headers["x-team"], sdk.tags], ["Bearer new", "a", ["b"]]);
});
