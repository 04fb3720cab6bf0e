import { randomUUID } from "node:crypto";
import type { Client } from "./client.js";
import type { RouteState } from "./decide-request.js";
import { hostIn } from "./errors.js";
import type { OuterAttempt } from "./function.js";
import { MIN_KEY_LENGTH } from "./http/credentials.js";
import { fieldsOf } from "./json.js";
import type { Ticket } from "./line/ticket.js";
import { Observers } from "./observers.js";
import type { AttemptEvent, CallOptions } from "./options.js";
import { overrule } from "./own-decisions.js";
import { lineKeyOf, type Destination } from "./routes.js";
import { anySignal, timeLimit } from "./signals.js";
import type { Outcome, Work } from "./work.js";
import type { Decision, Failure, RetryOutcome } from "./types.js";

/** One call: it waits its turn, sends, asks, sleeps and sends again. */
export class Call<T> {
  /** The decision on the latest failure. */
  lastDecision?: Decision;
  /** The call is held in a line, or has failed an attempt and not yet begun the next. */
  isBetweenAttempts = false;
  readonly #client: Client;
  readonly #options: CallOptions;
  readonly #work: Work<T>;
  readonly #observers: Observers;
  readonly #requestId: string;
  /** Absent if the call uses no line. */
  readonly #ticket?: Ticket;
  readonly #startedAt = performance.now();
  #attempt = 1;
  #destination: Destination;
  #outputStarted = false;
  /** The waits that `skipWaits` left out. They count as time that has passed. */
  #skippedMs = 0;
  /** The retry under way, to be reported when it ends. */
  #retry?: Omit<RetryOutcome, "success">;
  /** The failure that the application gets if the call fails: the last, or with routes the most useful. */
  #kept?: { outcome: Outcome<T>; from: Destination };

  constructor(client: Client, options: CallOptions, work: Work<T>) {
    this.#client = client;
    this.#options = options;
    this.#work = work;
    this.#observers = new Observers(options, client.logger);
    this.#requestId = options.requestId || randomUUID();
    this.#destination = work.destinations[0]!;
    if (work.usesLine && !options.skipWaits) {
      this.#ticket = client.ticket({ deadline: this.#deadline(), context: options.context });
    }
  }

  /** `outer` is the attempt of a `retry` around an HTTP call. */
  async run(outer?: OuterAttempt): Promise<T> {
    if (outer?.doesAllRetries) {
      const outcome = await this.#send();
      outer.innerAttemptEnded(outcome);
      return outcome.finish();
    }
    try {
      return await this.#loop();
    } finally {
      this.#ticket?.leave();
    }
  }

  async #loop(): Promise<T> {
    this.#options.signal?.throwIfAborted();
    await this.#takeTurn(this.#work.destinations);
    await this.#options.beforeRequest?.(this.#event());
    for (;;) {
      const outcome = await this.#send();
      if (outcome.final) return outcome.finish();
      this.#client.counters.record(this.#destination.provider, outcome.failure ? "failure" : "success");
      if (!outcome.failure) {
        this.#ticket?.succeeded();
        await this.#observers.emit("onSuccess", this.#event());
        return outcome.finish();
      }

      this.isBetweenAttempts = true;
      const decision = await this.#decide(outcome).catch((error: unknown) => {
        outcome.discard?.();
        throw error;
      });
      this.#keep(outcome, decision);
      if (decision.action === "fail") return this.#fail(decision, outcome);
      if (outcome.oneShot) {
        return this.#fail(overrule(decision, "unsafe_replay", "the request's body can be read only once"), outcome);
      }
      outcome.discard?.();
      await this.#waitToRetry(decision);
      try {
        await this.#options.beforeRequest?.(this.#event());
      } catch {
        return this.#fail(overrule(decision, "circuit_open", "the beforeRequest hook refused the retry"), outcome);
      }
    }
  }

  /** Chooses one of the destinations, and waits until its line admits the call. */
  async #takeTurn(destinations: Destination[], skipLine = false): Promise<void> {
    this.#destination = destinations[0]!;
    if (!this.#ticket) return;
    if (skipLine) return this.#ticket.skip(lineKeyOf(this.#destination));
    const chosen = await this.#ticket.join(destinations.map(lineKeyOf), this.#options.signal, (index) => {
      this.#destination = destinations[index]!;
      this.isBetweenAttempts = true;
      this.#work.onHeld?.();
      return this.#observers.held(this.#event());
    });
    this.#destination = destinations[chosen]!;
  }

  /** Runs one attempt and, if it is a retry, reports it. It throws only if the caller canceled. */
  async #send(): Promise<Outcome<T>> {
    const { signal, attemptTimeoutMs = Infinity, deadline = Infinity } = this.#options;
    const limit = timeLimit(Math.min(attemptTimeoutMs, Number(deadline) - Date.now()));
    this.isBetweenAttempts = false;
    const attempt = {
      ...this.#event(),
      signal: anySignal(signal, limit?.signal),
      resume: this.lastDecision?.resume ?? false,
      markOutputStarted: () => (this.#outputStarted = true),
    };
    const outcome = await this.#work.send(attempt, this.#destination).finally(() => limit?.stop());
    if (outcome.failure && signal?.aborted) {
      outcome.discard?.();
      // The function's own error for a cancel is the one that the application expects.
      throw outcome.failure.error ?? signal.reason;
    }
    if (outcome.failure?.error !== undefined && limit?.signal.aborted) {
      // An SDK would report our time limit as its caller's abort.
      outcome.failure = { nonIdempotent: outcome.failure.nonIdempotent, error: limit.signal.reason };
      outcome.final = false;
    }
    if (this.#retry) this.#client.report({ ...this.#retry, success: !outcome.failure });
    return outcome;
  }

  /** Asks about a failure, and gives the line the answer. */
  async #decide(outcome: Outcome<T>): Promise<Decision> {
    const { context, nonIdempotent, idempotent, signal } = this.#options;
    const { provider, model, route } = this.#destination;
    const line = this.#ticket?.failed();
    // The keys stay out of the facts, which hooks may log.
    const { keys = [], ...failure } = outcome.failure ?? {};
    const routeKeys = this.#work.destinations.map((destination) => destination.route?.key?.trim() ?? "");
    const facts: Failure = {
      ...failure,
      requestId: this.#requestId,
      attempt: this.#attempt,
      provider: provider || hostIn(outcome.failure?.error),
      model,
      context,
      nonIdempotent: nonIdempotent || (outcome.failure?.nonIdempotent && !idempotent),
      outputStarted: this.#outputStarted,
      history: this.lastDecision?.history,
      route: this.#work.canMove ? route?.name : undefined,
    };
    const { circuitOpen } = fieldsOf(await this.#observers.emit("onError", { ...this.#event(), facts }));

    const remainingMs = this.#deadline() - Date.now() - this.#skippedMs;
    const question: Failure = {
      ...facts,
      keys: [...keys, ...routeKeys].filter((key) => key.length >= MIN_KEY_LENGTH),
      ...this.#client.counters.forDecision(provider),
      circuitOpen: Boolean(circuitOpen),
      elapsedMs: performance.now() - this.#startedAt + this.#skippedMs,
      remainingMs: remainingMs === Infinity ? undefined : remainingMs,
      line,
      routes: this.#work.canMove ? this.#routeStates() : [],
    };
    const decision = await this.#client.decide(question, { signal });
    const { closeLine, group, delayMs, standIn } = decision;
    this.#ticket?.decided(closeLine, this.#named(closeLine?.otherRoutes ?? []).map(lineKeyOf));
    if (decision.callerDeadline && this.#deadline() === this.#work.sdkDeadline) decision.callerMayRetry = true;
    this.lastDecision = decision;
    const { requestId, attempt, status } = question;
    this.#retry = standIn ? undefined : { requestId, attempt, status, provider: facts.provider, model, group, delayMs };
    return decision;
  }

  /** What the decider is told of the call's routes. It holds no key and no URL. */
  #routeStates(): RouteState[] {
    const { destinations } = this.#work;
    const now = performance.now();
    return destinations.map((destination) => {
      const { route, provider, model, origin, account } = destination;
      const line = this.#ticket && this.#client.lines.get(lineKeyOf(destination));
      return {
        name: route!.name,
        provider,
        model,
        origin,
        account: `a${destinations.findIndex((other) => other.account === account)}`,
        contextTokens: route!.contextTokens,
        closedMs: line?.closedMs(now),
        holdMs: line?.holdMs(now),
      };
    });
  }

  /** The destinations of the routes with these names, in that order. */
  #named(names: string[]): Destination[] {
    return names.flatMap((name) => this.#work.destinations.find(({ route }) => route?.name === name) ?? []);
  }

  /** Keeps this failure for the application, unless an earlier route's is more useful. */
  #keep(outcome: Outcome<T>, { keepError, standIn }: Decision): void {
    // The stand-in cannot compare routes' errors, so it replaces only the same route's.
    const replacesKept = keepError || (standIn && this.#kept?.from === this.#destination);
    if (!this.#work.canMove || !this.#kept || replacesKept) this.#kept = { outcome, from: this.#destination };
  }

  #fail(decision: Decision, latest: Outcome<T>): T {
    const { outcome } = this.#kept!;
    if (outcome !== latest) latest.discard?.();
    this.#observers.failed(this.#event(), decision);
    return outcome.finish(decision);
  }

  /** Announces a retry, sleeps, and waits for the next attempt's turn. */
  async #waitToRetry(decision: Decision): Promise<void> {
    const named = this.#named([decision.route, ...decision.fallbackRoutes]);
    const destinations = named.length > 0 ? named : [this.#destination];
    const next = destinations[0]!;
    const { delayMs, reason, standIn } = decision;
    const event = { ...this.#event(), delayMs, reason, standIn, decision };

    this.#ticket?.sleep(lineKeyOf(next));
    await this.#observers.retryScheduled(event);
    const sleepMs = this.#options.skipWaits ? 0 : delayMs;
    this.#skippedMs += delayMs - sleepMs;
    await this.#client.counters.wait(next.provider, sleepMs, this.#options.signal);
    await this.#observers.emit("onRetryStarted", event);
    this.#attempt++;
    await this.#takeTurn(destinations, decision.skipLine);
  }

  #event(): AttemptEvent {
    const { provider, route } = this.#destination;
    return { requestId: this.#requestId, attempt: this.#attempt, provider, ...(route && { route }) };
  }

  /** When the call's time ends, as from `Date.now()`. */
  #deadline(): number {
    return Math.min(Number(this.#options.deadline ?? Infinity), this.#work.sdkDeadline ?? Infinity);
  }
}
