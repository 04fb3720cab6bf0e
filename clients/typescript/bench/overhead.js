// The cost of a successful call with the client, beside the bare SDK, against the mock provider on loopback.
// The two take turns, call by call, so that a busy machine slows both alike.
// Usage: node bench/overhead.js [SECONDS_PER_ROW] [ROW_REGEXP]
import { Decider } from "retry-decider";
import { startProvider } from "../test/harness.js";
import { sdks } from "../test/sdks.js";

const [seconds = 2, filter = ""] = process.argv.slice(2);
const cases = [
  ["plain, 0.3 kB", "plain", {}],
  ["plain, 50 kB", "plain", { size: 50_000 }],
  ["plain, 1 MB", "plain", { size: 1_000_000 }],
  ["stream, 1 delta", "stream", {}],
  ["stream, 200 kB", "stream", { stream: ["open", "text", "close"], size: 200_000 }],
];

/** Wall and CPU microseconds of each call of each side, for `ms` milliseconds. */
async function sample(calls, ms) {
  const sides = calls.map((call) => ({ call, wall: [], cpu: [] }));
  for (const end = performance.now() + ms; performance.now() < end;) {
    for (const side of Math.random() < 0.5 ? sides : sides.toReversed()) {
      const [startedAt, usage] = [performance.now(), process.cpuUsage()];
      await side.call();
      const { user, system } = process.cpuUsage(usage);
      side.wall.push((performance.now() - startedAt) * 1000);
      side.cpu.push(user + system);
    }
  }
  return sides;
}

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];
const overhead = (bare, ours) => (median(ours) - median(bare)).toFixed(0);

const provider = await startProvider();
const decider = new Decider({ address: "unix:///nonexistent" }); // A success never asks it.
console.log("| SDK | Response | Calls | Bare, median µs | Added µs | Added CPU µs |\n|---|---|---|---|---|---|");
for (const name of ["openai wrapped", "openai chat", "anthropic wrapped", "vercel chat"]) {
  for (const [label, kind, reply] of cases) {
    if (!new RegExp(filter).test(`${name} ${label}`)) continue;
    const { url } = await provider.script(reply);
    const calls = [undefined, decider].map((client) => sdks[name].connect(url, client, { maxRetries: 0 })[kind]);
    await sample(calls, seconds * 1000); // Warms up the JIT.
    const [bare, ours] = await sample(calls, seconds * 1000);
    const figures = [
      bare.wall.length,
      median(bare.wall).toFixed(0),
      overhead(bare.wall, ours.wall),
      overhead(bare.cpu, ours.cpu),
    ];
    console.log(`| ${[name, label, ...figures].join(" | ")} |`);
  }
}
provider.stop();
