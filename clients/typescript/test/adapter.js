// Drives this client for the conformance runner; the protocol is in clients/conformance/README.md.
import { createInterface } from "node:readline";
import { Decider, decisionOf, routeOf } from "retry-decider";

const clients = new Map();
const running = new Map();

const write = (message) => void process.stdout.write(`${JSON.stringify(message)}\n`);
const enumName = (prefix, value) => `${prefix}_${value.toUpperCase()}`;

function clientFor({ client, config = {} }) {
  const {
    addr: address,
    token,
    ca: caFile,
    cert: certFile,
    key: keyFile,
    timeoutMs: decisionTimeoutMs,
    routes,
  } = config;
  if (!clients.has(client)) {
    clients.set(client, new Decider({ address, token, caFile, certFile, keyFile, decisionTimeoutMs, routes }));
  }
  return clients.get(client);
}

function optionsFor(command) {
  const { id, requestId, provider, model, context, idempotent, nonIdempotent, deadlineMs } = command;
  const emit =
    (event) =>
    ({ attempt }) =>
      write({ id, event, attempt });
  return {
    ...{ requestId, provider, model, context, idempotent, nonIdempotent },
    deadline: deadlineMs && Date.now() + deadlineMs,
    beforeRequest: emit("beforeRequest"),
    onHeld: emit("held"),
    onSuccess: emit("onSuccess"),
    onRetryStarted: emit("retryStarted"),
    onRetryScheduled({ attempt, requestId, delayMs, reason, standIn }) {
      write({
        id,
        event: "retryScheduled",
        attempt,
        requestId,
        delayMs,
        reason: enumName("REASON", reason),
        standIn,
      });
    },
    onError(event) {
      emit("onError")(event);
      if (command.hookThrows) throw new Error("the hook failed");
      return { circuitOpen: command.circuitOpen };
    },
  };
}

function send(fetcher, { url, method, headers, body, oneShot }, signal) {
  const sent = oneShot ? { body: new Blob([body]).stream(), duplex: "half" } : { body: body || undefined };
  return fetcher(url, { method, headers, redirect: "manual", signal, ...sent });
}

/** Each way to call fills in `seen`, so that what came before an error is kept. */
const ways = {
  async http(decider, command, signal, seen) {
    const response = await send(decider.fetchWith(optionsFor(command)), command, signal);
    Object.assign(seen, {
      status: response.status,
      headers: response.headers,
      decision: decisionOf(response),
      route: routeOf(response),
    });
    for await (const chunk of response.body ?? []) {
      if (seen.chunks.push(chunk) === 1) write({ id: command.id, event: "output" });
    }
  },
  async retry(decider, command, signal, seen) {
    const attempt = async ({ signal }) => {
      Object.assign(seen, { status: undefined, headers: undefined, chunks: [] });
      const response = await send(fetch, command, signal);
      const { status, headers } = response;
      const body = Buffer.from(await response.arrayBuffer());
      Object.assign(seen, { status, headers, chunks: [body] });
      if (status >= 400) throw Object.assign(new Error(`HTTP ${status}`), { status, headers, body: body.toString() });
    };
    await decider.retry(attempt, { ...optionsFor(command), signal });
  },
  async decide(
    decider,
    { facts, requestId, provider, model, context, nonIdempotent, circuitOpen, deadlineMs },
    signal,
    seen,
  ) {
    const options = {
      requestId,
      provider,
      model,
      context,
      nonIdempotent,
      circuitOpen,
      remainingMs: deadlineMs,
    };
    seen.decision = await decider.decide({ ...facts, ...options }, { signal });
  },
};

async function call(command) {
  const abort = new AbortController();
  running.set(command.id, abort);
  const seen = { chunks: [] };
  try {
    await ways[command.via](clientFor(command), command, abort.signal, seen);
  } catch (error) {
    seen.error = String(error);
    seen.decision ??= decisionOf(error);
    seen.route ??= routeOf(error);
  }
  running.delete(command.id);
  const { status, headers, chunks, error, decision, route } = seen;
  write({
    ...{ id: command.id, event: "done", status, error, route },
    headers: headers && Object.fromEntries(headers),
    body: Buffer.concat(chunks).toString("base64"),
    decision: decision && {
      ...decision,
      action: enumName("ACTION", decision.action),
      reason: enumName("REASON", decision.reason),
      failureClass: enumName("FAILURE_CLASS", decision.failureClass),
      scope: enumName("SCOPE", decision.scope),
    },
  });
}

for await (const line of createInterface({ input: process.stdin })) {
  const command = JSON.parse(line);
  if (command.op === "cancel") running.get(command.id)?.abort();
  else void call(command);
}
