import assert from "node:assert/strict";
import { after, describe, test } from "node:test";
import { decisionOf } from "retry-decider";
import { errorOf, newClient, startDecider, startProvider } from "./harness.js";
import { sdks } from "./sdks.js";

const [server, provider] = await Promise.all([startDecider(), startProvider()]);
after(() => [server, provider].forEach(({ stop }) => stop()));

async function setUp(sdk, settings, ...replies) {
  const { url, requests } = await provider.script(...replies);
  const client = newClient(server.address);
  return { ...client, ...sdk.connect(url, client.decider, settings), url, requests };
}

describe("real SDKs", { concurrency: true }, () => {
  for (const [name, sdk] of Object.entries(sdks)) {
    for (const maxRetries of [0, undefined]) {
      describe(`${name}, own retries ${maxRetries === 0 ? "off" : "left on"}`, { concurrency: true }, () => {
        const run = (...replies) => setUp(sdk, { maxRetries }, ...replies);

        test("rides out a rate limit", async () => {
          const { plain, requests, waits } = await run(...Array(3).fill({ error: "rate_limit" }), {});
          assert.equal(await plain(), "Hello");
          assert.equal(await requests(), 4);
          assert.match(waits[0], /attempt 1 failed; retrying in 20 ms \(rate_limit, server_hint\)/);
        });

        for (const kind of ["plain", "stream"]) {
          test(`stops at once on an empty account (${kind})`, async () => {
            const call = await run({ error: "no_credit" });
            const error = await errorOf(call[kind]());
            assert.ok(error instanceof sdk.NoCredit, error);
            assert.match(error.message, /quota|credit balance/);
            assert.equal(decisionOf(error).advice, "add_credit");
            assert.equal(await call.requests(), 1);
          });
        }

        test("recovers from an overload at the start of a stream", async () => {
          const { stream, requests } = await run({ stream: ["open", "error"] }, {});
          assert.equal(await stream(), "Hello");
          assert.equal(await requests(), 2);
        });

        test("does not pass off a cut stream as complete", async () => {
          const { stream, requests } = await run({ stream: ["open", "text"] }, {});
          await assert.rejects(stream());
          assert.equal(await requests(), 1);
        });

        for (const reply of [{ error: "overloaded" }, { fault: "reset" }]) {
          test(`does not multiply the retries of ${JSON.stringify(reply)}`, async () => {
            const { plain, requests, warnings } = await run(reply);
            assert.equal(decisionOf(await errorOf(plain())).reason, "retries_exhausted");
            assert.equal(await requests(), 4);
            assert.deepEqual(warnings, []);
          });
        }

        test("does not multiply the retries of an overload in every stream", async () => {
          const { stream, requests } = await run({ stream: ["open", "error"] });
          assert.equal(decisionOf(await errorOf(stream())).reason, "retries_exhausted");
          assert.equal(await requests(), 4);
        });
      });
    }

    test(`${name}: decide and retry read the bare SDK's errors`, async () => {
      const { url, requests } = await provider.script({ error: "rate_limit" }, { error: "no_credit" });
      const { decider, waits } = newClient(server.address);
      const error = await errorOf(decider.retry(() => sdk.connect(url, undefined, { maxRetries: 0 }).plain()));
      assert.match(waits[0], /20 ms \(rate_limit, server_hint\)/);
      assert.equal(decisionOf(error).failureClass, "quota");
      assert.equal((await decider.decide({ attempt: 1, error })).failureClass, "quota");
      assert.equal(await requests(), 2);
    });

    test(`${name}: withOptions reaches through the SDK, and its signal ends a wait`, async () => {
      const { decider, plain, requests } = await setUp(sdk, {}, { status: 500 });
      const abort = new AbortController();
      const events = [];
      const onRetryScheduled = (event) => events.push(event) && setImmediate(() => abort.abort());
      const options = {
        context: { patient: "true" },
        requestId: "r1",
        signal: abort.signal,
        onRetryScheduled,
      };
      await assert.rejects(decider.withOptions(options, plain));
      assert.deepEqual(
        events.map(({ requestId, delayMs }) => [requestId, delayMs]),
        [["r1", 60_000]],
      );
      assert.equal(await requests(), 1);
    });
  }

  test("the Vercel AI SDK with fetch alone and its retries on gets one warning", async () => {
    const reply = { error: "no_credit", headers: { "retry-after-ms": "1" } };
    const { plain, warnings } = await setUp(sdks["vercel chat"], { wrapped: false }, reply);
    assert.equal(decisionOf(await errorOf(plain())).failureClass, "quota");
    assert.equal(warnings.length, 1);
    assert.match(warnings[0], /maxRetries: 0/);
  });

  test("a wait that would outlast the OpenAI SDK's timeout gives the provider's error", async () => {
    const reply = { status: 429, headers: { "retry-after": "50" } };
    const { plain } = await setUp(sdks["openai chat"], { maxRetries: 0 }, reply);
    const error = await errorOf(plain({ timeout: 30_000 }));
    assert.deepEqual([error.status, decisionOf(error).reason], [429, "deadline"]);
  });

  test("the Anthropic SDK's timeout for one attempt is retried as a timeout", async () => {
    const { plain, waits } = await setUp(sdks.anthropic, { maxRetries: 0 }, { fault: "pause" }, {});
    assert.equal(await plain({ timeout: 3000 }), "Hello");
    assert.match(waits[0], /\(timeout, backoff\)/);
  });

  test("the Anthropic SDK's timeout also ends an answer that stalls under the middleware", async () => {
    const stalled = { headers: { "content-type": "application/json" }, stream: ['{"id": ', "pause"] };
    const { plain, waits } = await setUp(sdks.anthropic, { maxRetries: 0 }, stalled, {});
    assert.equal(await plain({ timeout: 3000 }), "Hello");
    assert.match(waits[0], /\(timeout, backoff\)/);
  });

  test("retry around an SDK that has our fetch adds no attempts", async () => {
    for (const reply of [{ error: "overloaded" }, { fault: "reset" }]) {
      const { decider, plain, requests } = await setUp(sdks["openai chat"], { maxRetries: 0 }, reply);
      await assert.rejects(decider.retry(() => plain()));
      assert.equal(await requests(), 4);
    }
  });

  for (const [name, sdk] of Object.entries(sdks)) {
    test(`${name}: retry repeats neither a stream's output nor our fetch's attempts`, async () => {
      for (const [steps, sent, reason] of [
        [["open", "text"], 1, "unsafe_replay"],
        [["open", "text", "error"], 1, "unsafe_replay"],
        [["open", "error"], 4, "retries_exhausted"],
      ]) {
        const { decider, stream, requests } = await setUp(sdk, { maxRetries: 0 }, { stream: steps });
        const result = await decider.retry(() => stream()).catch((error) => decisionOf(error).reason);
        assert.equal(await requests(), sent);
        // OpenAI's SDK yields a `response.failed` after output as an event, and throws nothing.
        if (name !== "openai responses" || sent > 1) assert.equal(result, reason);
      }
    });
  }

  test("retry resumes a cut stream only if the policy says so", async () => {
    for (const [context, expected] of [
      [{ resumable: "true" }, "resumed Hello"],
      [{}, "unsafe_replay"],
    ]) {
      const { decider, stream } = await setUp(sdks.anthropic, {}, { stream: ["open", "text"] }, {});
      const attempt = async ({ markOutputStarted, resume }) => {
        markOutputStarted();
        return `${resume ? "resumed" : "first"} ${await stream()}`;
      };
      assert.equal(await decider.retry(attempt, { context }).catch((error) => decisionOf(error).reason), expected);
    }
  });
});
