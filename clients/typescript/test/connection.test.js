import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { after, test } from "node:test";
import { promisify } from "node:util";
import { Decider } from "retry-decider";
import { newClient, startDecider, startSilentServer } from "./harness.js";

const server = await startDecider();
after(() => server.stop());

const facts = { attempt: 1, status: 503 };

test("a mistake in the settings is refused at once, by name", () => {
  for (const [options, message] of [
    [{ address: "http://127.0.0.1:1" }, /host:port/],
    [{ address: "127.0.0.1:1,localhost" }, /host:port/],
    [{ token: "a\nb" }, /DECIDER_TOKEN/],
    [{ env: { DECIDER_TLS: "yes please" } }, /true or false/],
    [{ certFile: "package.json" }, /DECIDER_KEY/],
    [{ caFile: "package.json" }, /no PEM certificate/],
    [{ caFile: "missing.pem" }, /missing\.pem/],
    [{ decisionTimeoutMs: NaN }, /decisionTimeoutMs/],
  ]) {
    assert.throws(() => new Decider(options), message);
  }
});

test("a silent replica costs no decision", async (t) => {
  const address = `${await startSilentServer(t)}, dns:///${server.address}`;
  const { decider } = newClient(address, { decisionTimeoutMs: 4000 });
  const decisions = await Promise.all([1, 2, 3, 4].map(() => decider.decide(facts)));
  assert.deepEqual(
    decisions.filter(({ standIn }) => standIn),
    [],
  );
});

test("a burst of failures is decided whole, by the decider or else by the stand-in rule", async (t) => {
  for (const [address, decisionTimeoutMs, standIns] of [
    [server.address, 10_000, 0],
    [await startSilentServer(t), 50, 300],
  ]) {
    const { decider } = newClient(address, { decisionTimeoutMs });
    const decisions = await Promise.all(Array.from({ length: 300 }, () => decider.decide(facts)));
    assert.equal(decisions.filter(({ standIn }) => standIn).length, standIns);
  }
});

test("an outage is logged once, or not at all if the caller will do it", async (t) => {
  const { decider, warnings } = newClient(await startSilentServer(t), { decisionTimeoutMs: 20 });
  assert.match((await decider.decide(facts, { quiet: true })).message, /stand-in rule.*no answer in 20 ms/);
  assert.equal(warnings.length, 0);
  await decider.decide(facts);
  await decider.decide(facts);
  assert.equal(warnings.length, 1);
});

test("an abort ends a pending decision with the signal's reason", async (t) => {
  const { decider } = newClient(await startSilentServer(t));
  await assert.rejects(decider.decide(facts, { signal: AbortSignal.timeout(100) }), { name: "TimeoutError" });
});

test("after close, the stand-in rule decides", async () => {
  const { decider } = newClient(server.address);
  assert.equal((await decider.decide(facts)).standIn, false);
  decider.report({ attempt: 1, success: true });
  await decider.close();
  assert.equal((await decider.decide(facts)).standIn, true);
});

for (const tls of [false, true]) {
  test(`a report to a silent decider does not hold the process (tls: ${tls})`, async (t) => {
    const options = { address: await startSilentServer(t), tls, decisionTimeoutMs: 60_000 };
    const program = `import { Decider } from "retry-decider";
      new Decider(${JSON.stringify(options)}).report({ attempt: 1, success: true });`;
    await assert.doesNotReject(
      promisify(execFile)(process.execPath, ["--input-type=module", "-e", program], { timeout: 30_000 }),
    );
  });
}
