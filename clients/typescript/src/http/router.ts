import { findModelInPath } from "../dialect/request.js";
import type { CallOptions } from "../options.js";
import { destinationsOf, type Destination, type Route } from "../routes.js";
import type { Answers } from "./answers.js";
import { credentialsOf, replaceCredentials } from "./credentials.js";
import { swapModelInJson, swapModelInPath } from "./model.js";
import type { HttpRequest, RequestChanges } from "./request.js";

/** Works out which of the routes a request may use, and what each of them changes in it. */
export class Router {
  /** In order of preference. There is at least one. */
  readonly destinations: Destination[];
  /** Whether the decider is told of the destinations, so that it may move the call. */
  readonly canMove: boolean;
  /** Whether a route's model replaces the request's. */
  readonly swapsModel: boolean;
  readonly #answers: Answers;
  /** Empty if the request's URL does not start with the first route's. */
  readonly #routes: readonly Route[];

  constructor(request: HttpRequest, { routes = [], provider, model }: CallOptions, answers: Answers) {
    const { url, headers, info, fields } = request;
    const path = pathAfter(routes[0], url);
    this.#answers = answers;
    this.#routes = path === undefined ? [] : routes;
    // A compressed body cannot be searched for the state that would tie the call to its account.
    this.canMove = this.#routes.length > 0 && info.inference && !request.oneShot && !headers.has("content-encoding");
    const namesModel = typeof fields.model === "string" || findModelInPath(path ?? "") !== null;
    // Another model's vectors would not compare with those that the application has.
    this.swapsModel = this.canMove && namesModel && !info.embedding;

    const own = { routes: this.#routes, provider, model: model || info.model };
    const all = destinationsOf(own, url, credentialsOf(url, headers));
    const usable = all.filter(({ route }, index) => index === 0 || this.#mayMoveTo(route!, request));
    if (!this.swapsModel) for (const destination of usable) destination.model = own.model;
    this.destinations = info.refersToState ? this.#holdersOfState(usable, request) : usable;
  }

  /** What the destination changes of a request. Undefined if it is no route. */
  changesFor(request: HttpRequest, { route, hasCallersKey }: Destination): RequestChanges | undefined {
    const [first] = this.#routes;
    let path = pathAfter(first, request.url);
    if (!route || !request.url || path === undefined) return undefined;

    const headers = new Headers(request.headers);
    let body: string | undefined;
    if (this.swapsModel && route.model && route.model !== request.info.model) {
      path = swapModelInPath(path, route.model);
      if (typeof request.fields.model === "string") body = swapModelInJson(request.json!, route.model);
      headers.delete("content-length");
    }
    const base = new URL(route.url ?? first?.url ?? request.url.origin);
    const url = new URL(base.origin + basePathOf(base) + path + request.url.search);
    if (url.origin !== request.url.origin) headers.delete("host");
    if (!hasCallersKey) replaceCredentials(url, headers, route.key?.trim());
    return { url: url.href, headers, body };
  }

  /** Notes which account holds an answer that a later call may continue. `start` gives the start of its body. */
  noteAnswer(request: HttpRequest, { route, account }: Destination, start: () => string): void {
    const isFirstRoute = route === this.#routes[0];
    if (!isFirstRoute && request.url?.pathname.endsWith("/responses")) this.#answers.remember(start(), account);
  }

  /** Whether the call may use a route other than the first. */
  #mayMoveTo({ model }: Route, { info }: HttpRequest): boolean {
    return this.canMove && (this.swapsModel || !model || model === info.model);
  }

  /** The first route's account holds the state, unless the request continues an answer that another route gave. */
  #holdersOfState(destinations: Destination[], { fields }: HttpRequest): Destination[] {
    const heldBy = (account: string): Destination[] => destinations.filter((other) => other.account === account);
    const remembered = this.#answers.accountsReferredTo(fields).find((account) => heldBy(account).length > 0);
    return heldBy(remembered ?? destinations[0]!.account);
  }
}

/** The rest of a URL's path after the first route's base URL. Undefined if the URL does not start with that. */
function pathAfter(first: Route | undefined, url: URL | undefined): string | undefined {
  if (!first || !url) return undefined;
  const base = new URL(first.url ?? url.origin);
  const prefix = basePathOf(base);
  const startsWithBase = url.origin === base.origin && `${url.pathname}/`.startsWith(`${prefix}/`);
  return startsWithBase ? url.pathname.slice(prefix.length) : undefined;
}

function basePathOf(base: URL): string {
  return base.pathname.replace(/\/+$/, "");
}
