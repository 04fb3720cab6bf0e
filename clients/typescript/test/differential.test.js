// Runs seeded series of faults through a bare SDK and through a wrapped one on the built-in policy. Wherever the bare
// SDK gets an answer, we must; a success is never sent again; and a creating call is never sent more often.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import Anthropic from "@anthropic-ai/sdk";
import OpenAI, { toFile } from "openai";
import { decisionOf } from "retry-decider";
import { newPrivateClient, seededRandom, startProvider } from "./harness.js";

const SEED = Number(process.env.SEED ?? 1);
const RANDOM_SERIES_PER_CALL = 12;
const CONCURRENCY = 60;

const provider = await startProvider();
after(() => provider.stop());

const json = (body, status = 200) => ({
  status,
  headers: { "content-type": "application/json" },
  body: JSON.stringify(body),
});

/** Any call may meet these. */
const FAULTS = {
  ...Object.fromEntries([400, 401, 404, 408, 409, 429, 500, 502, 503, 504, 529].map((status) => [status, { status }])),
  "rate limit": { error: "rate_limit" },
  overload: { error: "overloaded" },
  "empty account": { error: "no_credit" },
  "hint in seconds": { status: 429, headers: { "retry-after": "1" } },
  "hint that is no time": { status: 503, headers: { "retry-after": "soon" } },
  "told to retry": { status: 400, headers: { "x-should-retry": "true" } },
  "told not to retry": { status: 500, headers: { "x-should-retry": "false" } },
  "error page": { status: 502, headers: { "content-type": "text/html" }, body: "<h1>Bad gateway</h1>" },
  "dropped connection": { fault: "reset" },
  hang: { fault: "pause" },
};
const brokenJson = (step) => ({ headers: { "content-type": "application/json" }, stream: ['{"id": ', step] });
/** These come with the status 200, so to a creating call they would be its success. */
const READ_FAULTS = { "cut answer": brokenJson("reset"), "stalled answer": brokenJson("pause") };
const ANSWER_FAULTS = {
  ...READ_FAULTS,
  "error in a 200": json({ error: { code: 503, message: "Overloaded" } }),
  "blank 200": { ...json(0), body: " \n" },
};
const STREAM_FAULTS = {
  "error event": { stream: ["open", "error"] },
  "cut before output": { stream: ["open", "reset"] },
  "cut after output": { stream: ["open", "text", "reset"] },
};
/** The Anthropic SDK would sleep through this one. */
const OPENAI_FAULTS = { "hint of a day": { status: 429, headers: { "retry-after": "86400" } } };

/** Where we fail on purpose though the bare SDK gets an answer. `fault` is the one that ended our call. */
const DELIBERATE_DIFFERENCES = {
  "an empty account is not retried, since waiting does not refill it": ({ fault, decision }) =>
    fault === "empty account" && decision.failureClass === "quota",
  "a creating call is not sent again once the work may have begun, since it could be paid for twice": (ending) =>
    ending.call.creates && ending.decision.reason === "unsafe_replay",
  "a named wait of hours ends the call with the provider's error, where the bare SDK retries before it": (ending) =>
    ending.fault === "hint of a day" && ending.decision.hintMs === 86_400_000,
};

const model = "mock";
const messages = [{ role: "user", content: "Hi" }];
const chatAnswer = (content, finish_reason, rest) =>
  json({ choices: [{ index: 0, message: { role: "assistant", content }, finish_reason }], ...rest });
const CREATED = [
  json({ id: "Hello" }),
  json({ id: "Hello", status: "queued", error: { code: null, message: null } }),
  json({ id: "Hello", status: "failed", error: { code: "server_error", message: "Try again" } }),
];

async function join(stream, textOf) {
  let text = "";
  for await (const event of await stream) text += textOf(event) ?? "";
  return text;
}

const creating = (Sdk, create) => ({ Sdk, creates: true, successes: CREATED, run: async (c) => (await create(c)).id });

/** Each `run` gives "Hello" if it got the answer. */
const CALLS = {
  chat: {
    Sdk: OpenAI,
    faults: { ...ANSWER_FAULTS, "failed finish": chatAnswer("", "insufficient_system_resource") },
    successes: [
      {},
      chatAnswer("Hello", "length"),
      chatAnswer("Hello", "content_filter"),
      chatAnswer("Hello", "stop", { error: { code: 0, message: "" } }),
    ],
    run: async (c) => (await c.chat.completions.create({ model, messages })).choices[0].message.content,
  },
  "chat stream": {
    Sdk: OpenAI,
    faults: { ...STREAM_FAULTS, "failed finish": { stream: ["open", "failedFinish"] } },
    successes: [{}, { stream: ["comment", "open", "text", "close", "comment"] }],
    run: (c) => join(c.chat.completions.create({ model, messages, stream: true }), (e) => e.choices[0].delta.content),
  },
  "responses stream": {
    Sdk: OpenAI,
    faults: STREAM_FAULTS,
    run: (c) => join(c.responses.create({ model, input: "Hi", stream: true }), (event) => event.delta),
  },
  transcription: {
    Sdk: OpenAI,
    successes: [json({ text: "Hello" })],
    run: async (c) => (await c.audio.transcriptions.create({ model, file: await someFile() })).text,
  },
  "job's state": {
    Sdk: OpenAI,
    faults: READ_FAULTS,
    successes: CREATED,
    run: async (c) => (await c.fineTuning.jobs.retrieve("j")).id,
  },
  job: creating(OpenAI, (c) => c.fineTuning.jobs.create({ model, training_file: "f" })),
  file: creating(OpenAI, async (c) => c.files.create({ file: await someFile(), purpose: "batch" })),
  "background response": creating(OpenAI, (c) => c.responses.create({ model, input: "Hi", background: true })),
  message: {
    Sdk: Anthropic,
    faults: ANSWER_FAULTS,
    run: async (c) => (await c.messages.create({ model, messages, max_tokens: 8 })).content[0].text,
  },
  "message stream": {
    Sdk: Anthropic,
    faults: STREAM_FAULTS,
    run: (c) => join(c.messages.create({ model, messages, max_tokens: 8, stream: true }), (e) => e.delta?.text),
  },
  "batch's state": {
    Sdk: Anthropic,
    faults: READ_FAULTS,
    successes: CREATED,
    run: async (c) => (await c.messages.batches.retrieve("b")).id,
  },
  batch: creating(Anthropic, (c) => c.messages.batches.create({ requests: [] })),
};

function someFile() {
  return toFile(Buffer.from("data"), "file.bin");
}

/** For each call: no fault, each fault alone, and random series of two or three. */
function* allSeries() {
  const below = seededRandom(SEED);
  const pick = (list) => list[below(list.length)];
  for (const [name, call] of Object.entries(CALLS)) {
    const replies = { ...FAULTS, ...call.faults, ...(call.Sdk === OpenAI && OPENAI_FAULTS) };
    const names = Object.keys(replies);
    const successes = call.successes ?? [{}];
    const seriesOf = (faults, success) => ({
      name,
      call,
      faults,
      replies: [...faults.map((f) => replies[f]), success],
    });
    for (const success of successes) yield seriesOf([], success);
    for (const fault of names) yield seriesOf([fault], pick(successes));
    for (let i = 0; i < RANDOM_SERIES_PER_CALL; i++) {
      yield seriesOf([pick(names), pick(names), pick(names)].slice(below(2)), pick(successes));
    }
  }
}

async function outcomeOf({ call, replies }, timeout, fit) {
  const { url, requests } = await provider.script(...replies);
  const sdk = fit(new call.Sdk({ baseURL: `${url}/v1`, apiKey: "key", timeout, logLevel: "off" }));
  const result = await call.run(sdk).catch((error) => error);
  return { answered: result === "Hello", decision: decisionOf(result), sent: await requests() };
}

/** Gives the harm that was done, or the deliberate difference, or neither. */
async function compare(series, decider, timeout) {
  const { call, faults } = series;
  const [bare, ours] = await Promise.all([
    outcomeOf(series, timeout, (sdk) => sdk),
    outcomeOf(series, timeout, (sdk) => decider.wrap(sdk)),
  ]);
  if (ours.sent > faults.length + 1) return { harm: "a success was sent again" };
  // We may outlast more refusals than the bare SDK does, but a refused call has created nothing.
  const timesBegun = ({ sent }) => series.replies.slice(0, sent).filter(mayHaveBegun).length;
  if (call.creates && timesBegun(ours) > Math.max(timesBegun(bare), 1)) return { harm: "it was created more often" };
  if (ours.answered || !bare.answered) return {};
  const ending = { call, fault: faults[ours.sent - 1], decision: ours.decision ?? {} };
  const [difference] = Object.entries(DELIBERATE_DIFFERENCES).find(([, applies]) => applies(ending)) ?? [];
  return difference ? { difference } : { harm: `the call was lost: ${ours.decision?.message}` };
}

/** Whether the provider may have done the work, as opposed to refusing it. */
function mayHaveBegun({ error, status = 200 }) {
  const isRefusal = (status >= 400 && status < 500 && status !== 408) || status === 503 || status === 529;
  return !error && !isRefusal;
}

test(`no call is worse off than under the bare SDK (SEED=${SEED})`, async () => {
  const { decider } = newPrivateClient("builtin", { skipWaits: true });
  const pending = allSeries();
  const harms = [];
  const differences = new Set();
  async function work() {
    for (const series of pending) {
      let result = await compare(series, decider, 1000);
      // On a busy machine a short timeout can end a healthy attempt, so harm counts only if it comes again.
      if (result.harm) result = await compare(series, decider, 8000);
      if (result.harm) harms.push(`${series.name} after [${series.faults}]: ${result.harm}`);
      if (result.difference) differences.add(result.difference);
    }
  }
  await Promise.all(Array.from({ length: CONCURRENCY }, work));
  assert.deepEqual(harms, []);
  assert.deepEqual(differences, new Set(Object.keys(DELIBERATE_DIFFERENCES)));
});
