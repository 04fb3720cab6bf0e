import assert from "node:assert/strict";
import { execFile, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { setTimeout as delay } from "node:timers/promises";
import { promisify } from "node:util";
import { Decider } from "retry-decider";
import { BINARY, newPrivateClient, QUICK_POLICY } from "./harness.js";

const folder = mkdtempSync(join(tmpdir(), "retry-decider-"));
after(() => rmSync(folder, { recursive: true }));

const NO_CREDIT = { attempt: 1, status: 429, body: '{"error":{"code":"insufficient_quota"}}' };
const env = { ...process.env, DECIDER_BIN: BINARY };

function saved(name, text, mode) {
  writeFileSync(join(folder, name), text, { mode });
  return join(folder, name);
}

/** The running processes, with their parents. A zombie has ended. */
function processes() {
  const rows = execFileSync("ps", ["-A", "-o", "pid=,ppid=,stat=,comm="], { encoding: "utf8" }).trim().split("\n");
  return rows
    .map((row) => row.trim().split(/\s+/))
    .filter(([, , state]) => !state.startsWith("Z"))
    .map(([pid, parent, , name]) => ({ pid: Number(pid), parent: Number(parent), name }));
}

const decidersOf = (pid) => processes().filter(({ parent, name }) => parent === pid && name.endsWith("decider"));

async function untilEnded(pid) {
  while (processes().some((other) => other.pid === pid)) await delay(50);
}

test("it starts at the first failure, is restarted if it dies, and ends at close", { timeout: 60_000 }, async () => {
  const { decider } = newPrivateClient("builtin");
  assert.deepEqual(decidersOf(process.pid), []);
  assert.equal((await decider.decide(NO_CREDIT)).failureClass, "quota");

  const [first] = decidersOf(process.pid);
  process.kill(first.pid, "SIGKILL");
  assert.equal((await decider.decide(NO_CREDIT)).failureClass, "quota");

  const [second] = decidersOf(process.pid);
  assert.notEqual(second.pid, first.pid);
  await decider.close();
  await untilEnded(second.pid);
});

test("it ends with a parent that is killed", { timeout: 60_000 }, async () => {
  const program = `import { Decider } from "retry-decider";
    await new Decider({ policy: "builtin" }).decide({ attempt: 1, status: 503 });
    console.log("asked");
    setTimeout(() => {}, 60_000);`;
  const parent = spawn(process.execPath, ["--input-type=module", "-e", program], { env });
  await once(parent.stdout, "data");
  const [child] = decidersOf(parent.pid);
  parent.kill("SIGKILL");
  await untilEnded(child.pid);
});

test("it loads from CommonJS, ignores DECIDER_ADDR, and does not keep its parent alive", async () => {
  const program = `const { Decider } = require("retry-decider");
    const failure = Object.assign(new Error(), ${JSON.stringify(NO_CREDIT)});
    new Decider({ policy: "builtin" }).retry(() => Promise.reject(failure)).catch(async (error) => {
      const { decisionOf } = await import("retry-decider");
      console.log(decisionOf(error).failureClass);
    });`;
  const options = { env: { ...env, DECIDER_ADDR: `unix://${folder}/none` }, timeout: 30_000 };
  const { stdout } = await promisify(execFile)(process.execPath, ["--input-type=commonjs", "-e", program], options);
  assert.equal(stdout, "quota\n");
});

test("each of many questions gets its own answer, whatever becomes of the others", async () => {
  const { decider } = newPrivateClient(QUICK_POLICY);
  const ask = (ms, signal) => decider.decide({ attempt: 1, status: 429, retryAfter: `${ms}ms` }, { signal });
  const answers = Array.from({ length: 2000 }, (_, i) =>
    ask(i + 1, i % 3 === 0 ? AbortSignal.abort() : undefined).catch(() => ({ hintMs: i + 1 })),
  );
  for (const [i, { hintMs, standIn }] of (await Promise.all(answers)).entries()) {
    assert.deepEqual([hintMs, Boolean(standIn)], [i + 1, false]);
  }
  await decider.close();
});

test("if the policy is broken after its check, the stand-in decides until it is repaired", async () => {
  const policy = saved("edited.yaml", "retry: {base: {maxRetries: 7, baseDelayMs: 10, maxDelayMs: 100}}");
  const { decider } = newPrivateClient(policy);
  saved("edited.yaml", "retry: {base: {maxRet");
  const decision = await decider.decide({ attempt: 1, status: 503 });
  assert.deepEqual([decision.standIn, decision.action], [true, "retry"]);
  assert.match(decision.cause, /edited\.yaml/);
  saved("edited.yaml", "retry: {base: {maxRetries: 7, baseDelayMs: 10, maxDelayMs: 100}}");
  assert.equal((await decider.decide({ attempt: 1, status: 503 })).maxRetries, 7);
  await decider.close();
});

test("a policy with only warnings is accepted", () => {
  const policy = saved(
    "expired.yaml",
    "retry: {errorPolicies: [{name: old, match: {statusCodes: [500]}, until: 2001-01-01T00:00:00Z, policy: {}}]}",
  );
  assert.ok(new Decider({ policy, env }));
});

test("a bad policy or a missing program is an error at construction", () => {
  for (const [options, message] of [
    [{ policy: saved("typo.yaml", "retry: {base: {maxRetrys: 1}}") }, /typo\.yaml.*maxRetrys/s],
    [{ policy: join(folder, "missing.yaml") }, /missing\.yaml/],
    [{ policy: "builtin", address: "127.0.0.1:1" }, /not both/],
    [{ policy: "builtin", env: { DECIDER_BIN: join(folder, "missing") } }, /needs the decider program.*DECIDER_BIN/],
  ]) {
    assert.throws(() => new Decider({ env, ...options }), message);
  }
});
