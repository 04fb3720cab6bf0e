// A batch of calls against a rate limit that names no wait: through the bare OpenAI SDK, and through the line on the
// built-in policy. Each has a provider of its own, and they run at the same time.
// It fails if the line loses a call, or if it is not refused less often than the SDK that loses none.
// Usage: node bench/batch.js [CALLS] [WORKERS] [LIMIT_PER_SECOND]
import OpenAI from "openai";
import { newPrivateClient } from "../test/harness.js";
import { startProvider } from "./provider.js";

const [calls = 600, workers = 200, perSecond = 20] = process.argv.slice(2).map(Number);
const ANSWER_MS = 300;

async function run(name, fit) {
  const { baseURL, stop } = await startProvider("limit", { perSecond, answerMs: ANSWER_MS });
  const openai = fit(new OpenAI({ baseURL, apiKey: "key" }));
  let left = calls;
  let lost = 0;
  async function work() {
    while (left > 0) {
      left--;
      await openai.chat.completions.create({ model: "m", messages: [] }).catch(() => lost++);
    }
  }
  const startedAt = performance.now();
  await Promise.all(Array.from({ length: workers }, work));
  const seconds = (performance.now() - startedAt) / 1000;
  return { name, lost, seconds, refused: await stop() };
}

const { decider } = newPrivateClient("builtin");
const results = await Promise.all([
  run("SDK, 2 retries (its default)", (sdk) => sdk),
  run("SDK, 30 retries", (sdk) => sdk.withOptions({ maxRetries: 30 })),
  run("decider.wrap", (sdk) => decider.wrap(sdk)),
]);
console.log(`${calls} calls, ${workers} at a time, against a limit of ${perSecond} a second\n`);
console.log("| Client | Lost | Refused requests | Seconds |\n|---|---|---|---|");
for (const { name, lost, refused, seconds } of results) {
  console.log(`| ${name} | ${lost} | ${refused} | ${seconds.toFixed(1)} |`);
}
const [, patient, ours] = results;
if (ours.lost > 0 || ours.refused >= patient.refused) process.exitCode = 1;
