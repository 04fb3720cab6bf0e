// The packed plugin in one running DSH, whose invariants fail any turn with a malformed retry event.
import assert from "node:assert/strict";
import { after, before, describe, test } from "node:test";
import { Home } from "./support/dsh.js";
import { eventually, logged, save, startDecider, startProvider, TOKEN_LIMIT } from "./support/servers.js";
import { addProvider, openSession } from "./support/session.js";

const OK = {};
const OVERFLOW = {
  status: 400,
  body: '{"error":{"message":"This model\'s maximum context length is 8 tokens"}}',
};
const ALWAYS = { mode: "always", backoff: { initialDelayMs: 1 } };

const group = (name, match, policy) => ({ name, match, policy });
const policyWith = (proRetries) => ({
  retry: {
    base: { maxRetries: "unlimited", delayStrategy: "fixed", baseDelayMs: 5, maxDelayMs: 600_000 },
    errorPolicies: [
      group("slow", { providers: ["slow*"] }, { baseDelayMs: 600_000 }),
      group("stubborn", { providers: ["stubborn*"] }, { action: "retry" }),
      group("pro", { models: ["pro"] }, { maxRetries: proRetries }),
      group("others", { any: true }, { maxRetries: 2 }),
    ],
  },
});

let dsh, decider, provider, deciderFlags;

before(async () => {
  const [policy, tokens] = [save("policy.yaml", policyWith(4)), save("tokens", "a-token-for-tests")];
  deciderFlags = ["--policy", policy, "--tokens-file", tokens];
  [decider, provider] = await Promise.all([startDecider(...deciderFlags), startProvider()]);
  const home = new Home();
  await home.install({
    address: decider.address,
    token: "a-token-for-tests",
    context: { team: "a", batch: true },
  });
  dsh = await home.drive();
});

after(() => Promise.all([dsh?.process.stop(), decider?.stop(), provider?.stop()]));

/** Opens a session with a provider that gives these replies. `settings` adds to the provider's section. */
async function open(name, replies, { model = "flash", ...settings } = {}) {
  return openSession(dsh, await addProvider(dsh, provider, name, replies, settings), name, model);
}

const turn = async (...args) => (await open(...args)).turn();

test("a turn outlasts two failures, and DSH's log shows each wait", async () => {
  const { outcome, events, retries, all } = await turn("shown", [TOKEN_LIMIT, TOKEN_LIMIT, OK]);
  assert.deepEqual(outcome, ["completed", 3]);
  assert.deepEqual(
    events.map(({ type }) => type).filter((type) => type.startsWith("llm/")),
    ["llm/retry", "llm/retry-started", "llm/retry", "llm/retry-started"],
  );
  const { retryId, policyKey, failure } = retries[0];
  const started = [1, 2].map((retry) => ({ retryId, turn: 1, step: 1, retry }));
  const details = { provider: "shown", mode: "normal", maxRetries: 2, delayMs: 5, policyKey, failure };
  assert.deepEqual(all("llm/retry-started"), started);
  assert.deepEqual(
    retries,
    started.map((retry) => ({ ...retry, ...details })),
  );
  assert.match(failure.message, /inference tpm exhausted/);
});

test("the decider gets the facts, and each retry's outcome", async () => {
  const [{ retryId }] = (await turn("facts", [TOKEN_LIMIT, TOKEN_LIMIT, OK])).retries;
  const [, second] = await logged(2, (line) => line.requestId === retryId && !line.report);
  assert.partialDeepStrictEqual(second, {
    attempt: 2,
    status: 429,
    provider: "facts",
    model: "flash",
    request: { context: { team: "a", batch: "true" }, recentAttempts: 2, recentFailures: 2 },
  });
  assert.ok(second.request.elapsedMs >= 5);
  assert.equal(JSON.parse(second.texts.body).error.code, "RATE_LIMIT");
  const reports = await logged(2, (line) => line.requestId === retryId && line.report);
  assert.deepEqual(reports.map(({ attempt, report }) => [attempt, report.success, report.group]).sort(), [
    [1, false, "others"],
    [2, true, "others"],
  ]);
});

test("the provider's delay is kept", async () => {
  const { retries, requests } = await turn("deepseek-official", [
    { ...TOKEN_LIMIT, headers: { "retry-after": "1" } },
    OK,
  ]);
  assert.equal(retries[0].delayMs, 1000);
  assert.ok(requests[1].atMs - requests[0].atMs >= 1000);
});

test("credentials in the provider's URL do not reach the decider", async () => {
  await turn("deepseek-official", [], { model: "secretive", baseURL: "http://me:hunter2@127.0.0.1:0" });
  const [{ texts }] = await logged(1, (line) => line.model === "secretive");
  assert.match(texts.body, /request to http:\/\/127.0.0.1:0 failed/);
});

test("DSH's own policy adds no retry after a fail", async () => {
  assert.deepEqual((await turn("limited", [TOKEN_LIMIT])).outcome, ["RATE_LIMIT", 3]);
});

test("a group that the user wrote goes before a retryPolicy", async () => {
  assert.deepEqual((await turn("overruled", [TOKEN_LIMIT], { retryPolicy: ALWAYS })).outcome, ["RATE_LIMIT", 3]);
});

test("a cut stream is replayed, and its text is not repeated", async () => {
  const { outcome, all } = await turn("cut", [{ stream: ["open", "text", "reset"] }, OK]);
  assert.deepEqual(outcome, ["completed", 2]);
  assert.deepEqual(
    all("assistant/message").map(({ message }) => message.content),
    [[{ type: "text", text: "Hello" }]],
  );
});

for (const [name, verdict] of [
  ["overflow", "fail"],
  ["stubborn-overflow", "retry"],
]) {
  test(`an overflow is compacted when the decider says ${verdict}`, async () => {
    const session = await open(name, [OK, OVERFLOW, OK]);
    await session.turn("A long history. ".repeat(2000));
    const { outcome, retries, all } = await session.turn();
    assert.deepEqual(outcome, ["completed", 3]); // the overflow, the summary and the shorter request
    assert.equal(all("compaction/summary").length, 1);
    assert.deepEqual(retries, []);
    const [{ decision }] = await logged(1, (line) => line.provider === name);
    assert.equal(decision.action, verdict);
  });
}

test("retries without a limit show as DSH's always mode", async () => {
  const { outcome, retries } = await turn("stubborn", [{ error: "auth" }, OK]);
  assert.deepEqual(outcome, ["completed", 2]);
  assert.equal(retries[0].mode, "always");
});

test("two models of one provider follow their own policies, and an edit between turns", async () => {
  assert.deepEqual((await turn("two", [TOKEN_LIMIT])).outcome, ["RATE_LIMIT", 3]);
  const pro = await open("two", [TOKEN_LIMIT], { model: "pro" });
  assert.deepEqual((await pro.turn()).outcome, ["RATE_LIMIT", 5]);
  const seen = decider.log.length;
  save("policy.yaml", policyWith(1));
  await eventually(() => decider.log.includes("policy", seen));
  assert.deepEqual((await pro.turn()).outcome, ["RATE_LIMIT", 2]);
});

test("a cancel ends one agent's wait, which another agent's failure had counted", async () => {
  const sessions = [await open("slow", [TOKEN_LIMIT]), await open("slow", [TOKEN_LIMIT])];
  const turns = [];
  for (const session of sessions) {
    turns.push(session.turn());
    await session.waiting();
  }
  assert.equal((await logged(2, (line) => line.provider === "slow"))[1].request.waiting, 1);
  for (const [i, session] of sessions.entries()) {
    assert.ok(await dsh.call("isWaiting", session.id));
    await dsh.call("cancel", session.id);
    const { outcome, all } = await turns[i];
    assert.equal(outcome[0], "aborted");
    assert.deepEqual(all("llm/retry-started"), []);
  }
});

test("unloading the plugin ends a wait with the provider's error", async (t) => {
  const session = await open("slow-unloaded", [TOKEN_LIMIT]);
  const waited = session.turn();
  await session.waiting();
  t.after(() => dsh.call("disable", "retry-decider", false));
  await dsh.call("disable", "retry-decider", true);
  assert.deepEqual((await waited).outcome, ["RATE_LIMIT", 1]);
});

describe("the class of a failure survives DSH's adapters", () => {
  const failures = [
    ["rate_limit", 429, TOKEN_LIMIT],
    ["quota", 402, { status: 402, body: '{"error":{"message":"Insufficient Balance"}}' }],
    ["auth", 401, { error: "auth" }],
    ["server", 502, { status: 502, body: "<h1>Bad Gateway</h1>" }],
    ["transport", 0, { fault: "reset" }],
    ["transport", 0, { stream: ["open", "text"] }],
  ];
  for (const api of ["deepseek-official", "openai-completions", "openai-responses", "anthropic-messages"]) {
    test(api, async () => {
      const settings = api === "deepseek-official" ? { model: api } : { api };
      for (const [, , reply] of failures) await turn(api, [reply, OK], settings);
      const isOurs = (line) => !line.report && (settings.model ? line.model : line.provider) === api;
      assert.deepEqual(
        (await logged(failures.length, isOurs)).map(({ failure, status }) => [failure.class, status]),
        failures.map(([name, status]) => [name, status]),
      );
    });
  }
});

test("a step that loses its decider in mid-series outlasts a failure that DSH's default would not", async () => {
  const cut = { stream: ["open", "text", "pause"] };
  const script = await addProvider(dsh, provider, "deepseek-official", [TOKEN_LIMIT, cut, OK]);
  const turned = (await openSession(dsh, script, "deepseek-official")).turn();
  await eventually(async () => (await script.requests()).length === 2);
  await decider.stop();
  await script.endPauses();
  assert.deepEqual((await turned).outcome, ["completed", 3]);
  assert.match(dsh.process.log, /did not answer, so DSH's own policy applies: .*ECONNREFUSED/);
});

test("with the decider stopped DSH's own policy retries, until the decider is back", async () => {
  await decider.stop();
  const retryPolicy = { mode: "normal", maxRetries: 3, backoff: { initialDelayMs: 1 } };
  const session = await open("alone", [TOKEN_LIMIT, OK, TOKEN_LIMIT], { retryPolicy });
  assert.deepEqual((await session.turn()).outcome, ["completed", 2]);
  assert.deepEqual((await session.turn()).outcome, ["RATE_LIMIT", 4]);
  assert.equal(dsh.process.log.match(/did not answer, so DSH's own policy applies: .*ECONNREFUSED/g).length, 1);

  decider = await startDecider(...deciderFlags, "--listen", decider.address);
  await eventually(async () => (await session.turn()).retries.every(({ maxRetries }) => maxRetries === 2));
});
