import z from "@deepseek-ai/schemastery";
import type { ConnectionOptions } from "retry-decider";

/** The API's limit. */
const MAX_ROUTES = 16;

/** A model, by the names in DSH's settings. */
export interface ModelName {
  provider: string;
  model: string;
}

/** The plugin's settings, beside the client's connection options. */
export interface Config extends Omit<ConnectionOptions, "policy" | "env"> {
  /** Sent with each failure, for the policy's `contextPolicies`. */
  context: Record<string, string>;
  /** Models that may stand in for each other, in order of preference. */
  routes: ModelName[];
  /** The section of that name in a policy file. The decider checks it. */
  retry?: unknown;
  /** Only a server that is given the patch file as its policy reads this. */
  metrics?: unknown;
}

const routeFields = { provider: z.string().required(), model: z.string().required() };

const fields = {
  address: z.string(),
  token: z.string().role("secret"),
  tls: z.boolean(),
  caFile: z.string(),
  certFile: z.string(),
  keyFile: z.string(),
  decisionTimeoutMs: z.natural().min(1),
  context: z.dict(z.transform(z.union([String, Number, Boolean]), String)),
  routes: z.array(z.object(routeFields)).max(MAX_ROUTES),
  retry: z.any(),
  metrics: z.any(),
};

export const Config: z<Partial<Config>, Config> = z.object(fields);

/** Throws on the mistakes that the schema lets pass. */
export function checkConfig(config: Config): void {
  refuseUnknownKeys(config, fields, "setting");
  for (const [index, route] of config.routes.entries()) {
    refuseUnknownKeys(route, routeFields, "key of a route");
    if (config.routes.slice(0, index).some((earlier) => isSameModel(earlier, route))) {
      throw new Error(`the route ${quoteModel(route)} is repeated: keep one`);
    }
  }
}

function refuseUnknownKeys(value: object, known: object, what: string): void {
  const unknown = Object.keys(value).find((key) => !Object.hasOwn(known, key));
  if (unknown) throw new Error(`unknown ${what} ${JSON.stringify(unknown)}: use ${Object.keys(known).join(", ")}`);
}

export function isSameModel(a: ModelName, b: ModelName): boolean {
  return a.provider === b.provider && a.model === b.model;
}

/** Names a model in a log line. */
export function quoteModel({ provider, model }: ModelName): string {
  return JSON.stringify(`${provider}/${model}`);
}
