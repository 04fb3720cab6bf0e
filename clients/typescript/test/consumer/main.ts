// An application that has only the packed tarball. `make test-package` type-checks it against the
// real SDKs, outside the checkout, and runs it.
import assert from "node:assert/strict";
import { createOpenAI } from "@ai-sdk/openai";
import Anthropic from "@anthropic-ai/sdk";
import { generateText, wrapEmbeddingModel, wrapLanguageModel } from "ai";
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

const wrapped: OpenAI = decider.wrap(new OpenAI({ baseURL, apiKey }));
await wrapped.chat.completions.create({ model, messages });

async function* words(): AsyncGenerator<string> {
  const answer = await new Anthropic({ baseURL, apiKey, maxRetries: 0 }).messages.create({
    model,
    messages,
    max_tokens: 16,
  });
  yield answer.id;
}
for await (const word of decider.retry(words)) assert.ok(word.length > 0);

const provider = createOpenAI({ baseURL, apiKey, fetch: decider.fetch });
await generateText({
  model: wrapLanguageModel({ model: provider(model), middleware: noSdkRetries }),
  messages,
});

wrapEmbeddingModel({ model: provider.embeddingModel(model), middleware: noSdkRetries });

assert.deepEqual(
  decisions.map(({ failureClass }) => failureClass),
  Array(5).fill("rate_limit"),
);
// @ts-expect-error The package's types are in force, and not `any`.
assert.notEqual(decisions[0]?.action === "wait", true);
