// A provider for the load tests. It runs in a process of its own, so that it takes none of the client's event loop.
import { fork } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { setTimeout as delay } from "node:timers/promises";
import { fileURLToPath } from "node:url";

const ANSWER = { choices: [{ index: 0, message: { role: "assistant", content: "Hello" }, finish_reason: "stop" }] };
const LIMITED = { error: { code: "rate_limit_exceeded", message: "Rate limit reached for requests" } };

/** Each makes the function that gives the status for a request's body. */
const behaviours = {
  /** Holds the first attempts until all are there, and then fails each call `failures` times. */
  burst({ calls, failures }) {
    const attempts = new Map();
    let allArrived;
    const together = new Promise((resolve) => (allArrived = resolve));
    return async (body) => {
      attempts.set(body, (attempts.get(body) ?? 0) + 1);
      if (attempts.size === calls) allArrived();
      await together;
      return attempts.get(body) <= failures ? 502 : 200;
    };
  },
  /** A token bucket that holds one second's calls, and names no wait. */
  limit({ perSecond, answerMs }) {
    let tokens = perSecond;
    let filledAt = performance.now();
    return async () => {
      const now = performance.now();
      tokens = Math.min(perSecond, tokens + ((now - filledAt) / 1000) * perSecond);
      filledAt = now;
      if (tokens < 1) return 429;
      tokens--;
      await delay(answerMs);
      return 200;
    };
  },
};

/** `stop` resolves with the number of requests that it refused. It also ends with its parent. */
export async function startProvider(behaviour, settings) {
  const child = fork(fileURLToPath(import.meta.url), [behaviour, JSON.stringify(settings)]);
  const [port] = await once(child, "message");
  async function stop() {
    child.send("count");
    const [refused] = await once(child, "message");
    child.disconnect();
    return refused;
  }
  return { baseURL: `http://127.0.0.1:${port}/v1`, stop };
}

function serve(statusFor) {
  let refused = 0;
  const server = createServer({ keepAliveTimeout: 120_000 }, async (request, response) => {
    const status = await statusFor(await text(request));
    if (status !== 200) refused++;
    const body = { 200: ANSWER, 429: LIMITED }[status] ?? { error: { message: "Bad gateway" } };
    response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
  });
  server.listen({ host: "127.0.0.1", port: 0, backlog: 8192 }, () => process.send(server.address().port));
  process.on("message", () => process.send(refused));
  process.on("disconnect", () => process.exit());
}

if (process.argv[1] === fileURLToPath(import.meta.url)) serve(behaviours[process.argv[2]](JSON.parse(process.argv[3])));
