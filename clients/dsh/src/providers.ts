import { createHash } from "node:crypto";
import { isDeepStrictEqual } from "node:util";
import type { Context } from "@deepseek-ai/cordis";
import type { ResolvedRetryPolicy } from "@deepseek-ai/dsh-llm";
import type {} from "@deepseek-ai/dsh-settings";
import type { Logger } from "retry-decider";
import { isSameModel, quoteModel, type ModelName } from "./config.js";

/** The API's limit. */
const MAX_ROUTE_NAME_BYTES = 128;

/** What DSH gives a provider that has no `retryPolicy`. */
const DEFAULT_POLICY = {
  mode: "normal",
  maxRetries: 5,
  retryableCodes: ["EMPTY_RESPONSE", "RATE_LIMIT", "SERVER", "TIMEOUT", "TRANSPORT"],
  initialDelayMs: 500,
  maxDelayMs: 10_000,
  jitterRatio: 0.1,
};

/** One model that a step can be sent to. */
export interface Route extends ModelName {
  name: string;
  /** A provider has one key, so its name and the model's name the line. */
  lineKey: string;
  /** Absent if DSH does not know it. */
  contextTokens?: number;
}

/** The part of a provider's settings that matters here. */
interface Section {
  retryPolicy?: unknown;
  baseURL?: unknown;
}

/** Reads what DSH knows of its providers. Nothing is kept, since users edit them while DSH runs. */
export class Providers {
  readonly #ctx: Context;
  readonly #routes: ModelName[];
  readonly #logger: Logger;
  readonly #unknownLogged = new Set<ModelName>();

  constructor(ctx: Context, routes: ModelName[], logger: Logger) {
    this.#ctx = ctx;
    this.#routes = routes;
    this.#logger = logger;
  }

  /** The routes of a step that asks for this model, which comes first. A model that is no route has no others. */
  async routesOf(asked: ModelName, signal: AbortSignal): Promise<Route[]> {
    if (!this.#routes.some((route) => isSameModel(route, asked))) return [routeTo(asked)];
    const others = this.#routes.filter((route) => !isSameModel(route, asked));
    const [first, ...rest] = await Promise.all([asked, ...others].map((model) => this.#resolve(model, signal)));
    return first ? [first, ...rest.filter((route) => route !== undefined)] : [routeTo(asked)];
  }

  /** Whether the user wrote the provider's policy. DSH hands over the same object for one that it made up. */
  hasWrittenPolicy(provider: string, policy: ResolvedRetryPolicy | undefined): boolean {
    if (!policy) return false;
    const section = this.#section(provider);
    return section ? section.retryPolicy != null : !isDeepStrictEqual(policy, DEFAULT_POLICY);
  }

  /** Providers that differ only in their keys share an origin, and so an outage. */
  originOf(provider: string): string {
    const url = this.#section(provider)?.baseURL;
    return typeof url === "string" && URL.canParse(url) ? new URL(url).host : provider;
  }

  async #resolve(model: ModelName, signal: AbortSignal): Promise<Route | undefined> {
    try {
      const info = await this.#ctx.get("llm")!.resolveModelInfo(model.provider, model.model, signal);
      return { ...routeTo(model), contextTokens: info.context?.contextWindow };
    } catch (error) {
      if (this.#routes.includes(model) && !signal.aborted && !this.#unknownLogged.has(model)) {
        this.#unknownLogged.add(model);
        const cause = JSON.stringify((error as Error).message);
        this.#logger.warn(`retry-decider: the route ${quoteModel(model)} is skipped: ${cause}`);
      }
      return undefined;
    }
  }

  /** Undefined if the provider's adapter does not publish its settings. */
  #section(provider: string): Section | undefined {
    const listed = this.#ctx.get("llm")?.listConfigurableProviders();
    const entry = listed?.find((known) => known.provider === provider);
    if (!entry) return undefined;
    const described = this.#ctx.get("settings")?.describe({ redactSecrets: true });
    let value = described?.find(({ ns }) => ns === entry.settingsNs)?.value;
    for (const key of entry.settingsPath) {
      value = (value as Record<string, unknown> | undefined)?.[key];
    }
    return value ?? undefined;
  }
}

export function routeTo({ provider, model }: ModelName): Route {
  const lineKey = JSON.stringify([provider, model]);
  const name = `${provider}/${model}`;
  return { provider, model, lineKey, name: Buffer.byteLength(name) <= MAX_ROUTE_NAME_BYTES ? name : shortened(name) };
}

function shortened(name: string): string {
  return createHash("sha256").update(name).digest("hex").slice(0, 16);
}
