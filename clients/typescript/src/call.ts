import { randomUUID } from "node:crypto";
import type { Client } from "./client.js";
import { attachDecision, fieldsOf, responseIn, timeoutError } from "./errors.js";
import type { AttemptEvent, CallOptions, Hooks, RetryEvent } from "./options.js";
import { anySignal, MAX_TIMER_MS } from "./signals.js";
import type { Decision, Facts, RetryOutcome } from "./types.js";

/** What an attempt is given. */
export interface Attempt extends AttemptEvent {
  /** Aborts on the call's signal, deadline or attempt timeout. Pass it on. */
  signal: AbortSignal | undefined;
  /** The policy says to continue from the last token rather than start again. */
  resume: boolean;
  /** Call it when output first reaches the application. Only a policy for streams retries after that. */
  markOutputStarted(this: void): void;
}

/** How an attempt ended. */
export interface Outcome<T> {
  /** Absent on a success. */
  failure?: Pick<Facts, "status" | "headers" | "body" | "error">;
  /** Returns or throws what the application gets if this attempt is the last. */
  finish(decision?: Decision): T;
  /** What the application gets is an event stream. */
  streams?: boolean;
  /** Frees the connection, if this attempt is not the last. */
  discard?(): void;
}

/** The work that a call repeats. */
export interface Task<T> {
  /** What this throws is a failure. */
  send(attempt: Attempt): Promise<Outcome<T>>;
  /** The decision of an inner layer that gave up with this error. To go on would multiply its retries. */
  gaveUp?(error: unknown): Decision | undefined;
  /** There can be no second attempt. */
  oneShot?: boolean;
  /** Finds the model's name. It is called only after a failure. */
  model?(): Promise<string | undefined>;
  /** A deadline that something else enforces, as from `Date.now()`. */
  outerDeadline?: number;
}

/** One call: it sends, asks, sleeps and sends again. */
export class Call<T> {
  /** Whether any attempt has failed. */
  hasFailed = false;
  readonly #client: Client;
  readonly #options: CallOptions;
  readonly #task: Task<T>;
  readonly #startedAt = performance.now();
  #event: AttemptEvent;
  #model?: string;
  #outputStarted = false;
  #resume = false;
  /** The retry in hand, to be reported when it ends. */
  #retry?: Omit<RetryOutcome, "success">;

  constructor(client: Client, options: CallOptions, task: Task<T>) {
    this.#client = client;
    this.#options = options;
    this.#task = task;
    this.#model = options.model;
    this.#event = {
      requestId: options.requestId || randomUUID(),
      attempt: 1,
      provider: options.provider ?? "",
    };
  }

  async run(): Promise<T> {
    this.#options.signal?.throwIfAborted();
    await this.#options.beforeRequest?.(this.#event);
    for (;;) {
      const outcome = await this.#attempt();
      const inner = outcome.failure && this.#task.gaveUp?.(outcome.failure.error);
      if (inner) return outcome.finish(inner);
      this.#client.counters.record(this.#event.provider, outcome.failure ? "failure" : "success");
      if (!outcome.failure) {
        await this.#emit("onSuccess", this.#event);
        return outcome.finish();
      }
      this.hasFailed = true;
      const decision = await this.#decide(outcome.failure).catch((error: unknown) => {
        outcome.discard?.();
        throw error;
      });
      if (decision.action !== "retry") return outcome.finish(decision);
      outcome.discard?.();
      await this.#wait(decision);
      try {
        await this.#options.beforeRequest?.(this.#event);
      } catch {
        return outcome.finish(overrule(decision, "circuit_open", "the beforeRequest hook refused the retry"));
      }
    }
  }

  /** Runs one attempt and, if it is a retry, reports it. It throws only if the caller canceled. */
  async #attempt(): Promise<Outcome<T>> {
    const { signal, attemptTimeoutMs = Infinity, deadline = Infinity } = this.#options;
    const limit = timeLimit(Math.min(attemptTimeoutMs, Number(deadline) - Date.now()));
    let outcome: Outcome<T>;
    try {
      outcome = await this.#task.send({
        ...this.#event,
        signal: anySignal(signal, limit?.signal),
        resume: this.#resume,
        markOutputStarted: () => (this.#outputStarted = true),
      });
    } catch (error) {
      if (signal?.aborted) throw error;
      outcome = thrown(error, limit?.signal.reason);
    } finally {
      clearTimeout(limit?.timer);
    }
    if (outcome.failure) signal?.throwIfAborted();
    if (this.#retry) this.#client.report({ ...this.#retry, success: !outcome.failure });
    return outcome;
  }

  async #decide(failure: NonNullable<Outcome<T>["failure"]>): Promise<Decision> {
    const { context, nonIdempotent, signal, deadline = Infinity } = this.#options;
    this.#model ??= await this.#task.model?.();
    const facts: Facts = {
      ...this.#event,
      ...failure,
      model: this.#model,
      context,
      nonIdempotent,
      outputStarted: this.#outputStarted,
    };
    const { circuitOpen } = fieldsOf(await this.#emit("onError", { ...this.#event, facts }));

    const remainingMs = Math.min(Number(deadline), this.#task.outerDeadline ?? Infinity) - Date.now();
    const decision = await this.#client.decide(
      {
        ...facts,
        circuitOpen: Boolean(circuitOpen),
        elapsedMs: performance.now() - this.#startedAt,
        remainingMs: remainingMs === Infinity ? undefined : remainingMs,
      },
      { signal },
    );
    if (decision.action === "retry" && this.#task.oneShot) {
      return overrule(decision, "unsafe_replay", "the request's body can be read only once");
    }
    const { group, delayMs, standIn } = decision;
    this.#retry = standIn
      ? undefined
      : { ...this.#event, model: this.#model, status: failure.status, group, delayMs };
    return decision;
  }

  /** Announces a retry, sleeps, and moves on to the next attempt. */
  async #wait(decision: Decision): Promise<void> {
    const { requestId, attempt, provider } = this.#event;
    const { delayMs, reason, standIn } = decision;
    const event: RetryEvent = { ...this.#event, delayMs, reason, standIn, decision };
    const cause = standIn ? "stand-in rule" : decision.failureClass;
    this.#client.logger.info(
      `retry-decider: attempt ${attempt} failed; retrying in ${delayMs} ms (${cause}, ${reason}) ` +
        `provider=${JSON.stringify(provider)} request_id=${JSON.stringify(requestId)}`,
    );
    await this.#emit("onRetryScheduled", event);
    await this.#client.counters.wait(provider, delayMs, this.#options.signal);
    await this.#emit("onRetryStarted", event);
    this.#event = { ...this.#event, attempt: attempt + 1 };
    this.#resume = decision.resume;
  }

  async #emit<H extends keyof Hooks>(name: H, event: Parameters<Required<Hooks>[H]>[0]): Promise<unknown> {
    try {
      return await this.#options[name]?.(event as never);
    } catch (error) {
      // Its message could quote the body that the hook was shown.
      this.#client.logger.warn(
        `retry-decider: the ${name} hook threw ${error instanceof Error ? error.name : "a value"}; ignored`,
      );
      return undefined;
    }
  }
}

function overrule(decision: Decision, reason: Decision["reason"], message: string): Decision {
  return { ...decision, action: "fail", delayMs: 0, resume: false, reason, message };
}

/** `timeout` is set if our time limit ended the attempt, which an SDK would report as its caller's abort. */
function thrown(error: unknown, timeout: unknown): Outcome<never> {
  return {
    failure: timeout ? { error: timeout } : { ...responseIn(error), error },
    finish(decision) {
      if (decision) attachDecision(error, decision);
      throw error;
    },
  };
}

/** Unlike `AbortSignal.timeout`, it can be called off, so that it does not cut a stream that has begun. */
function timeLimit(ms: number): { signal: AbortSignal; timer: NodeJS.Timeout } | undefined {
  if (!(ms <= MAX_TIMER_MS)) return undefined;
  const controller = new AbortController();
  const abort = (): void => controller.abort(timeoutError());
  if (ms <= 0) abort();
  return { signal: controller.signal, timer: setTimeout(abort, Math.max(ms, 0)) };
}
