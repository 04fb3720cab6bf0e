// Compares `decider decide` on DSH's settings with the real dsh-llm-retry, over a seeded grid.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { Context } from "@deepseek-ai/cordis";
import { resolveRetryPolicy } from "@deepseek-ai/dsh-llm";
import { apply } from "@deepseek-ai/dsh-llm-retry";
import { DECIDER, save } from "./support/servers.js";

const PROVIDERS = 200;
const MAX_ATTEMPTS = 12;

/**
 * Failures as DSH's DeepSeek adapter words them. A fourth entry is a known difference: the decider
 * goes by what happened, so it also retries the failure where that code is listed.
 */
const FAILURES = [
  ["RATE_LIMIT", 429, "inference tpm exhausted"],
  ["SERVER", 500, "DeepSeek API error (HTTP 500)"],
  ["SERVER", 503, "The server is overloaded"],
  ["SERVER", 504, "DeepSeek API error (HTTP 504)", "TIMEOUT"],
  ["TIMEOUT", 0, "DeepSeek stream idle timeout after 300000ms"],
  ["TRANSPORT", 0, "DeepSeek API request to https://llm.example.com failed"],
  ["EMPTY_RESPONSE", 0, "model returned a completed response with no content"],
  ["AUTH", 401, "Incorrect API key provided"],
  ["QUOTA", 402, "Insufficient Balance"],
  ["QUOTA", 429, "You exceeded your current quota, please check your plan and billing details."],
  ["INVALID_REQUEST", 400, "temperature must be at most 2"],
  ["CONTEXT_WINDOW_EXCEEDED", 400, "This model's maximum context length is 65536 tokens"],
  ["HTTP_404", 404, "DeepSeek API error (HTTP 404)"],
  ["HTTP_408", 408, "DeepSeek API error (HTTP 408)", "TIMEOUT"],
  ["HTTP_422", 422, "DeepSeek API error (HTTP 422)", "INVALID_REQUEST"],
  ["STREAM_CLOSED", 0, "SSE stream ended without [DONE]", "TRANSPORT"],
  ["MALFORMED_RESPONSE", 0, "malformed SSE payload: {"],
  ["MISSING_CREDENTIAL", 0, 'llm-deepseek: no API key for provider route "deepseek-official"', "AUTH"],
  ["UNKNOWN", 0, "LLM adapter failed"],
].map(([code, status, message, alsoUnder]) => ({ code, status, message, alsoUnder }));

let seed = Number(process.env.SEED ?? 1);
const random = () => (seed = (seed * 48271) % 0x7fffffff) / 0x7fffffff;
const pick = (...values) => values[Math.floor(random() * values.length)];

function randomPolicy() {
  const codes = FAILURES.filter(() => random() < 0.4).map(({ code }) => code);
  return {
    mode: pick("normal", "normal", "always"),
    maxRetries: pick(undefined, 0, 1, 3, 8, 999_999_999_999),
    retryableCodes: pick(undefined, [...new Set([...codes, pick(...FAILURES).code])]),
    backoff: pick(undefined, {
      initialDelayMs: pick(undefined, 1, 333, 1000),
      maxDelayMs: pick(undefined, 1000, 60_000, 18_000_000),
      jitterRatio: pick(undefined, 0, 0.25, 1),
    }),
  };
}

/** Returns a function that fails one step again, and gives dsh-llm-retry's delay if it retries. */
function stepIn(ctx, provider, retryPolicy) {
  const events = [];
  return async (failure) => {
    const turn = new AbortController();
    const earlier = events.length;
    // The delay is logged before the wait, which the abort then skips.
    const append = (type, data) => (events.push({ type, data }), turn.abort());
    const error = {
      agent: { session: { events, append } },
      turn: 1,
      step: 1,
      provider,
      failure,
      retryPolicy,
    };
    await ctx.waterfall("agent/request-error", { ...error, signal: turn.signal }, async () => undefined);
    return events[earlier]?.data.delayMs;
  };
}

/** Repeats each failure at each provider until DSH gives up. Its least and greatest draws give its range. */
async function* grid(providers) {
  const contexts = [0, 1].map((draw) => {
    const ctx = new Context();
    apply(ctx, {}, { random: () => draw });
    return ctx;
  });
  for (const [provider, { retryPolicy }] of Object.entries(providers)) {
    const stock = resolveRetryPolicy(retryPolicy, provider);
    for (const failure of FAILURES) {
      const codes = stock.retryableCodes;
      const widened = codes?.includes(failure.alsoUnder) && !codes.includes(failure.code);
      const policy = widened ? { ...stock, retryableCodes: [failure.code] } : stock;
      const steps = contexts.map((ctx) => stepIn(ctx, provider, policy));
      for (let attempt = 1; attempt <= MAX_ATTEMPTS; attempt++) {
        const hint = pick(undefined, pick(undefined, 1, 8515, policy.maxDelayMs, policy.maxDelayMs + 1));
        const [least, most] = await Promise.all(steps.map((fail) => fail({ ...failure, providerRetryAfterMs: hint })));
        yield { provider, policy, failure, attempt, hint, widened, least, most };
        if (least === undefined) break;
      }
    }
  }
}

function decide(settings, cases) {
  const requests = cases.map(({ provider, failure: { code, status, message }, attempt, hint }, i) => ({
    provider,
    attempt,
    status,
    body: JSON.stringify({ error: { code, message } }),
    retryAfter: hint && `${hint}ms`,
    requestId: `call-${i}`,
    // DSH's schedule takes no notice of a crowd, so its translation must not.
    ...pick({}, { waiting: 30, recentAttempts: 50, recentFailures: 50 }),
  }));
  const options = {
    input: requests.map((r) => JSON.stringify(r)).join("\n"),
    encoding: "utf8",
    maxBuffer: Infinity,
  };
  const output = execFileSync(DECIDER, ["decide", "--policy", save("settings.yaml", settings)], options);
  return output.trim().split("\n").map(JSON.parse);
}

test("the verdicts are dsh-llm-retry's, and the delays lie in its range", async (t) => {
  const entries = Array.from({ length: PROVIDERS }, (_, i) => [`p${i}`, { retryPolicy: randomPolicy() }]);
  const providers = Object.fromEntries(entries);
  const cases = await Array.fromAsync(grid(providers));
  const decisions = decide({ "llm-pi-ai": { providers } }, cases);
  const differences = cases
    .map((expected, i) => ({ ...expected, decision: decisions[i] }))
    .filter(({ least, most, decision: { action, delayMs = 0 } }) =>
      least === undefined
        ? action !== "ACTION_FAIL"
        : action !== "ACTION_RETRY" || delayMs < Math.floor(least) || delayMs > Math.ceil(most),
    );
  const retries = cases.filter(({ least }) => least !== undefined).length;
  const widened = cases.filter((expected) => expected.widened).length;
  t.diagnostic(`${cases.length} cases: ${retries} retries, ${widened} under a known difference`);
  assert.ok(retries > 0 && retries < cases.length);
  assert.deepEqual(differences.slice(0, 3), []);
});
