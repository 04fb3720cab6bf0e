import { randomUUID } from "node:crypto";
import type { Events } from "@deepseek-ai/cordis";
import type { RequestErrorAction } from "@deepseek-ai/dsh-agent";
import type { RetryId } from "@deepseek-ai/dsh-llm-retry";
import type { Session, SessionEvent } from "@deepseek-ai/dsh-session";
import type { Decider, Decision, RetryOutcome } from "retry-decider";
import { factsOf } from "./facts.js";

type RequestError = Parameters<Events["agent/request-error"]>[0];
type Next = () => Promise<RequestErrorAction>;

/** One step's failures at one model. */
interface Chain {
  /** DSH's `retryId`, and the decider's request id. */
  readonly id: RetryId;
  readonly provider: string;
  readonly model: string | undefined;
  /** Retries that the decider chose. DSH's log must number them without a gap. */
  retries: number;
  /** Failures left to DSH's own policy. They count against the decider's limit too. */
  delegated: number;
}

/** A session's open step: one model call and its retries. */
interface Step {
  /** By `performance.now()`. */
  readonly startedMs: number;
  /** More than one if another plugin switches models within the step. */
  readonly chains: Chain[];
  /** The retry under way, to report when it ends. */
  pending?: Omit<RetryOutcome, "success">;
}

/** Answers DSH's failed model requests as the decider says. One serves all agents. */
export class Recovery {
  readonly #decider: Decider;
  readonly #context: Record<string, string>;
  readonly #steps = new WeakMap<Session, Step>();
  readonly #lifetime = new AbortController();
  #outageLogged = false;

  constructor(decider: Decider, context: Record<string, string>) {
    this.#decider = decider;
    this.#context = context;
  }

  /** Follows a session's log, for the start of each step and the success that ends it. */
  observe(session: Session, event: SessionEvent): void {
    if (event.type === "step/start") this.#startStep(session);
    if (event.type === "assistant/message" && !event.data.interrupted) {
      this.#endAttempt(session, event.data.message.source.provider, true);
    }
  }

  /** Handles `agent/request-error`. `next` runs DSH's other handlers; `undefined` lets the turn fail. */
  async recover(error: RequestError, next: Next): Promise<RequestErrorAction> {
    const signal = AbortSignal.any([error.signal, this.#lifetime.signal]);
    try {
      signal.throwIfAborted();
      return await this.#recover(error, next, signal);
    } catch (thrown) {
      if (signal.aborted) return undefined;
      throw thrown;
    }
  }

  /** Ends every wait, sends the last reports and disconnects. */
  async close(): Promise<void> {
    this.#lifetime.abort();
    await this.#decider.close();
  }

  async #recover(error: RequestError, next: Next, signal: AbortSignal): Promise<RequestErrorAction> {
    const { session } = error.agent;
    const step = this.#endAttempt(session, error.provider, false);
    const chain = chainFor(step, error.provider, session.requestHeader()?.config.model);
    const call = {
      requestId: chain.id,
      attempt: chain.retries + chain.delegated + 1,
      provider: chain.provider,
      model: chain.model,
    };
    const facts = factsOf(error.failure);
    // `outputStarted` stays unset: DSH discards partial output, so a cut stream is safe to replay.
    const decision = await this.#decider.decide(
      { ...call, ...facts, context: this.#context, elapsedMs: performance.now() - step.startedMs },
      { signal, quiet: true },
    );
    this.#logOutage(decision);
    if (decision.standIn) {
      chain.delegated++;
      return next();
    }

    // All handlers share this object, and dsh-llm-retry passes on a failure that has no policy.
    error.retryPolicy = undefined;
    const recovered = othersGoFirst(decision) ? await next() : undefined;
    if (recovered) return recovered;

    signal.throwIfAborted();
    const route = JSON.stringify(`${chain.provider}/${chain.model}`);
    this.#decider.logger.info(`retry-decider: ${route}: ${decision.message}`);
    if (decision.action === "fail") return undefined;
    await this.#wait(error, chain, decision, signal);
    step.pending = { ...call, status: facts.status, group: decision.group, delayMs: decision.delayMs };
    return { kind: "retry" };
  }

  /** Sleeps between the two events from which DSH's interface draws its countdown. */
  async #wait(error: RequestError, chain: Chain, decision: Decision, signal: AbortSignal): Promise<void> {
    const { agent, turn, step, provider, failure } = error;
    const { delayMs, maxRetries } = decision;
    const retry = { retryId: chain.id, turn, step, retry: ++chain.retries };
    agent.session.append("llm/retry", {
      ...retry,
      ...(maxRetries === undefined ? { mode: "always" } : { mode: "normal", maxRetries }),
      // DSH numbers retries for each key. This one stays the same when the policy or its group changes.
      policyKey: `retry-decider:${chain.id}`,
      provider,
      delayMs,
      failure,
    });
    await this.#decider.counters.wait(provider, delayMs, signal);
    agent.session.append("llm/retry-started", retry);
  }

  #startStep(session: Session): Step {
    const step = { startedMs: performance.now(), chains: [] };
    this.#steps.set(session, step);
    return step;
  }

  /** Counts an attempt and, if it was a retry, reports it. The step may be older than this plugin. */
  #endAttempt(session: Session, provider: string, success: boolean): Step {
    const step = this.#steps.get(session) ?? this.#startStep(session);
    this.#decider.counters.record(provider, success ? "success" : "failure");
    if (step.pending) this.#decider.report({ ...step.pending, success });
    step.pending = undefined;
    return step;
  }

  /** Warns once for each outage, on standard error: DSH prints nothing of `ctx.logger`. */
  #logOutage({ standIn, cause }: Decision): void {
    if (standIn && !this.#outageLogged) {
      this.#decider.logger.warn(
        `retry-decider: the decider did not answer, so DSH's own policy applies: ${JSON.stringify(cause)}`,
      );
    }
    this.#outageLogged = standIn;
  }
}

function chainFor(step: Step, provider: string, model: string | undefined): Chain {
  let chain = step.chains.find((known) => known.provider === provider && known.model === model);
  if (!chain) {
    chain = { id: randomUUID() as RetryId, provider, model, retries: 0, delegated: 0 };
    step.chains.push(chain);
  }
  return chain;
}

/**
 * DSH's other recovery gets its turn after a fail. It goes before a retry if no wait could help
 * an overflow that compaction can mend, or if retries without a limit would never let it run.
 */
function othersGoFirst({ action, failureClass, maxRetries }: Decision): boolean {
  return action === "fail" || failureClass === "context_length" || maxRetries === undefined;
}
