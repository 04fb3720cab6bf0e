// Thousands of calls through the OpenAI SDK fail at the same moment, while another process keeps a core busy.
// It fails if a call is lost, or if the stand-in makes 1% of the decisions though the decider is healthy.
// Usage: node bench/burst.js [CALLS] [FAILURES_OF_EACH]
import { spawn } from "node:child_process";
import OpenAI from "openai";
import { Decider } from "retry-decider";
import { BINARY, QUICK_POLICY, startDecider } from "../test/harness.js";
import { startProvider } from "./provider.js";

const [calls = 5000, failures = 1] = process.argv.slice(2).map(Number);
const TIME_LIMIT_MS = 180_000;

async function run(name, options) {
  const { baseURL, stop } = await startProvider("burst", { calls, failures });
  let decisions = 0;
  let standIns = 0;
  function onRetryScheduled({ standIn }) {
    decisions++;
    if (standIn) standIns++;
  }
  const decider = new Decider({ ...options, onRetryScheduled, logger: { info() {}, warn: console.warn } });
  const openai = decider.wrap(new OpenAI({ baseURL, apiKey: "key" }), { deadline: Date.now() + TIME_LIMIT_MS });
  const call = (_, i) => openai.chat.completions.create({ model: "m", messages: [{ role: "user", content: `${i}` }] });

  const startedAt = performance.now();
  const results = await Promise.allSettled(Array.from({ length: calls }, call));
  const seconds = ((performance.now() - startedAt) / 1000).toFixed(1);
  await Promise.all([stop(), decider.close()]);
  const lost = results.filter(({ status }) => status === "rejected");
  console.log(`| ${name} | ${calls} | ${lost.length} | ${decisions} | ${standIns} | ${seconds} |`);
  if (lost.length > 0) console.error(lost[0].reason);
  if (lost.length > 0 || standIns >= decisions / 100) process.exitCode = 1;
}

const server = await startDecider(QUICK_POLICY);
const busy = spawn(process.execPath, ["-e", `for (const end = Date.now() + ${TIME_LIMIT_MS}; Date.now() < end; );`]);
try {
  console.log("| Decider | Calls | Lost | Decisions | By the stand-in | Seconds |\n|---|---|---|---|---|---|");
  await run("server", { address: server.address });
  await run("private", { policy: QUICK_POLICY, env: { DECIDER_BIN: BINARY } });
} finally {
  busy.kill();
  server.stop();
}
