// Starts the real decider and the conformance suite's mock provider. `make test` builds both.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { Decider } from "retry-decider";

const root = fileURLToPath(new URL("../../..", import.meta.url));

/** Resolves with the first group of `pattern` in the program's output. */
async function start(program, args, stream, pattern) {
  const child = spawn(`${root}/bin/${program}`, args);
  await once(child, "spawn");
  for await (const line of createInterface({ input: child[stream] })) {
    const address = pattern.exec(line)?.[1];
    if (address) return { address, stop: () => void child.kill("SIGKILL") };
  }
  throw new Error(`${program} did not start`);
}

export const QUICK_POLICY = `${root}/clients/conformance/policy.yaml`;
export const BINARY = `${root}/bin/decider`;

export function startDecider(policy = QUICK_POLICY) {
  const args = [
    "serve",
    "--listen",
    "127.0.0.1:0",
    "--http-listen",
    "off",
    ...(policy === "builtin" ? [] : ["--policy", policy]),
  ];
  return start("decider", args, "stderr", /msg=listening grpc=(\S+)/);
}

export async function startProvider() {
  const { address, stop } = await start("mock-provider", [], "stdout", /^(http\S+)/);
  async function script(...replies) {
    const { url } = await (await fetch(`${address}/scripts`, { method: "POST", body: JSON.stringify(replies) })).json();
    const sent = async () => (await (await fetch(url)).json()) ?? [];
    return { url, sent, requests: async () => (await sent()).length, resume: () => fetch(url, { method: "POST" }) };
  }
  return { script, stop };
}

/** A client with a private decider of its own. */
export function newPrivateClient(policy, options) {
  return newClient(undefined, { policy, env: { DECIDER_BIN: BINARY }, ...options });
}

/** Gives a function that draws a whole number below its argument. */
export function seededRandom(seed) {
  let state = seed;
  return (limit) => {
    state = (state * 48271) % 2147483647;
    return state % limit;
  };
}

/** The error with which a call rejects. */
export function errorOf(call) {
  return call.then(
    (result) => assert.fail(`got ${JSON.stringify(result)}`),
    (error) => error,
  );
}

/** A server that accepts connections and never speaks. */
export async function startSilentServer(t) {
  const sockets = [];
  const server = createServer((socket) => sockets.push(socket.on("error", () => {})));
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => {
    server.close();
    for (const socket of sockets) socket.destroy();
  });
  return `127.0.0.1:${server.address().port}`;
}

/** A client that keeps its log, and whose decisions a busy machine cannot hand to the stand-in rule. */
export function newClient(address, options) {
  const log = { waits: [], warnings: [] };
  const logger = { info: (line) => log.waits.push(line), warn: (line) => log.warnings.push(line) };
  return { decider: new Decider({ address, logger, decisionTimeoutMs: 10_000, ...options }), ...log };
}
