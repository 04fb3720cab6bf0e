// The decider and the mock provider, as real processes on loopback.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";

export const ROOT = resolve(import.meta.dirname, "../../../..");
export const DECIDER = join(ROOT, "bin/decider");

export const scratch = mkdtempSync(join(tmpdir(), "dsh-retry-decider-"));
process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));

/** Replaces a file in one step, with text or with JSON, which is YAML too. Returns its path. */
export function save(path, content) {
  const file = resolve(scratch, path);
  writeFileSync(`${file}.new`, typeof content === "string" ? content : JSON.stringify(content));
  renameSync(`${file}.new`, file);
  return file;
}

/** Polls until `find` returns something, for 30 s at most. */
export async function eventually(find) {
  for (const end = Date.now() + 30_000; Date.now() < end; await sleep(20)) {
    const found = await find();
    if (found) return found;
  }
  throw new Error(`never found: ${find}`);
}

/** Collects a child's standard error in `log`. */
export function watch(child) {
  const closed = once(child, "close");
  const watched = { log: "", closed, stop: () => (child.kill(), closed) };
  child.stderr.on("data", (text) => (watched.log += text));
  return watched;
}

const LOG = join(scratch, "decisions.jsonl");

/** Waits for `count` of the decision log's lines that `matches` takes. */
export function logged(count, matches) {
  return eventually(() => {
    const lines = readFileSync(LOG, "utf8").split("\n").slice(0, -1).map(JSON.parse).filter(matches);
    return lines.length >= count && lines;
  });
}

export async function startDecider(...flags) {
  const args = ["serve", "--listen=127.0.0.1:0", "--http-listen=off", "--drain-delay=0s", ...flags];
  const decider = watch(spawn(DECIDER, [...args, "--decision-log", LOG, "--decision-log-bodies"], { env: {} }));
  const [, address] = await eventually(() => /msg=listening grpc=(\S+)/.exec(decider.log));
  return Object.assign(decider, { address });
}

/** Starts the conformance suite's mock, whose README describes the replies. */
export async function startProvider() {
  const child = spawn(join(ROOT, "bin/mock-provider"));
  const [url] = await once(createInterface(child.stdout), "line");
  const json = async (...request) => (await fetch(...request)).json();
  return {
    stop: watch(child).stop,
    async script(...replies) {
      const script = await json(`${url}/scripts`, { method: "POST", body: JSON.stringify(replies) });
      return {
        url: script.url,
        requests: () => json(script.url),
        endPauses: () => fetch(script.url, { method: "POST" }),
      };
    },
  };
}

/** A limit on tokens per minute, with no Retry-After. */
export const TOKEN_LIMIT = {
  status: 429,
  body: '{"error":{"message":"inference tpm exhausted","type":"invalid_request_error","code":"429001"}}',
};
