import type { Events } from "@deepseek-ai/cordis";
import type { RequestErrorAction } from "@deepseek-ai/dsh-agent";
import type { LlmCallConfig } from "@deepseek-ai/dsh-llm";
import type { Session, SessionEvent } from "@deepseek-ai/dsh-session";
import type { Decision } from "retry-decider";
import { Call, type Shared } from "./call.js";
import { isSameModel, quoteModel, type ModelName } from "./config.js";
import type { Deciders } from "./deciders.js";
import { factsOf } from "./facts.js";
import { routeTo, type Providers } from "./providers.js";

type Request = Parameters<Events["agent/request"]>[0];
type RequestError = Parameters<Events["agent/request-error"]>[0];
type OtherRecovery = () => Promise<RequestErrorAction>;

/** A request that went to another model than the one that it asked for. */
interface Diversion {
  asked: LlmCallConfig;
  sentTo: ModelName;
}

/** Sends and retries DSH's model requests as the decider says. One serves all agents. */
export class Recovery {
  readonly #shared: Shared;
  /** The call of each session's open step. */
  readonly #calls = new WeakMap<Session, Call>();
  readonly #diversions = new WeakMap<Session, Diversion>();
  readonly #lifetime = new AbortController();

  constructor(deciders: Deciders, providers: Providers, context: Record<string, string>) {
    this.#shared = { deciders, providers, context };
  }

  /** Handles `agent/request`, which comes before each attempt: waits in the line, and returns the model to use. */
  async admit(request: Request, next: () => Promise<LlmCallConfig>): Promise<LlmCallConfig> {
    const { session } = request.agent;
    const asked = this.#undivert(session, await next());
    const signal = AbortSignal.any([request.signal, this.#lifetime.signal]);
    const call = await this.#callFor(session, asked, signal);
    try {
      await call.takeTurn(signal);
    } catch (thrown) {
      this.#endCall(session);
      // DSH ends a canceled turn itself. If the plugin was unloaded, the request goes on without it.
      if (signal.aborted) return asked;
      throw thrown;
    }
    return this.#divert(session, asked, call.route);
  }

  /** Handles `agent/request-error`. `next` runs DSH's other handlers; `undefined` lets the turn fail. */
  async recover(error: RequestError, next: OtherRecovery): Promise<RequestErrorAction> {
    const signal = AbortSignal.any([error.signal, this.#lifetime.signal]);
    try {
      signal.throwIfAborted();
      return await this.#recover(error, next, signal);
    } catch (thrown) {
      if (signal.aborted) return undefined;
      throw thrown;
    }
  }

  /** Follows a session's log, for the end of each call. */
  observe(session: Session, event: SessionEvent): void {
    if (event.type === "assistant/message" && !event.data.interrupted) this.#calls.get(session)?.succeeded();
    if (["assistant/message", "step/end", "turn/end"].includes(event.type)) this.#endCall(session);
  }

  /** Ends every wait, sends the last reports and disconnects. */
  async close(): Promise<void> {
    this.#lifetime.abort();
    await this.#shared.deciders.close();
  }

  async #recover(error: RequestError, next: OtherRecovery, signal: AbortSignal): Promise<RequestErrorAction> {
    const call = this.#failedCall(error);
    const decision = await call.decide(factsOf(error.failure), signal);
    const written = this.#shared.providers.hasWrittenPolicy(error.provider, error.retryPolicy);

    if (written && yieldsToWrittenPolicy(decision) && !call.moves(decision)) {
      call.ignore();
      const recovered = await next();
      // The turn ends with the last route's error, so only this line tells what the others answered.
      if (!recovered && decision.routeOutcomes.length > 1) this.#log(call, decision);
      return recovered;
    }
    if (decision.standIn) {
      call.ignore();
      // In mid-series the stand-in covers what DSH's default does not, such as a cut stream or a long hint.
      const recovered = await next();
      if (recovered || !call.midSeries || decision.action === "fail") return recovered;
      return this.#retry(error, call, decision, signal);
    }

    call.obey(decision);
    // All handlers share this object, and dsh-llm-retry passes on a failure that has no policy.
    error.retryPolicy = undefined;
    const recovered = othersGoFirst(decision) ? await next() : undefined;
    if (recovered) return recovered;
    signal.throwIfAborted();
    this.#log(call, decision);
    return decision.action === "retry" ? this.#retry(error, call, decision, signal) : undefined;
  }

  /** The line goes to standard error, since DSH prints nothing of `ctx.logger`. */
  #log(call: Call, decision: Decision): void {
    this.#shared.deciders.client.logger.info(`retry-decider: ${quoteModel(call.route)}: ${decision.message}`);
  }

  /** Sleeps between the two events from which DSH's interface draws its countdown. */
  async #retry(error: RequestError, call: Call, decision: Decision, signal: AbortSignal): Promise<RequestErrorAction> {
    const { agent, turn, step, provider, failure } = error;
    const { delayMs, maxRetries } = decision;
    const retry = { ...call.numberRetry(), turn, step };
    // DSH refuses a retry whose number is above the limit, and the stand-in's limit counts only its own.
    const limit =
      maxRetries === undefined
        ? { mode: "always" as const }
        : { mode: "normal" as const, maxRetries: Math.max(maxRetries, retry.retry) };
    // DSH numbers retries for each key. This one stays the same when the policy or its group changes.
    const policyKey = `retry-decider:${retry.retryId}`;
    agent.session.append("llm/retry", { ...retry, ...limit, policyKey, provider, delayMs, failure });
    await call.waitToRetry(decision, factsOf(failure).status, signal);
    agent.session.append("llm/retry-started", retry);
    return { kind: "retry" };
  }

  /** The step's call. It starts anew if another plugin has switched the model within the step. */
  async #callFor(session: Session, asked: ModelName, signal: AbortSignal): Promise<Call> {
    const open = this.#calls.get(session);
    if (open && isSameModel(open.routes[0]!, asked)) return open;
    this.#endCall(session);
    const call = new Call(this.#shared, await this.#shared.providers.routesOf(asked, signal));
    this.#calls.set(session, call);
    return call;
  }

  /** The call that failed. Its attempt may be older than this plugin, or one that a later plugin sent elsewhere. */
  #failedCall({ agent: { session }, provider }: RequestError): Call {
    const sentTo = { provider, model: session.requestHeader()?.config.model ?? "" };
    const open = this.#calls.get(session);
    if (open && isSameModel(open.route, sentTo)) return open;
    this.#endCall(session);
    const call = new Call(this.#shared, [routeTo(sentTo)]);
    this.#calls.set(session, call);
    return call;
  }

  #endCall(session: Session): void {
    this.#calls.get(session)?.end();
    this.#calls.delete(session);
  }

  /** Returns the request for another model, and remembers what it asked for. */
  #divert(session: Session, asked: LlmCallConfig, { provider, model }: ModelName): LlmCallConfig {
    this.#diversions.delete(session);
    if (isSameModel(asked, { provider, model })) return asked;
    this.#diversions.set(session, { asked, sentTo: { provider, model } });
    const diverted = { ...asked, provider, model };
    // Each model has its own levels of effort, and DSH refuses one that the model lacks.
    delete diverted.reasoningEffort;
    return diverted;
  }

  /** DSH proposes the model that was used last. If a diversion chose that, the user's own choice still stands. */
  #undivert(session: Session, proposed: LlmCallConfig): LlmCallConfig {
    const diversion = this.#diversions.get(session);
    return diversion && isSameModel(proposed, diversion.sentTo) ? diversion.asked : proposed;
  }
}

/** In a policy file a provider's `retryPolicy` comes after the user's groups, and before all else. So it does here. */
function yieldsToWrittenPolicy({ standIn, group }: Decision): boolean {
  return standIn || group === "base" || group.startsWith("builtin-");
}

/**
 * DSH's other recovery gets its turn after a fail. It goes before a retry if no wait could help
 * an overflow that compaction can fix, or if retries without a limit would never let it run.
 */
function othersGoFirst({ action, failureClass, maxRetries }: Decision): boolean {
  return action === "fail" || failureClass === "context_length" || maxRetries === undefined;
}
