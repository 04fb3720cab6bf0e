// The conformance scenarios cover routes in the HTTP layer. These tests cover what is particular to this client.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { setTimeout as delay } from "node:timers/promises";
import Anthropic from "@anthropic-ai/sdk";
import OpenAI from "openai";
import { Decider, decisionOf, routeOf } from "retry-decider";
import { toDecideRequest } from "../dist/decide-request.js";
import { swapModelInJson } from "../dist/http/model.js";
import { errorOf, newPrivateClient, seededRandom, startProvider } from "./harness.js";

const provider = await startProvider();
after(() => provider.stop());

const noCredit = () => Object.assign(new Error(), { status: 429, body: '{"error":{"code":"insufficient_quota"}}' });
const SPARE = [{ name: "main" }, { name: "spare", key: "spare-key", model: "big" }];

test("a mistake in the routes is refused at once, and no message quotes a secret", () => {
  for (const [route, message] of [
    [{ name: "main" }, /another route/],
    [{ name: "" }, /name must be/],
    [{ name: "b", key: undefined }, /variable set/],
    [{ name: "b", key: "secret\nsecret" }, /one line/],
    [{ name: "b", url: "https://host.test/?key=secret" }, /no credentials or query/],
    [{ name: "b", apiKey: "secret" }, /unknown field "apiKey"/],
    [{ name: "b", contextTokens: 1.5 }, /whole number/],
  ]) {
    const isRight = (error) => message.test(error.message) && !error.message.includes("secret");
    assert.throws(() => new Decider({ routes: [{ name: "main" }, route] }), isRight);
  }
});

test("retry hands the function its route, and later calls avoid the one that failed", async () => {
  const { decider } = newPrivateClient("builtin", { routes: [{ name: "openai" }, { name: "anthropic" }] });
  const tried = [];
  function attempt({ route }) {
    tried.push(route.name);
    if (route.name === "openai") throw noCredit();
  }
  await decider.retry(attempt);
  await decider.retry(attempt);
  assert.deepEqual(tried, ["openai", "anthropic", "anthropic"]);
});

test("retry moves between SDKs that have the decider too, which then send once", async () => {
  const [first, second] = await Promise.all([provider.script({ error: "overloaded" }), provider.script({})]);
  const { decider } = newPrivateClient("builtin", { skipWaits: true, routes: SPARE });
  const request = { model: "m", messages: [], max_tokens: 8 };
  const openai = decider.wrap(new OpenAI({ baseURL: first.url, apiKey: "key" }));
  const anthropic = new Anthropic({ baseURL: second.url, apiKey: "key", middleware: [decider.middleware] });
  const attempt = ({ route }) =>
    (route.name === "openai" ? openai.chat.completions : anthropic.messages).create(request);
  const answer = await decider.retry(attempt, { routes: [{ name: "openai" }, { name: "anthropic" }] });
  assert.equal(answer.content[0].text, "Hello");
  assert.equal(await first.requests(), 2);
  assert.doesNotMatch(JSON.stringify(await first.sent()), /spare-key/);
});

test("when every route fails, retry throws the most useful error", async () => {
  const { decider } = newPrivateClient("builtin", { routes: [{ name: "a" }, { name: "b" }] });
  const errors = { a: noCredit(), b: Object.assign(new Error(), { status: 401 }) };
  const error = await errorOf(decider.retry(({ route }) => Promise.reject(errors[route.name])));
  assert.equal(error, errors.a);
  assert.equal(routeOf(error), "a");
  assert.equal(decisionOf(error).routeOutcomes.length, 2);
});

test("a Request moves with its body and headers", async () => {
  const { url, sent } = await provider.script({ error: "no_credit" }, {});
  const { decider } = newPrivateClient("builtin", { routes: SPARE });
  const init = { method: "POST", body: '{"model":"m"}', headers: { "x-api-key": "own", "x-trace": "t" } };
  const response = await decider.fetch(new Request(`${url}/v1/chat/completions`, init));
  const [first, { body, headers }] = await sent();
  assert.deepEqual([routeOf(response), first.body, body], ["spare", init.body, '{"model":"big"}']);
  assert.deepEqual([headers["x-api-key"], headers["x-trace"]], ["spare-key", "t"]);
});

test("an embedding keeps its model, even on a first route that names another", async () => {
  const { url, sent } = await provider.script({ error: "no_credit" });
  const { decider } = newPrivateClient("builtin", { routes: [{ name: "main", model: "chat" }, SPARE[1]] });
  await decider.fetch(`${url}/v1/embeddings`, { method: "POST", body: '{"model":"m"}' });
  assert.deepEqual(
    (await sent()).map(({ body }) => body),
    ['{"model":"m"}'],
  );
});

test("a request to another server than the first route's uses no routes", async () => {
  const { url, sent } = await provider.script({ error: "no_credit" });
  const routes = [{ name: "main", url: `${url}/v`, key: "main-key" }, SPARE[1]];
  const { decider } = newPrivateClient("builtin", { routes });
  const response = await decider.fetch(`${url}/v1/chat/completions`, { method: "POST", body: '{"model":"m"}' });
  assert.equal(routeOf(response), undefined);
  assert.doesNotMatch(JSON.stringify(await sent()), /-key/);
});

test("with a dead first route, a crowd sends it only the calls under way", async () => {
  const [dead, alive] = await Promise.all([provider.script({ error: "no_credit" }), provider.script({})]);
  const routes = [
    { name: "dead", url: dead.url },
    { name: "alive", url: alive.url, key: "spare-key" },
  ];
  const { decider } = newPrivateClient("builtin", { routes });
  const call = () => decider.fetch(`${dead.url}/v1/chat/completions`, { method: "POST", body: '{"model":"m"}' });
  for (let wave = 0; wave < 2; wave++) {
    const responses = await Promise.all(Array.from({ length: 200 }, call));
    assert.deepEqual(new Set(responses.map(routeOf)), new Set(["alive"]));
  }
  assert.equal(await dead.requests(), 200);
});

test("only the top-level model of any JSON is replaced", () => {
  const below = seededRandom(1);
  const texts = ["model", '"model":"x"', "\\", '\\"', "{", "]", "é😀", "$&", ""];
  const text = () => texts[below(texts.length)];
  const several = (make) => Array.from({ length: below(4) }, make);
  const object = (depth) => Object.fromEntries(several(() => [text(), value(depth + 1)]));
  const value = (depth) =>
    [text, () => below(9), () => several(() => value(depth + 1)), () => object(depth)][below(depth < 4 ? 4 : 2)]();
  for (let i = 0; i < 2000; i++) {
    const [fields, model, indent] = [{ ...object(0), model: text() }, text(), below(3)];
    const print = (json) => JSON.stringify(json, null, indent);
    assert.equal(swapModelInJson(print(fields), model), print({ ...fields, model }));
  }
  const large = { text: '\n"'.repeat(3_000_000), model: "a" };
  assert.ok(swapModelInJson(JSON.stringify(large), "b").endsWith('"model":"b"}'));
});

test("a reasoning item goes back to the account that made it", async () => {
  const item = { type: "reasoning", id: "rs_1" };
  const answer = { body: JSON.stringify({ id: "resp_1", output: [item] }) };
  const [main, spare] = await Promise.all([provider.script({ error: "no_credit" }), provider.script(answer)]);
  const routes = [
    { name: "main", url: main.url },
    { name: "spare", url: spare.url, key: "spare-key" },
  ];
  const { decider } = newPrivateClient("builtin", { routes });
  const routeFor = async (input) =>
    routeOf(await decider.fetch(`${main.url}/v1/responses`, { method: "POST", body: JSON.stringify({ input }) }));
  assert.equal(await routeFor("Hi"), "spare");
  assert.equal(await routeFor([{ role: "user", content: "Hi" }, item]), "spare");
  assert.equal(await routeFor([{ ...item, id: "rs_2" }]), "main");
});

test("work that outlives a function with routes has its own retries", async () => {
  const { url } = await provider.script({ status: 503 }, {});
  const { decider } = newPrivateClient("builtin", { skipWaits: true });
  const send = () => decider.fetch(`${url}/v1/chat/completions`, { method: "POST", body: "{}" });
  const start = () => ({ later: delay(0).then(send) });
  const { later } = await decider.retry(start, { routes: [{ name: "a" }, { name: "b" }] });
  assert.equal((await later).status, 200);
});

const [OWN_KEY, SPARE_KEY] = ["own-key-0123456789", "spare-key-0123456789"];

test("a move keeps the path and the key's scheme, and no key or cookie crosses origins", async (t) => {
  const other = await startProvider();
  t.after(() => other.stop());
  const main = await provider.script({ error: "no_credit" });
  const spare = await other.script({ body: "{}", headers: { "set-cookie": "spare=1" } });
  const routes = [
    { name: "main", url: main.url },
    { name: "spare", url: spare.url, key: SPARE_KEY, model: "big" },
  ];
  const { decider } = newPrivateClient("builtin", { routes });
  const headers = { authorization: `Token ${OWN_KEY}`, referer: `http://app.test/?k=${OWN_KEY}` };
  const url = `${main.url}/models/chat/completions?k=${OWN_KEY}`;
  const response = await decider.fetch(url, { method: "POST", headers, body: '{"model":"m"}' });
  const [sent] = await spare.sent();
  assert.match(sent.path, /\/models\/chat\/completions$/);
  assert.equal(sent.headers.authorization, `Token ${SPARE_KEY}`);
  assert.ok(!JSON.stringify(sent).includes(OWN_KEY));
  assert.equal(response.headers.get("set-cookie"), null);
});

test("a key that an error quotes does not reach the decider", async (t) => {
  const { url } = await provider.script(...[OWN_KEY, SPARE_KEY].map((key) => ({ status: 401, body: `Bad: ${key}` })));
  const { decider } = newPrivateClient("builtin", { routes: [{ name: "main" }, { name: "spare", key: SPARE_KEY }] });
  const decide = t.mock.method(decider, "decide");
  await decider.fetch(`${url}/v1/responses`, { method: "POST", headers: { "x-api-key": OWN_KEY }, body: "{}" });
  const bodies = decide.mock.calls.map((call) => toDecideRequest(call.arguments[0]).body);
  assert.deepEqual(bodies, ["Bad: ***", "Bad: ***"]);
});

test("an earlier route's long error is handed on whole", async () => {
  const body = `{"error":{"code":"insufficient_quota"}}${" ".repeat(300_000)}`;
  const { url } = await provider.script({ status: 429, body }, { status: 401 });
  const { decider } = newPrivateClient("builtin", { routes: SPARE });
  const response = await decider.fetch(`${url}/v1/responses`, { method: "POST", body: '{"model":"m"}' });
  assert.deepEqual([routeOf(response), (await response.text()).length], ["main", body.length]);
});

test("a function with routes does not create twice", async () => {
  const { url, requests } = await provider.script({ status: 500 });
  const { decider } = newPrivateClient("builtin", { skipWaits: true });
  const sdk = decider.wrap(new OpenAI({ baseURL: `${url}/v1`, apiKey: "key" }));
  const error = await errorOf(decider.retry(() => sdk.batches.create({}), { routes: [{ name: "a" }, { name: "b" }] }));
  assert.deepEqual([await requests(), decisionOf(error).reason], [1, "unsafe_replay"]);
});
