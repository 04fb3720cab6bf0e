import type { AttemptEvent, Hooks, RetryEvent } from "./options.js";
import { addSpanEvent } from "./telemetry.js";
import type { Decision, Logger } from "./types.js";

/** Tells the log, the caller's span and the hooks what happens to one call. */
export class Observers {
  readonly #hooks: Hooks;
  readonly #logger: Logger;
  #wasHeld = false;

  constructor(hooks: Hooks, logger: Logger) {
    this.#hooks = hooks;
    this.#logger = logger;
  }

  /** Only the first time that a call is held is announced. */
  async held(event: AttemptEvent): Promise<void> {
    if (this.#wasHeld) return;
    this.#wasHeld = true;
    this.#logger.info(`retry-decider: attempt ${event.attempt} waits in the line ${logFields(event)}`);
    addSpanEvent("decider.held", { "decider.attempt": event.attempt, "decider.route": event.route?.name });
    await this.emit("onHeld", event);
  }

  async retryScheduled(event: RetryEvent): Promise<void> {
    const { attempt, delayMs, reason, standIn, decision, route } = event;
    const cause = standIn ? "stand-in rule" : decision.failureClass;
    const moves = decision.route !== "" && decision.route !== route?.name;
    const where = moves ? ` on route ${JSON.stringify(decision.route)}` : "";
    this.#logger.info(
      `retry-decider: attempt ${attempt} failed; retrying in ${delayMs} ms${where} (${cause}, ${reason}) ` +
        logFields(event),
    );
    addDecisionEvent("decider.retry", event, decision);
    await this.emit("onRetryScheduled", event);
  }

  failed(event: AttemptEvent, decision: Decision): void {
    addDecisionEvent("decider.fail", event, decision);
  }

  /** Runs a hook. What it throws is logged and ignored. */
  async emit<H extends keyof Hooks>(name: H, event: Parameters<Required<Hooks>[H]>[0]): Promise<unknown> {
    try {
      return await this.#hooks[name]?.(event as never);
    } catch (error) {
      // The error's message could quote the body that the hook was shown.
      const what = error instanceof Error ? error.name : "a value";
      this.#logger.warn(`retry-decider: the ${name} hook threw ${what}; ignored`);
      return undefined;
    }
  }
}

function logFields({ provider, route, requestId }: AttemptEvent): string {
  const routeField = route ? ` route=${JSON.stringify(route.name)}` : "";
  return `provider=${JSON.stringify(provider)}${routeField} request_id=${JSON.stringify(requestId)}`;
}

function addDecisionEvent(name: string, { attempt, route }: AttemptEvent, decision: Decision): void {
  addSpanEvent(name, {
    "decider.attempt": attempt,
    "decider.reason": decision.reason,
    "decider.failure_class": decision.failureClass,
    "decider.delay_ms": decision.delayMs,
    "decider.route": decision.route || route?.name,
    "decider.stand_in": decision.standIn,
  });
}
