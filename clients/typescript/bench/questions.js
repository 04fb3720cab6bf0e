// How fast the client gets decisions from a server on loopback and from a private decider.
import { execFileSync } from "node:child_process";
import { Decider } from "retry-decider";
import { BINARY, startDecider } from "../test/harness.js";

const SAMPLE_MS = 2000;
const FIRST_ANSWER_RUNS = 7;
const failure = { attempt: 1, status: 429, headers: { "retry-after": "2" }, body: '{"error":{"message":"Slow down"}}' };

async function questionsPerSecond(decider, atOnce) {
  const end = performance.now() + SAMPLE_MS;
  let count = 0;
  async function ask() {
    while (performance.now() < end) {
      const { standIn, cause } = await decider.decide(failure);
      if (standIn) throw new Error(cause);
      count++;
    }
  }
  await Promise.all(Array.from({ length: atOnce }, ask));
  return Math.round((count * 1000) / SAMPLE_MS);
}

/** The median milliseconds of the constructor and of the first question, each run in a new process. */
function startTimes(options) {
  const program = `import { Decider } from "retry-decider";
    const startedAt = performance.now();
    const decider = new Decider(${JSON.stringify(options)});
    const builtAt = performance.now();
    const { standIn } = await decider.decide(${JSON.stringify(failure)});
    if (!standIn) console.log(JSON.stringify([builtAt - startedAt, performance.now() - builtAt]));`;
  const run = () => JSON.parse(execFileSync(process.execPath, ["--input-type=module", "-e", program]));
  const runs = Array.from({ length: FIRST_ANSWER_RUNS }, run);
  const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1].toFixed(0);
  return [0, 1].map((column) => median(runs.map((times) => times[column])));
}

const server = await startDecider("builtin");
try {
  console.log("| Decider | Constructor, ms | First answer, ms | Questions/s, one at a time | 100 at a time |");
  console.log("|---|---|---|---|---|");
  for (const [name, options] of Object.entries({
    server: { address: server.address },
    private: { policy: "builtin", env: { DECIDER_BIN: BINARY } },
  })) {
    const decider = new Decider(options);
    await questionsPerSecond(decider, 100); // Warms up the JIT.
    const rates = [await questionsPerSecond(decider, 1), await questionsPerSecond(decider, 100)];
    console.log(`| ${[name, ...startTimes(options), ...rates].join(" | ")} |`);
    await decider.close();
  }
} finally {
  server.stop();
}
