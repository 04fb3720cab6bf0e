// An application that has only the packed tarball. `make test-package` type-checks it against the
// real SDKs, outside the checkout, and runs it.
import assert from "node:assert/strict";
import { createOpenAI } from "@ai-sdk/openai";
import Anthropic from "@anthropic-ai/sdk";
import { generateText, wrapLanguageModel } from "ai";
import OpenAI from "openai";
import { Decider, noSdkRetries, type Decision } from "retry-decider";

const [baseURL, apiKey, model] = [process.argv[2], "key", "mock"];
const messages = [{ role: "user" as const, content: "Hi" }];
const decisions: Decision[] = [];
const decider = new Decider({
  decisionTimeoutMs: 10_000,
  onRetryScheduled: ({ decision }) => decisions.push(decision),
});

const openai = new OpenAI({ baseURL, apiKey, fetch: decider.fetch, maxRetries: 0 });
await openai.chat.completions.create({ model, messages });

const anthropic = new Anthropic({ baseURL, apiKey, middleware: [decider.middleware], maxRetries: 0 });
await anthropic.messages.create({ model, messages, max_tokens: 16 });

const provider = createOpenAI({ baseURL, apiKey, fetch: decider.fetch });
await generateText({
  model: wrapLanguageModel({ model: provider(model), middleware: noSdkRetries }),
  messages,
});

assert.deepEqual(
  decisions.map(({ failureClass }) => failureClass),
  ["rate_limit", "rate_limit", "rate_limit"],
);
// @ts-expect-error The package's types are in force, and not `any`.
assert.notEqual(decisions[0]?.action === "wait", true);
