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

  /** Whether the user wrote the provider's policy. `policy` alone cannot tell, since DSH fills in its default. */
  hasWrittenPolicy(provider: string, policy: ResolvedRetryPolicy | undefined): boolean {
    if (!policy) return false;
    const sections = this.#sections(provider);
    if (sections.length === 0) return !isDeepStrictEqual(policy, DEFAULT_POLICY);
    return sections.some(({ retryPolicy }) => retryPolicy != null);
  }

  /** Providers that differ only in their keys share an origin, and so an outage. */
  originOf(provider: string): string {
    const url = this.#sections(provider).findLast(({ baseURL }) => baseURL)?.baseURL;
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

  /** The adapter's settings, and then the provider's own within them. None if the adapter does not publish them. */
  #sections(provider: string): Section[] {
    const listed = this.#ctx.get("llm")?.listConfigurableProviders();
    const entry = listed?.find((known) => known.provider === provider);
    if (!entry) return [];
    const described = this.#ctx.get("settings")?.describe({ redactSecrets: true });
    const adapter = described?.find(({ ns }) => ns === entry.settingsNs)?.value;
    let own = adapter;
    for (const key of entry.settingsPath) {
      own = (own as Record<string, unknown> | undefined)?.[key];
    }
    return [adapter, own].filter((section) => section != null);
  }
}

export function routeTo({ provider, model }: ModelName): Route {
  const lineKey = JSON.stringify([provider, model]);
  const name = `${provider}/${model}`;
  if (Buffer.byteLength(name) <= MAX_ROUTE_NAME_BYTES) return { provider, model, lineKey, name };
  // A name that is cut short might be another route's too.
  return { provider, model, lineKey, name: createHash("sha256").update(name).digest("hex") };
}
