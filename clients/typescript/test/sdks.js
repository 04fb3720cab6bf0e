// Each real SDK behind one interface: `connect(url, decider, settings)` gives `plain` and `stream`,
// which resolve with the model's text. Without a decider, it is the bare SDK.
import { createOpenAI } from "@ai-sdk/openai";
import Anthropic from "@anthropic-ai/sdk";
import { APICallError, generateText, streamText, wrapLanguageModel } from "ai";
import OpenAI from "openai";
import { noSdkRetries } from "retry-decider";

const model = "mock";
const messages = [{ role: "user", content: "Hi" }];

async function join(stream, textOf) {
  let text = "";
  for await (const event of await stream) text += textOf(event) ?? "";
  return text;
}

const openai = (baseURL, decider, settings) =>
  new OpenAI({ baseURL, apiKey: "key", fetch: decider?.fetch, ...settings });

function vercel(api) {
  return {
    NoCredit: APICallError,
    connect(baseURL, decider, { maxRetries, wrapped = decider && maxRetries !== 0 } = {}) {
      const bare = createOpenAI({ baseURL, apiKey: "key", fetch: decider?.fetch })[api](model);
      const call = {
        model: wrapped ? wrapLanguageModel({ model: bare, middleware: noSdkRetries }) : bare,
        messages,
        maxRetries,
      };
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
}

/** The same calls as `sdk` makes, through a client that `wrap` has fitted. */
function wrapped(sdk, Sdk) {
  return {
    ...sdk,
    connect(baseURL, decider, settings) {
      const bare = new Sdk({ baseURL, apiKey: "key", ...settings });
      return sdk.callsOf(decider?.wrap(bare) ?? bare);
    },
  };
}

export const sdks = {
  "openai chat": {
    NoCredit: OpenAI.RateLimitError,
    connect(...args) {
      return this.callsOf(openai(...args));
    },
    callsOf({ chat: { completions: api } }) {
      return {
        plain: async (options) => (await api.create({ model, messages }, options)).choices[0].message.content,
        stream: () => join(api.create({ model, messages, stream: true }), (chunk) => chunk.choices[0].delta.content),
      };
    },
  },
  "openai responses": {
    NoCredit: OpenAI.RateLimitError,
    connect(...args) {
      const api = openai(...args).responses;
      return {
        plain: async () => (await api.create({ model, input: messages })).output_text,
        stream: () => join(api.create({ model, input: messages, stream: true }), (event) => event.delta),
      };
    },
  },
  anthropic: {
    NoCredit: Anthropic.BadRequestError,
    connect(baseURL, decider, settings) {
      const middleware = decider && [decider.middleware];
      return this.callsOf(new Anthropic({ baseURL, apiKey: "key", middleware, ...settings }));
    },
    callsOf({ messages: api }) {
      const request = { model, messages, max_tokens: 16 };
      return {
        plain: async (options) => (await api.create(request, options)).content[0].text,
        stream: () => join(api.create({ ...request, stream: true }), (event) => event.delta?.text),
      };
    },
  },
  "vercel chat": vercel("chat"),
  "vercel responses": vercel("responses"),
};
sdks["openai wrapped"] = wrapped(sdks["openai chat"], OpenAI);
sdks["anthropic wrapped"] = wrapped(sdks.anthropic, Anthropic);
