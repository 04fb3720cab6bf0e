// Runs each recipe of docs/frameworks.md with the real package. The policy allows 3 retries.
import assert from "node:assert/strict";
import { after, describe, test } from "node:test";
import { createOpenAI } from "@ai-sdk/openai";
import { GoogleGenAI } from "@google/genai";
import { ChatAnthropic } from "@langchain/anthropic";
import { MessagesAnnotation, START, StateGraph } from "@langchain/langgraph";
import { ChatOpenAI, OpenAIEmbeddings } from "@langchain/openai";
import { embed, generateText, streamText, wrapEmbeddingModel, wrapLanguageModel } from "ai";
import { decisionOf, noSdkRetries } from "../../dist/index.js";
import { errorOf, newClient, startDecider, startProvider } from "../harness.js";

const [server, provider] = await Promise.all([startDecider(), startProvider()]);
after(() => [server, provider].forEach(({ stop }) => stop()));

const [model, apiKey] = ["mock", "key"];
const OVERLOADED = { error: "overloaded" };
const NO_CREDIT = {
  status: 429,
  headers: { "content-type": "application/json" },
  body: '{"error":{"code":"insufficient_quota"}}',
};

async function join(stream, textOf) {
  let text = "";
  for await (const item of await stream) text += textOf(item) ?? "";
  return text;
}

const chatOpenAI = (baseURL, decider, maxRetries) =>
  new ChatOpenAI({ model, apiKey, maxRetries, configuration: { baseURL, fetch: decider.fetch } });

const langChainCalls = (llm) => ({
  plain: async () => (await llm.invoke("Hi")).text,
  stream: () => join(llm.stream("Hi"), (chunk) => chunk.text),
});

function graphOf(llm, retryPolicy) {
  const node = async ({ messages }) => ({ messages: [await llm.invoke(messages)] });
  return new StateGraph(MessagesAnnotation).addNode("model", node, { retryPolicy }).addEdge(START, "model").compile();
}

const google = (baseUrl, decider, rest) =>
  new GoogleGenAI({ apiKey, httpOptions: { baseUrl, fetch: decider.fetch, ...rest } });

/** Each gives `plain` and `stream`, which resolve with the model's text. */
const recipes = {
  "LangChain with OpenAI": (url, decider) => langChainCalls(chatOpenAI(url, decider, 0)),
  "LangChain with Anthropic"(baseURL, decider) {
    const clientOptions = { baseURL, middleware: [decider.middleware] };
    return langChainCalls(new ChatAnthropic({ model, apiKey, maxTokens: 8, maxRetries: 0, clientOptions }));
  },
  LangGraph(url, decider) {
    const graph = graphOf(chatOpenAI(url, decider, 0), { retryOn: (error) => !decisionOf(error) });
    const input = { messages: ["Hi"] };
    return {
      plain: async () => (await graph.invoke(input)).messages.at(-1).text,
      stream: () => join(graph.stream(input, { streamMode: "messages" }), ([chunk]) => chunk.text),
    };
  },
  "google-genai"(url, decider) {
    const { models } = google(url, decider);
    const request = { model, contents: "Hi" };
    return {
      plain: async () => (await decider.retry(() => models.generateContent(request))).text,
      stream: () =>
        join(
          decider.retry(() => models.generateContentStream(request)),
          (chunk) => chunk.text,
        ),
    };
  },
  "Vercel AI SDK"(baseURL, decider) {
    const openai = createOpenAI({ baseURL, apiKey, fetch: decider.fetch });
    const call = { model: wrapLanguageModel({ model: openai(model), middleware: noSdkRetries }), prompt: "Hi" };
    return {
      plain: async () => (await generateText(call)).text,
      stream: () =>
        join(streamText({ ...call, onError() {} }).fullStream, (part) => {
          if (part.type === "error") throw part.error;
          return part.text;
        }),
    };
  },
};

async function setUp(...replies) {
  return { ...(await provider.script(...replies)), ...newClient(server.address) };
}

for (const [name, recipe] of Object.entries(recipes)) {
  describe(name, { concurrency: true }, () => {
    for (const kind of ["plain", "stream"]) {
      async function run(...replies) {
        const { url, decider, sent, warnings } = await setUp(...replies);
        const call = recipe(url, decider)[kind];
        const result = await call().catch((error) => error);
        assert.deepEqual(warnings, []);
        return { result, sent: await sent() };
      }

      const hidden = kind === "stream" ? { stream: ["open", "error"] } : { ...OVERLOADED, status: 200 };
      for (const reply of [OVERLOADED, { fault: "reset" }, hidden]) {
        test(`${kind}: a lasting ${JSON.stringify(reply)} gets the policy's 4 requests`, async () => {
          const { result, sent } = await run(reply);
          assert.deepEqual([decisionOf(result)?.reason, sent.length], ["retries_exhausted", 4], result);
        });
      }

      test(`${kind}: an empty account gets one request`, async () => {
        const { result, sent } = await run(NO_CREDIT);
        assert.deepEqual([decisionOf(result)?.failureClass, sent.length], ["quota", 1], result);
      });

      test(`${kind}: Retry-After is kept`, async () => {
        const { result, sent } = await run({ status: 429, headers: { "retry-after": "1" } }, {});
        assert.equal(result, "Hello");
        assert.ok(sent[1].atMs - sent[0].atMs >= 998);
      });
    }
  });
}

describe("embeddings get the policy's 4 requests", { concurrency: true }, () => {
  for (const [name, call] of Object.entries({
    LangChain: (baseURL, { fetch }) =>
      new OpenAIEmbeddings({ apiKey, maxRetries: 0, configuration: { baseURL, fetch } }).embedQuery("Hi"),
    "Vercel AI SDK"(baseURL, { fetch }) {
      const bare = createOpenAI({ baseURL, apiKey, fetch }).embeddingModel(model);
      return embed({ model: wrapEmbeddingModel({ model: bare, middleware: noSdkRetries }), value: "Hi" });
    },
  })) {
    test(name, async () => {
      const { url, decider, requests } = await setUp(OVERLOADED);
      const error = await errorOf(call(url, decider));
      assert.deepEqual([decisionOf(error).reason, await requests()], ["retries_exhausted", 4]);
    });
  }
});

describe("an outer layer that retries on top gets one warning", { concurrency: true }, () => {
  for (const [name, remedy, call] of [
    ["LangChain's maxRetries", /maxRetries: 0/, (url, decider) => chatOpenAI(url, decider, 2).invoke("Hi")],
    [
      "LangChain's maxRetries with Anthropic",
      /maxRetries: 0/,
      (baseURL, { middleware }) =>
        new ChatAnthropic({
          model,
          apiKey,
          maxRetries: 1,
          clientOptions: { baseURL, middleware: [middleware] },
        }).invoke("Hi"),
    ],
    [
      "LangGraph's retryPolicy",
      /retryPolicy/,
      (url, decider) => graphOf(chatOpenAI(url, decider, 0), { logWarning: false }).invoke({ messages: ["Hi"] }),
    ],
    [
      "Google's retryOptions",
      /retryOptions/,
      (url, decider) =>
        google(url, decider, { retryOptions: { attempts: 2 } }).models.generateContent({ model, contents: "Hi" }),
    ],
  ]) {
    test(name, async () => {
      const { url, decider, warnings } = await setUp({ status: 503 });
      await assert.rejects(call(url, decider));
      assert.equal(warnings.length, 1);
      assert.match(warnings[0], remedy);
    });
  }
});

test("LangChain's error for a timeout does not make an outer retry multiply the attempts", async () => {
  const { url, decider, waits } = await setUp({ fault: "pause" });
  const llm = chatOpenAI(url, { fetch: decider.fetchWith({ attemptTimeoutMs: 50 }) }, 0);
  const error = await errorOf(decider.retry(() => llm.invoke("Hi")));
  assert.deepEqual([decisionOf(error).failureClass, waits.length], ["timeout", 3]);
});

test("Google's SDK keeps its freedom from Node's limit on a response's headers", async (t) => {
  const { url, decider } = await setUp({});
  const dispatch = t.mock.method(globalThis[Symbol.for("undici.globalDispatcher.1")], "dispatch");
  await google(url, decider).models.generateContent({ model, contents: "Hi" });
  assert.equal(dispatch.mock.calls[0].arguments[0].headersTimeout, 0);
});
