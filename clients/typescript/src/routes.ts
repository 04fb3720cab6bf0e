import { createHash } from "node:crypto";
import { hostOf } from "./errors.js";
import type { CallOptions } from "./options.js";

const MAX_ROUTES = 16;

/** One place that a call can be sent to. Every route must speak the dialect of the request. */
export interface Route {
  /** Unique among the routes. It appears in logs and in the response header `x-decider-route`. */
  name: string;
  /** A base URL, which replaces the first route's at the start of the request's URL. Default: the first route's. */
  url?: string;
  /** Replaces the caller's credentials. Without it, only a route on the first route's origin gets the caller's. */
  key?: string | undefined;
  /** Replaces the request's model. */
  model?: string;
  /** The size of the model's context. A request that is too long moves only to a larger one. */
  contextTokens?: number;
  /** For the policy's `providers`. Default: the URL's host name. */
  provider?: string;
}

/** Where one attempt goes: a route with its defaults filled in, or the call's only place if it has no routes. */
export interface Destination {
  route?: Route;
  provider: string;
  model: string;
  /** The scheme, host and port, or else a name that stands for the server. */
  origin: string;
  /** A hash of the origin and the credential. It never leaves the process. */
  account: string;
  /** The attempt goes with the request's own credentials. */
  hasCallersKey: boolean;
}

/** Throws if a route is malformed. No message quotes a key or a URL. */
export function checkRoutes(routes: readonly Route[] = []): void {
  if (routes.length > MAX_ROUTES) throw new RangeError(`there may be at most ${MAX_ROUTES} routes`);
  for (const [index, route] of routes.entries()) {
    const problem = problemOf(route, routes.slice(0, index));
    if (problem) throw new TypeError(`routes[${index}]: ${problem}`);
  }
}

function problemOf(route: Route, earlier: Route[]): string | undefined {
  const { name, url, key, model, contextTokens = 0, provider, ...rest } = route;
  const [unknown] = Object.keys(rest);
  if (unknown) return `unknown field ${JSON.stringify(unknown)}; use name, url, key, model, contextTokens or provider`;
  if (typeof name !== "string" || !/^[!-~]([ -~]{0,126}[!-~])?$/.test(name)) {
    return "name must be 1 to 128 ASCII characters, with no space at either end";
  }
  if (earlier.some((other) => other.name === name)) return `another route has the name ${JSON.stringify(name)}`;
  if (url !== undefined && !isBaseUrl(url)) return "url must be an http or https URL with no credentials or query";
  // A variable that is not set must not make the route fall back on the caller's key.
  if ("key" in route && (typeof key !== "string" || !/^[ -~]+$/.test(key.trim()))) {
    return "key must be one line of ASCII; is its variable set?";
  }
  if ([model, provider].some((text) => text !== undefined && typeof text !== "string")) {
    return "model and provider must be strings";
  }
  if (!Number.isInteger(contextTokens) || contextTokens < 0 || contextTokens >= 2 ** 32) {
    return "contextTokens must be a whole number of tokens";
  }
  return undefined;
}

function isBaseUrl(text: string): boolean {
  if (!URL.canParse(text)) return false;
  const { protocol, username, password, search, hash } = new URL(text);
  return ["http:", "https:"].includes(protocol) && !(username || password || search || hash);
}

/**
 * Fills in each route, or makes the one destination of a call that has none. `url` and `credentials` are the
 * request's own, if there is a request.
 */
export function destinationsOf(
  { routes, provider, model = "" }: Pick<CallOptions, "routes" | "provider" | "model">,
  url?: URL,
  credentials = "",
): Destination[] {
  const firstServer = serverOf(routes?.[0], url) ?? { origin: routes?.[0]?.name ?? provider ?? "", host: "" };
  return (routes?.length ? routes : [undefined]).map((route, index) => {
    // Only the application's function knows what a bare name stands for, so it counts as a server of its own.
    const isBareName = !url && index > 0 && !route?.key && !route?.model;
    const server = serverOf(route, url);
    const { origin, host } = server ?? (isBareName ? { origin: route!.name, host: provider ?? "" } : firstServer);
    const isFirstOrigin = origin === firstServer.origin;
    const hasCallersKey = isFirstOrigin && !route?.key;
    const key = hasCallersKey ? credentials : (route?.key?.trim() ?? "");
    return {
      route,
      provider: route?.provider ?? (isFirstOrigin ? provider : undefined) ?? host,
      model: route?.model || model,
      origin,
      account: createHash("sha256").update(`${origin}\n${key}`).digest("base64"),
      hasCallersKey,
    };
  });
}

/** The server that a route's URL names, or else the request's URL, or else the route's provider. */
function serverOf(route: Route | undefined, requestUrl: URL | undefined): { origin: string; host: string } | undefined {
  const url = route?.url ? new URL(route.url) : requestUrl;
  if (url) return { origin: url.origin, host: hostOf(url) };
  return route?.provider ? { origin: route.provider, host: route.provider } : undefined;
}

/** Names the line of a destination's origin, model and credential. */
export function lineKeyOf({ account, model }: Destination): string {
  return `${account} ${model}`;
}
