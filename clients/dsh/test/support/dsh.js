// The real DSH, in a home of its own, with telemetry off and no provider but those on loopback.
import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdirSync, mkdtempSync } from "node:fs";
import { join, resolve } from "node:path";
import { text } from "node:stream/consumers";
import manifest from "../../package.json" with { type: "json" };
import { eventually, save, scratch, watch } from "./servers.js";

const PACKAGE = resolve(import.meta.dirname, "../..");
const TARBALL = process.env.TARBALL || join(PACKAGE, `${manifest.name}-${manifest.version}.tgz`);

/** A provider's section of DSH's settings, for the pi-ai adapter. */
export function piProvider(baseURL, more) {
  const models = ["flash", "pro"].map((id) => ({ id, contextWindow: 1_000_000 }));
  return { api: "openai-completions", apiKeyEnv: "DEEPSEEK_API_KEY", baseURL, models, ...more };
}

export class Home {
  path = mkdtempSync(join(scratch, "home-"));
  workspace = join(this.path, "workspace");
  /** What stands for the decider's default port. Nothing listens on 0. */
  defaultPort = 0;

  constructor() {
    mkdirSync(this.workspace);
    // Asking a model for the session's title would use up a scripted reply.
    this.save("cordis.patch.yml", [{ id: "session-title-llm", disabled: true }]);
  }

  save(path, content) {
    return save(join(this.path, path), content);
  }

  /** Installs the packed plugin as a user does, but with no registry. Without `config` nothing is set. */
  async install(config) {
    const { code, stdout, stderr } = await this.run("plugin", "--profile", "headless", "add", "--offline", TARBALL);
    if (code !== 0) throw new Error(stdout + stderr);
    if (config) this.configure(config);
  }

  /** Writes the profile's patch file, with the plugin's settings and any other patches. Returns its path. */
  configure(config, ...others) {
    // A busy machine must not pass for an outage.
    const patch = { id: "retry-decider", config: { decisionTimeoutMs: 10_000, ...config } };
    return this.save("profiles/headless/cordis.patch.yml", [patch, ...others]);
  }

  /** Runs `dsh` to its end. */
  async run(...args) {
    const child = this.#spawn(args, "pipe");
    const output = [once(child, "close"), text(child.stdout), text(child.stderr)];
    const [[code], stdout, stderr] = await Promise.all(output);
    return { code, stdout, stderr };
  }

  /** Starts the headless profile with DSH's invariants on, and driver.js in place of its single turn. */
  async drive() {
    const invariants = ["invariants", "llm-retry/invariant", "session/invariant", "agent-loop/invariant"];
    const plugins = [...invariants.map((name) => `@deepseek-ai/dsh-${name}`), import.meta.resolve("./driver.js")];
    const patch = this.save("driver.yml", [
      { id: "headless-runner", disabled: true },
      { id: "headless-startup", disabled: true },
      { insert: plugins.map((name, i) => ({ id: `test-${i}`, name })) },
    ]);
    const child = this.#spawn(["--profile", "headless", "--patch", patch], ["pipe", "pipe", "pipe", "ipc"]);
    const dsh = new Driven(child);
    await dsh.answer("ready");
    return dsh;
  }

  #spawn(args, stdio) {
    const env = {
      PATH: `${join(PACKAGE, "node_modules/.bin")}:/usr/bin:/bin`,
      HOME: this.path,
      DSH_HOME: this.path,
      DSH_TELEMETRY_DISABLED: "1",
      DEEPSEEK_API_KEY: "mock-key",
      DEEPSEEK_BASE_URL: "http://127.0.0.1:0",
      DEEPSEEK_SEARCH_BASE_URL: "http://127.0.0.1:0",
      NODE_COMPILE_CACHE: join(scratch, "compiled"),
      NODE_OPTIONS: `--import=${import.meta.resolve("./default-port.js")}`,
      TEST_DEFAULT_PORT: String(this.defaultPort),
      npm_config_update_notifier: "false",
    };
    return spawn(join(PACKAGE, "node_modules/.bin/dsh"), args, { cwd: this.workspace, env, stdio });
  }
}

/** A running DSH that takes the commands of driver.js. */
class Driven {
  #child;
  #messages = [];

  constructor(child) {
    this.#child = child.on("message", (message) => this.#messages.push(message));
    this.process = watch(child);
  }

  async call(command, ...args) {
    const id = randomUUID();
    this.#child.send({ id, command, args });
    return this.answer(id);
  }

  async answer(id) {
    const { result, error } = await eventually(() => {
      if (this.#child.exitCode !== null) throw new Error(this.process.log);
      return this.#messages.find((message) => message.id === id);
    });
    if (error) throw new Error(error);
    return result;
  }
}
