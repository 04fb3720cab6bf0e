// An application's own test, under Jest with no configuration.
/* global test, expect */
const { Decider, decisionOf } = require("retry-decider");

const failure = (code) => new Response(JSON.stringify({ error: { code } }), { status: 429 });

test.each([{}, { policy: "builtin" }])(
  "a rate limit is retried and an empty account is not (%j)",
  async (options) => {
    const decider = new Decider({ ...options, skipWaits: true, decisionTimeoutMs: 10_000, logger: { info() {} } });
    const responses = [failure("rate_limit_exceeded"), failure("insufficient_quota")];
    const send = decider.fetchWith({ fetch: async () => responses.shift() });
    const response = await send("http://provider.test/v1/chat/completions", { method: "POST", body: "{}" });
    expect([decisionOf(response).failureClass, responses.length]).toEqual(["quota", 0]);
    await decider.close();
  },
  60_000,
);
