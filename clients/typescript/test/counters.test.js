import assert from "node:assert/strict";
import { test } from "node:test";
import { Decider, sleep } from "retry-decider";

test("attempts count for ten seconds, by provider", (t) => {
  let now = 0;
  t.mock.method(performance, "now", () => now);
  const { counters } = new Decider();
  for (; now < 30_000; now += 500) counters.record("a", now % 1000 ? "failure" : "success");
  now = 29_999;
  assert.deepEqual(counters.read("a"), { waiting: 0, recentAttempts: 20, recentFailures: 10 });
  assert.equal(counters.read("b").recentAttempts, 0);
  now = 38_000;
  assert.equal(counters.read("a").recentAttempts, 2);
});

test("the provider used longest ago makes room for the 257th", () => {
  const { counters } = new Decider();
  for (let i = 0; i < 256; i++) counters.record(`p${i}`, "failure");
  counters.record("p0", "failure");
  counters.record("new", "failure");
  assert.deepEqual(
    ["p0", "p1", "p2"].map((name) => counters.read(name).recentFailures),
    [2, 0, 1],
  );
});

test("a wait counts until it is aborted, even one too long for a timer", async () => {
  const { counters } = new Decider();
  const abort = new AbortController();
  const waiting = counters.wait("a", 2 ** 32, abort.signal);
  await sleep(20);
  assert.equal(counters.read("a").waiting, 1);
  abort.abort(new Error("stop"));
  await assert.rejects(waiting, /stop/);
  assert.equal(counters.read("a").waiting, 0);
});
