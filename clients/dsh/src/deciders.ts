import { createHash, randomUUID } from "node:crypto";
import { existsSync, mkdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Context } from "@deepseek-ai/cordis";
import type {} from "@deepseek-ai/dsh-app-boot";
import type {} from "@deepseek-ai/dsh-launch-environment";
import { Decider, type Decision, type Failure, type RetryOutcome } from "retry-decider";
import type { Config } from "./config.js";

const PACKAGED_BINARY = join(
  import.meta.dirname,
  "../native",
  process.platform === "win32" ? "decider.exe" : "decider",
);

/**
 * Chooses the decider to ask. With an address, that is the server there. With a `retry` setting instead, it is
 * the plugin's own. With neither, it is a server at the default address if one answers, and else the plugin's own.
 */
export class Deciders {
  /** The one that is asked first. It keeps the lines and the counters, whichever decider answers. */
  readonly client: Decider;
  /** Absent if the settings name the decider. */
  readonly #startFallback?: () => Decider;
  #fallback?: Decider;
  #fallbackDecidedLast = false;
  #outageLogged = false;

  /** Throws if a setting is malformed or the `retry` section has an error. */
  constructor(ctx: Context, config: Config) {
    const env = trustedEnv(ctx);
    if (!env.DECIDER_BIN && existsSync(PACKAGED_BINARY)) env.DECIDER_BIN = PACKAGED_BINARY;
    const { address, token, tls, caFile, certFile, keyFile, decisionTimeoutMs, retry } = config;
    const hasAddress = Boolean((address ?? env.DECIDER_ADDR)?.trim());
    if (!hasAddress && retry != null) {
      this.client = privateDecider(savePolicy(ctx, retry), env);
      return;
    }
    this.client = new Decider({ address, token, tls, caFile, certFile, keyFile, decisionTimeoutMs, env });
    if (!hasAddress) this.#startFallback = () => new Decider({ policy: "builtin", env });
  }

  /** The decision has `standIn` set if no decider answered. */
  async decide(failure: Failure, signal: AbortSignal): Promise<Decision> {
    const question = { ...failure, ...this.client.counters.forDecision(failure.provider ?? "") };
    const quietly = { signal, quiet: true };
    let decision = await this.client.decide(question, quietly);
    const fallback = decision.standIn ? this.#fallbackAfter(decision) : undefined;
    if (fallback) decision = await fallback.decide(question, quietly);
    this.#fallbackDecidedLast = fallback !== undefined;

    if (decision.standIn && !this.#outageLogged) {
      const cause = JSON.stringify(decision.cause);
      this.client.logger.warn(`retry-decider: the decider did not answer, so DSH's own policy applies: ${cause}`);
    }
    this.#outageLogged = decision.standIn;
    return decision;
  }

  /** Only a server has metrics or a log for a report to feed. */
  report(outcome: RetryOutcome): void {
    if (!this.#fallbackDecidedLast) this.client.report(outcome);
  }

  async close(): Promise<void> {
    await Promise.all([this.client.close(), this.#fallback?.close()]);
  }

  /** Returns the plugin's own decider if it may answer in place of the server, and can be run. */
  #fallbackAfter(unanswered: Decision): Decider | undefined {
    if (!this.#startFallback) return undefined;
    try {
      this.#fallback ??= this.#startFallback();
    } catch (error) {
      unanswered.cause = `${unanswered.cause}; ${(error as Error).message}`;
      return undefined;
    }
    if (!this.#fallbackDecidedLast) {
      const cause = JSON.stringify(unanswered.cause);
      this.client.logger.info(
        `retry-decider: using the plugin's own decider, since none answers at the default address: ${cause}`,
      );
    }
    this.#fallbackDecidedLast = true;
    return this.#fallback;
  }
}

function privateDecider(policyFile: string, env: NodeJS.ProcessEnv): Decider {
  try {
    return new Decider({ policy: policyFile, env });
  } catch (error) {
    rmSync(policyFile, { force: true });
    // The positions are those of our copy, and would send the user to the wrong file.
    const lines = (error as Error).message.split("\n").map((line) => line.replace(/^.*\.json:\d+:\d+: /, ""));
    // eslint-disable-next-line preserve-caught-error -- DSH would print the cause, with those positions.
    throw new Error(`the retry setting: ${lines.join("\n")}`);
  }
}

/**
 * Writes the `retry` setting as a policy file, and returns its path. The file is in DSH's home, since a decider
 * may have to start again after the temporary folder has been cleaned. Its name is a hash, so profiles share none.
 */
function savePolicy(ctx: Context, retry: unknown): string {
  const text = JSON.stringify({ retry });
  const hash = createHash("sha256").update(text).digest("hex").slice(0, 16);
  const path = ctx.get("dshHomePath")!("retry-decider", `${hash}.json`);
  // Another DSH may be reading the file, so it is replaced in one step.
  const draft = `${path}.${randomUUID()}`;
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(draft, text);
  renameSync(draft, path);
  return path;
}

/**
 * DSH copies the working directory's .env into process.env. That file is left out here, or any cloned
 * repository could name its own DECIDER_ADDR and be sent the user's token, or have its DECIDER_BIN run.
 */
function trustedEnv(ctx: Context): NodeJS.ProcessEnv {
  const launch = ctx.get("launchEnvironment");
  if (!launch) return { ...process.env };
  return Object.fromEntries(
    Object.keys(process.env).map((key) => [key, launch.getFrom(key, ["process", "user-env"])?.value]),
  );
}
