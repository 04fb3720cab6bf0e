import { randomUUID } from "node:crypto";
import type { RetryId } from "@deepseek-ai/dsh-llm-retry";
import type { Decider, Decision, Failure, RetryOutcome, RouteState, Ticket } from "retry-decider";
import { quoteModel } from "./config.js";
import type { Deciders } from "./deciders.js";
import type { Providers, Route } from "./providers.js";

/** What the calls of all agents share. */
export interface Shared {
  deciders: Deciders;
  providers: Providers;
  context: Record<string, string>;
}

/** One model call of an agent's step, over all its attempts. DSH runs the loop, and this keeps its state. */
export class Call {
  /** In order of preference. The first is the model that the step asked for. */
  readonly routes: Route[];
  /** The route of the latest attempt. */
  route: Route;
  readonly #shared: Shared;
  readonly #client: Decider;
  readonly #ticket: Ticket;
  readonly #requestId = randomUUID();
  readonly #startedMs = performance.now();
  /** DSH's log numbers each provider's retries without a gap, under an id of their own. */
  readonly #logged = new Map<string, { retryId: RetryId; retry: number }>();
  #failures = 0;
  #history?: string;
  #deciderAnswered = false;
  /** Where the next attempt may go, and whether it goes past the line. */
  #next: { routes: Route[]; skipLine: boolean };
  /** The retry under way, to report when it ends. */
  #retry?: Omit<RetryOutcome, "success">;
  #heldLogged = false;

  constructor(shared: Shared, routes: Route[]) {
    this.routes = routes;
    this.route = routes[0]!;
    this.#shared = shared;
    this.#client = shared.deciders.client;
    this.#ticket = this.#client.ticket({ context: shared.context });
    this.#next = { routes, skipLine: false };
  }

  /** Whether a decider has answered for an earlier failure of this call. */
  get midSeries(): boolean {
    return this.#deciderAnswered;
  }

  /** Chooses the next attempt's route, and waits until its line admits the call. */
  async takeTurn(signal: AbortSignal): Promise<void> {
    const { routes, skipLine } = this.#next;
    if (skipLine) {
      this.route = routes[0]!;
      this.#ticket.skip(this.route.lineKey);
      return;
    }
    const keys = routes.map(({ lineKey }) => lineKey);
    const chosen = await this.#ticket.join(keys, signal, (index) => this.#logHeld(routes[index]!));
    this.route = routes[chosen]!;
  }

  succeeded(): void {
    this.#endAttempt(true);
    this.#ticket.succeeded();
  }

  /** Asks about the latest attempt's failure. Follow it with `obey` or `ignore`. */
  async decide(facts: Partial<Failure>, signal: AbortSignal): Promise<Decision> {
    this.#endAttempt(false);
    const { provider, model, name } = this.route;
    const hasRoutes = this.routes.length > 1;
    // `outputStarted` stays unset: DSH discards partial output, so a cut stream is safe to replay.
    const failure: Failure = {
      ...facts,
      requestId: this.#requestId,
      attempt: ++this.#failures,
      provider,
      model,
      context: this.#shared.context,
      elapsedMs: performance.now() - this.#startedMs,
      history: this.#history,
      line: this.#ticket.failed(),
      ...(hasRoutes && { route: name, routes: this.#routeStates() }),
    };
    const decision = await this.#shared.deciders.decide(failure, signal);
    // A fail has no history, and another plugin's recovery may yet continue the call.
    this.#history = decision.history || this.#history;
    this.#deciderAnswered ||= !decision.standIn;
    this.#next = { routes: [this.route], skipLine: false };
    return decision;
  }

  /** Closes the lines that the decision closes. */
  obey({ closeLine }: Decision): void {
    const otherKeys = this.#named(closeLine?.otherRoutes ?? []).map(({ lineKey }) => lineKey);
    this.#ticket.decided(closeLine, otherKeys);
  }

  /** Leaves the failure to DSH's own policy, whose retries no line holds. */
  ignore(): void {
    this.#ticket.decided();
    this.#next.skipLine = true;
  }

  /** Whether the decision sends the retry to another model. */
  moves({ route }: Decision): boolean {
    return route !== "" && route !== this.route.name;
  }

  /** Sleeps for the decision's delay. `status` is that of the failure. */
  async waitToRetry(decision: Decision, status: number | undefined, signal: AbortSignal): Promise<void> {
    const { route, fallbackRoutes, skipLine, delayMs, group, standIn } = decision;
    const named = this.#named([route, ...fallbackRoutes]);
    this.#next = { routes: named.length > 0 ? named : [this.route], skipLine };
    const next = this.#next.routes[0]!;
    this.#ticket.sleep(next.lineKey);
    await this.#client.counters.wait(next.provider, delayMs, signal);
    if (standIn) return;
    const { provider, model } = this.route;
    this.#retry = { requestId: this.#requestId, attempt: this.#failures, provider, model, status, group, delayMs };
  }

  /** Numbers one more retry of the latest attempt's provider, for DSH's log. The first id is the request id. */
  numberRetry(): { retryId: RetryId; retry: number } {
    const suffix = this.#logged.size === 0 ? "" : `-${this.#logged.size}`;
    const earlier = this.#logged.get(this.route.provider);
    const retryId = earlier?.retryId ?? (`${this.#requestId}${suffix}` as RetryId);
    const numbered = { retryId, retry: (earlier?.retry ?? 0) + 1 };
    this.#logged.set(this.route.provider, numbered);
    return numbered;
  }

  /** Leaves the line. Call it however the call ends. */
  end(): void {
    this.#ticket.leave();
  }

  #endAttempt(success: boolean): void {
    this.#client.counters.record(this.route.provider, success ? "success" : "failure");
    if (this.#retry) this.#shared.deciders.report({ ...this.#retry, success });
    this.#retry = undefined;
  }

  #routeStates(): RouteState[] {
    const now = performance.now();
    return this.routes.map(({ name, provider, model, contextTokens, lineKey }) => {
      const line = this.#client.lines.get(lineKey);
      const origin = this.#shared.providers.originOf(provider);
      const waits = { closedMs: line.closedMs(now), holdMs: line.holdMs(now) };
      return { name, provider, model, contextTokens, origin, account: provider, ...waits };
    });
  }

  /** The routes with these names, in that order. */
  #named(names: string[]): Route[] {
    return names.flatMap((name) => this.routes.find((route) => route.name === name) ?? []);
  }

  #logHeld(route: Route): void {
    if (this.#heldLogged) return;
    this.#heldLogged = true;
    this.#client.logger.info(`retry-decider: ${quoteModel(route)}: attempt ${this.#failures + 1} waits in the line`);
  }
}
