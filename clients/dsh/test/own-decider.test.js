// The plugin with its own decider: the retry setting, a written retryPolicy, history, the line and routes.
import assert from "node:assert/strict";
import { after, before, describe, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { Home, piProvider } from "./support/dsh.js";
import { eventually, startProvider, TOKEN_LIMIT } from "./support/servers.js";
import { addProvider, openSession } from "./support/session.js";

const OK = {};
const NO_CREDIT = { error: "no_credit" };
const OUTAGE = { status: 503, body: '{"error":{"message":"The server is overloaded"}}' };
const COOL_DOWN_MS = 3000;

const group = (name, match, policy) => ({ name, match, policy: { delaysMs: [5], jitterRatio: 0, ...policy } });
const retry = {
  errorPolicies: [
    group("limits", { providers: ["counted"], statusCodes: [429] }, { maxRetries: 3 }),
    group("outages", { providers: ["counted"], statusCodes: [503] }, { maxRetries: 1 }),
    group("lined", { providers: ["lined*"] }, { line: true, maxDelayMs: 600_000 }),
    group(
      "cooled",
      { providers: ["main"], classes: ["quota"] },
      { action: "fail", failover: "auto", maxCoolDownMs: COOL_DOWN_MS },
    ),
  ],
};
const routes = [
  { provider: "main", model: "flash" },
  { provider: "mistyped", model: "flash" },
  { provider: "spare", model: "pro" },
  { provider: "written", model: "flash" },
  { provider: "small", model: "flash" },
];

let dsh, mock, patched;

before(async () => {
  mock = await startProvider();
  patched = await mock.script(TOKEN_LIMIT);
  const providers = { patched: piProvider(patched.url, { retryPolicy: { mode: "normal", maxRetries: 0 } }) };
  const home = new Home();
  await home.install();
  home.configure({ retry, routes }, { id: "llm-pi-ai", config: { providers } });
  dsh = await home.drive();
});

after(() => Promise.all([dsh?.process.stop(), mock?.stop()]));

async function turn(name, replies, settings) {
  const script = await addProvider(dsh, mock, name, replies, settings);
  return (await openSession(dsh, script, name)).turn();
}

const logged = (pattern) => eventually(() => pattern.test(dsh.process.log));

test("each group counts only its own failures", async () => {
  const { outcome } = await turn("counted", [TOKEN_LIMIT, TOKEN_LIMIT, OUTAGE, OK]);
  assert.deepEqual(outcome, ["completed", 4]);
  assert.deepEqual((await turn("counted", [TOKEN_LIMIT, OUTAGE])).outcome, ["SERVER", 3]);
});

describe("a written retryPolicy holds", () => {
  const none = { mode: "normal", maxRetries: 0 };

  for (const name of ["no-retries", "deepseek-official"]) {
    test(`maxRetries: 0 at ${name}`, async () => {
      assert.deepEqual((await turn(name, [TOKEN_LIMIT], { retryPolicy: none })).outcome, ["RATE_LIMIT", 1]);
    });
  }

  test("in a patch file", async () => {
    assert.deepEqual((await (await openSession(dsh, patched, "patched")).turn()).outcome, ["RATE_LIMIT", 1]);
  });

  test("mode: always", async () => {
    const retryPolicy = { mode: "always", backoff: { initialDelayMs: 1 } };
    const { outcome } = await turn("always", [NO_CREDIT, { error: "auth" }, NO_CREDIT, OK], { retryPolicy });
    assert.deepEqual(outcome, ["completed", 4]);
  });

  test("even if it only repeats DSH's defaults", async () => {
    const { retries } = await turn("defaults", [TOKEN_LIMIT, OK], { retryPolicy: { mode: "normal" } });
    assert.equal(retries[0].maxRetries, 5);
    assert.doesNotMatch(retries[0].policyKey, /retry-decider/);
  });

  test("and a provider without one gets the built-in policy", async () => {
    const { retries } = await turn("unwritten", [TOKEN_LIMIT, OK]);
    assert.match(retries[0].policyKey, /retry-decider/);
  });
});

describe("the line", () => {
  const namedWait = (seconds) => ({
    status: 429,
    body: JSON.stringify({ error: { message: `Rate limit reached. Please try again in ${seconds}s.` } }),
  });

  test("holds another agent's first request until the wait that the provider named", async () => {
    const script = await addProvider(dsh, mock, "lined", [namedWait(2), OK]);
    const [first, second] = [await openSession(dsh, script, "lined"), await openSession(dsh, script, "lined")];
    const refused = first.turn();
    await logged(/"lined\/flash": .*retry 1/);
    const turns = await Promise.all([refused, second.turn()]);
    assert.deepEqual(
      turns.map(({ outcome }) => outcome[0]),
      ["completed", "completed"],
    );
    const [refusal, ...later] = await script.requests();
    assert.equal(later.length, 2);
    assert.ok(later.every(({ atMs }) => atMs - refusal.atMs >= 2000));
  });

  test("holds no other model, and a cancel leaves it at once", async () => {
    const script = await addProvider(dsh, mock, "lined-long", [namedWait(100), OK]);
    const [first, held] = [await openSession(dsh, script, "lined-long"), await openSession(dsh, script, "lined-long")];
    const refused = first.turn();
    await first.waiting();
    const waited = held.turn();
    await logged(/"lined-long\/flash": attempt 1 waits in the line/);
    const other = await openSession(dsh, script, "lined-long", "pro");
    assert.deepEqual((await other.turn()).outcome, ["completed", 1]);

    await dsh.call("cancel", held.id);
    assert.equal((await waited).outcome[0], "aborted");
    await dsh.call("cancel", first.id);
    await refused;
    assert.equal((await script.requests()).length, 2);
  });
});

describe("routes", () => {
  test("an empty account moves the step and later ones, until it has credit again", async () => {
    await addProvider(dsh, mock, "spare", [OK]);
    const main = await addProvider(dsh, mock, "main", [NO_CREDIT, OK]);
    const [session, newcomer] = [await openSession(dsh, main, "main"), await openSession(dsh, main, "main")];

    const moved = await session.turn();
    assert.deepEqual([moved.outcome, moved.answeredBy], [["completed", 1], ["spare/pro"]]);
    assert.equal((await newcomer.turn()).outcome[0], "completed");
    await logged(/the route "mistyped\/flash" is skipped/);

    await sleep(COOL_DOWN_MS);
    await eventually(async () => (await session.turn()).answeredBy[0] === "main/flash");
    const [refusal, next] = await main.requests();
    assert.ok(next.atMs - refusal.atMs >= COOL_DOWN_MS);
  });

  test("a model that is not listed never moves", async () => {
    const main = await addProvider(dsh, mock, "main", [NO_CREDIT]);
    assert.deepEqual((await (await openSession(dsh, main, "main", "pro")).turn()).outcome, ["QUOTA", 1]);
  });

  test("an invalid request never moves", async () => {
    const invalid = { status: 400, body: '{"error":{"message":"temperature must be at most 2"}}' };
    assert.deepEqual((await turn("main", [invalid])).outcome, ["INVALID_REQUEST", 1]);
  });

  test("an overflow that compaction cannot help moves to a larger context", async () => {
    await addProvider(dsh, mock, "main", [OK]);
    const overflow = { status: 400, body: '{"error":{"message":"This model\'s maximum context length is 8 tokens"}}' };
    const { answeredBy } = await turn("small", [overflow], { models: [{ id: "flash", contextWindow: 500_000 }] });
    assert.deepEqual(answeredBy, ["main/flash"]);
  });

  test("a provider with a retryPolicy moves too", async () => {
    await addProvider(dsh, mock, "main", [OK]);
    const { answeredBy } = await turn("written", [NO_CREDIT], { retryPolicy: { mode: "normal" } });
    assert.deepEqual(answeredBy, ["main/flash"]);
  });

  test("when all fail, the log says what each answered", async () => {
    await addProvider(dsh, mock, "spare", [{ error: "auth" }]);
    await addProvider(dsh, mock, "written", [{ error: "auth" }]);
    const { outcome } = await turn("main", [NO_CREDIT]);
    assert.notEqual(outcome[0], "completed");
    await logged(/main\/flash.*spare\/pro/);
  });
});
