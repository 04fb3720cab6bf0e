import assert from "node:assert/strict";
import { after, test } from "node:test";
import { CircuitState, circuitBreaker, ConsecutiveBreaker, handleAll } from "cockatiel";
import { decisionOf } from "retry-decider";
import { errorOf, newClient, startDecider, startProvider } from "./harness.js";

const [server, provider] = await Promise.all([startDecider(), startProvider()]);
after(() => [server, provider].forEach(({ stop }) => stop()));

const unavailable = () => Object.assign(new Error("unavailable"), { status: 503 });
const post = { method: "POST", body: '{"model":"fragile-1"}' };

test("an outside circuit breaker stops the retries, and then the calls", async () => {
  const { url, requests } = await provider.script({ error: "overloaded" });
  const { decider } = newClient(server.address);
  const failures = handleAll.orWhenResult((response) => response.status >= 500);
  const breaker = circuitBreaker(failures, { breaker: new ConsecutiveBreaker(2), halfOpenAfter: 60_000 });
  const guarded = decider.fetchWith({
    fetch: (input, init) => breaker.execute(() => fetch(input, init)),
    onError: () => ({ circuitOpen: breaker.state === CircuitState.Open }),
  });

  const response = await guarded(`${url}/v1`);
  assert.deepEqual([response.status, decisionOf(response).reason], [503, "circuit_open"]);
  await assert.rejects(guarded(`${url}/v1`), { isBrokenCircuitError: true });
  assert.equal(await requests(), 2);
});

test("beforeRequest can refuse an attempt, but not hide the provider's error", async () => {
  const { decider } = newClient(server.address);
  const refuse = (n) => ({ beforeRequest: ({ attempt }) => assert.ok(attempt < n, "refused") });
  const fail = () => Promise.reject(unavailable());
  await assert.rejects(decider.retry(fail, refuse(1)), /refused/);
  await assert.rejects(
    decider.retry(fail, refuse(2)),
    (error) => error.status === 503 && decisionOf(error).action === "fail",
  );
});

test("an error object that is thrown by many calls is retried in each", async () => {
  const { decider, waits } = newClient(server.address);
  const error = unavailable();
  for (let i = 0; i < 2; i++) await assert.rejects(decider.retry(() => Promise.reject(error)));
  assert.equal(waits.length, 6);
});

test("any value may be thrown, and comes back as it was", async () => {
  const { decider } = newClient(server.address);
  const circular = { status: 400, error: {} };
  circular.cause = circular.error.self = circular;
  for (const value of [
    undefined,
    null,
    7,
    "\ud800",
    Symbol("s"),
    Object.create(null),
    Object.freeze(new Error()),
    circular,
  ]) {
    assert.equal(await decider.retry(() => Promise.reject(value)).catch((error) => error), value);
  }
});

test("a hung attempt is retried after attemptTimeoutMs, and ended by the deadline", async () => {
  const { decider, waits } = newClient(server.address);
  const hang = ({ signal }) =>
    new Promise((_, reject) => (signal.onabort = () => reject(new DOMException("", "AbortError"))));
  assert.equal(
    await decider.retry((attempt) => (attempt.attempt > 1 ? "ok" : hang(attempt)), { attemptTimeoutMs: 10 }),
    "ok",
  );
  assert.match(waits[0], /\(timeout, backoff\)/);
  await assert.rejects(
    decider.retry(hang, { deadline: Date.now() + 200 }),
    (error) => decisionOf(error).reason === "deadline",
  );
});

test("an inner scope keeps the outer one's context, signal and deadline", async () => {
  const { decider } = newClient(server.address);
  const inner = {
    context: { resumable: "false" },
    deadline: Date.now() + 600_000,
    signal: new AbortController().signal,
  };
  const call = () => decider.retry(() => Promise.reject(unavailable()), inner);
  const outer = { context: { patient: "true" }, deadline: Date.now() + 900 };
  const { group, reason } = decisionOf(await decider.withOptions(outer, call).catch((error) => error));
  assert.deepEqual([group, reason], ["patient", "deadline"]);
  await assert.rejects(decider.withOptions({ signal: AbortSignal.abort() }, call), { name: "AbortError" });
});

test("fetch may replace the global one", async (t) => {
  const { url } = await provider.script({ status: 503 }, { status: 200, body: "ok" });
  t.mock.method(globalThis, "fetch", newClient(server.address).decider.fetch);
  assert.equal(await (await fetch(`${url}/v1`)).text(), "ok");
});

test("fetch replays a Request and bytes, and finds the model in them", async () => {
  const { decider } = newClient(server.address);
  for (const argsFor of [
    (url) => [new Request(url, post)],
    (url) => [new URL(url), { ...post, body: Buffer.from(post.body) }],
  ]) {
    const { url, requests } = await provider.script({ status: 503, body: "busy" });
    const response = await decider.fetch(...argsFor(`${url}/v1/completions`));
    assert.deepEqual(
      [response.url, await response.text(), decisionOf(response).group],
      [`${url}/v1/completions`, "busy", "fragile"],
    );
    assert.equal(await requests(), 2);
  }
});

test("a generator is run again until its first item, and never after it", async () => {
  const { decider } = newClient(server.address);
  let runs = 0;
  function* words() {
    if (++runs < 3) throw unavailable();
    yield "Hello";
    throw unavailable();
  }
  async function* wordsLater() {
    yield* words();
  }
  for (const read of [() => decider.retry(wordsLater), () => decider.retry(words)]) {
    for (const awaitsFirst of [false, true]) {
      const seen = [];
      runs = 0;
      await assert.rejects(async () => {
        for await (const word of awaitsFirst ? await read() : read()) seen.push(word);
      }, /unavailable/);
      assert.deepEqual([seen, runs], [["Hello"], 3]);
    }
  }
});

test("leaving a retried generator early runs its clean-up", async () => {
  const { decider } = newClient(server.address);
  let cleanedUp = false;
  async function* endless() {
    try {
      for (;;) yield 1;
    } finally {
      cleanedUp = true;
    }
  }
  for await (const item of decider.retry(endless)) if (item) break;
  assert.ok(cleanedUp);
});

test("skipWaits, or its variable, leaves out the waits but counts their time", { timeout: 30_000 }, async () => {
  for (const options of [{ skipWaits: true }, { env: { DECIDER_SKIP_WAITS: "1" } }]) {
    const { decider, waits } = newClient(server.address, { ...options, context: { patient: "true" } });
    const call = decider.retry(() => Promise.reject(unavailable()), { deadline: Date.now() + 150_000 });
    assert.equal(decisionOf(await errorOf(call)).reason, "retries_exhausted");
    const [first, second, third] = waits.map((line) => Number(/in (\d+) ms/.exec(line)[1]));
    assert.ok(first === 60_000 && second === 60_000 && third < 30_000, waits.join());
  }
});

test("an inner call that was given up does not stop the retries of a later failure", async () => {
  const { decider } = newClient(server.address);
  const { url } = await provider.script({ status: 404 });
  const attempt = async ({ attempt }) => {
    await decider.fetch(`${url}/v1`);
    if (attempt < 3) throw attempt === 1 ? unavailable() : new Error("read ECONNRESET");
    return "ok";
  };
  assert.equal(await decider.retry(attempt), "ok");
});

test("a loop of one's own carries the stand-in's count in the history", async () => {
  const { decider } = newClient(server.address);
  let { history } = await decider.decide({ attempt: 1, status: 503 });
  await decider.close();
  const actions = [];
  for (let attempt = 7; attempt < 12; attempt++) {
    const decision = await decider.decide({ attempt, status: 503, history });
    history = decision.history;
    actions.push(decision.action);
  }
  assert.deepEqual(actions, ["retry", "retry", "retry", "retry", "fail"]);
});
