// `dsh --profile headless "task"`, as a user runs it. FULL_LENGTH=1 makes the minute a real one.
import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { after, before, describe, test } from "node:test";
import { Home, piProvider } from "./support/dsh.js";
import { logged, ROOT, save, startDecider, startProvider, TOKEN_LIMIT } from "./support/servers.js";

const FULL_LENGTH = Boolean(process.env.FULL_LENGTH);
const SPEED = FULL_LENGTH ? 1 : 30;

let decider, provider;

before(async () => {
  provider = await startProvider();
  if (FULL_LENGTH) return;
  const builtin = readFileSync(join(ROOT, "decide/policy/builtin.yaml"), "utf8");
  const scaled = builtin.replace(/Ms: .*/g, (times) => times.replace(/\d+/g, (ms) => Math.ceil(ms / SPEED)));
  decider = await startDecider("--policy", save("scaled.yaml", scaled));
});

after(() => Promise.all([decider?.stop(), provider?.stop()]));

function runTask(home, baseURL) {
  home.save("settings.yaml", {
    "agent-default-model": { provider: "mock", model: "flash" },
    "llm-pi-ai": { providers: { mock: piProvider(baseURL) } },
  });
  return home.run("--profile", "headless", "Greet me");
}

/** Runs a task at a provider that refuses for a minute from the first request, then lets the mock answer. */
async function runThroughLimit(t, home) {
  const healthy = await provider.script({});
  const times = [];
  const limiter = createServer((request, response) => {
    times.push(performance.now());
    request.resume();
    if (times.at(-1) - times[0] < 60_000 / SPEED) response.writeHead(TOKEN_LIMIT.status).end(TOKEN_LIMIT.body);
    else response.writeHead(307, { location: healthy.url + request.url }).end();
  });
  await once(limiter.listen(0, "127.0.0.1"), "listening");
  t.after(() => limiter.close());
  const result = await runTask(home, `http://127.0.0.1:${limiter.address().port}`);
  t.diagnostic(`requests at ${times.map((ms) => ((ms - times[0]) / 1000).toFixed(1)).join(", ")} s`);
  return result;
}

describe("a token limit that lasts a minute", { concurrency: true }, () => {
  test("is outlasted with no step but adding the plugin", { skip: !FULL_LENGTH }, async (t) => {
    const home = new Home();
    await home.install();
    const { code, stdout, stderr } = await runThroughLimit(t, home);
    assert.deepEqual([code, stdout], [0, "Hello\n"], stderr);
    assert.match(stderr, /using the plugin's own decider/);
  });

  test("is outlasted on the policy of a decider at the default address", { skip: FULL_LENGTH }, async (t) => {
    const home = new Home();
    home.defaultPort = decider.address.split(":")[1];
    await home.install({});
    const { code, stdout, stderr } = await runThroughLimit(t, home);
    assert.deepEqual([code, stdout], [0, "Hello\n"], stderr);
    assert.match(stderr, /retry-decider: "mock\/flash": .*retry 1 of/);
    assert.doesNotMatch(stderr, /own decider/);
    await logged(1, ({ report }) => report?.success); // sent before DSH exited
  });

  test("ends stock DSH's task", { skip: !FULL_LENGTH }, async (t) => {
    const { code, stderr } = await runThroughLimit(t, new Home());
    assert.equal(code, 1);
    assert.match(stderr, /RATE_LIMIT: .*inference tpm exhausted/);
  });
});

describe("with no server", () => {
  const home = new Home();
  before(() => home.install());

  test("an empty account stops after one request, whatever decider a project's .env names", async () => {
    home.save("workspace/.env", "DECIDER_ADDR=127.0.0.1:0\nDECIDER_BIN=/no/such/program");
    const script = await provider.script({ error: "no_credit" });
    const { code, stderr } = await runTask(home, script.url);
    assert.deepEqual([code, (await script.requests()).length], [1, 1]);
    assert.match(stderr, /own decider.*\nretry-decider: "mock\/flash": .*not retried.*\ndsh: QUOTA: /);
  });

  test("a task moves from DeepSeek's API to another, which has no such level of reasoning", async () => {
    const [broke, healthy] = await Promise.all([provider.script({ error: "no_credit" }), provider.script({})]);
    const first = { provider: "deepseek-official", model: "deepseek-v4-flash" };
    home.save("settings.yaml", {});
    home.configure(
      { routes: [first, { provider: "mock", model: "pro" }] },
      { id: "agent-default-model", config: { ...first, reasoningEffort: "max" } },
      { id: "llm-deepseek", config: { baseURL: broke.url } },
      { id: "llm-pi-ai", config: { providers: { mock: piProvider(healthy.url, { api: "anthropic-messages" }) } } },
    );
    const { code, stdout, stderr } = await home.run("--profile", "headless", "Greet me");
    assert.deepEqual([code, stdout], [0, "Hello\n"], stderr);
    assert.deepEqual([(await broke.requests()).length, (await healthy.requests()).length], [1, 1]);
  });

  test("the plugin's decider command checks the profile's patch file", async () => {
    const retry = { errorPolicies: [{ name: "mine", match: { providers: ["mokc"] } }] };
    home.configure({ retry }, { id: "llm-pi-ai", config: { providers: { mock: piProvider("http://127.0.0.1:0") } } });
    const { stdout } = await home.run(
      "plugin",
      "--profile",
      "headless",
      "exec",
      "decider",
      "check",
      "cordis.patch.yml",
    );
    assert.match(stdout, /"mokc" under providers, which names none of this file's providers/);
  });

  for (const [config, message] of [
    [{ adress: "127.0.0.1:0" }, /unknown setting "adress": use address, /],
    [{ retry: { bsae: {} } }, /the retry setting: the policy cannot be used:\s+unknown key "bsae" in retry/],
  ]) {
    test(`a mistake in ${Object.keys(config)} stops DSH at start-up, and is named`, async () => {
      home.configure(config);
      const { code, stderr } = await runTask(home, "http://127.0.0.1:0");
      assert.equal(code, 1);
      assert.match(stderr, message);
    });
  }
});
