// This module loads gRPC and protobuf, so it is imported only at the first failure.
import { lookup } from "node:dns/promises";
import { setTimeout as delay } from "node:timers/promises";
import type { CleanFacts } from "./facts.js";
import { Action, Advice, FailureClass, Reason, type DecideResponse } from "./gen/decider/v1/decider_pb.js";
import { Queue } from "./queue.js";
import { isConnectionLost, Replica } from "./replica.js";
import type { Settings, Target } from "./settings.js";
import { abortable } from "./signals.js";
import type { Decision, RetryOutcome } from "./types.js";

/** How long the addresses behind a dns:/// name are kept. */
const LOOKUP_TTL_MS = 1000;
/** When thousands of calls fail at once, sending all their questions at once would use up each one's timeout. */
const MAX_IN_FLIGHT = 32;

/** Calls the decider's replicas in turn. */
export class Connection {
  readonly #settings: Settings;
  /** Each target's replicas, by address. */
  readonly #pools = new Map<Target, Map<string | undefined, Replica>>();
  readonly #queue = new Queue(MAX_IN_FLIGHT);
  #refreshed?: Promise<unknown>;
  #staleAt = 0;
  #turn = 0;

  constructor(settings: Settings) {
    this.#settings = settings;
  }

  async decide(facts: CleanFacts, signal?: AbortSignal): Promise<Decision> {
    const answer = this.#queue.run(() => this.#timelyAnswer(facts, signal));
    return toDecision(await abortable(answer, signal));
  }

  /** Tries one replica at a time, since a report that arrived twice would count twice. */
  async report(outcome: RetryOutcome): Promise<void> {
    for (const replica of await this.#inTurn(this.#turn - 1)) {
      const sent = replica.call((stub, options) => stub.report(outcome, options));
      if (await sent.catch(() => undefined)) return;
    }
  }

  close(): void {
    for (const replica of this.#replicas()) replica.close();
  }

  async #timelyAnswer(facts: CleanFacts, signal?: AbortSignal): Promise<DecideResponse> {
    signal?.throwIfAborted();
    const { timeoutMs } = this.#settings;
    const ended = new AbortController();
    const giveUp = (): void => {
      if (ended.signal.aborted) return;
      const error = new Error(`no answer in ${timeoutMs} ms`);
      this.#queue.rejectWaiting(error);
      ended.abort(error);
    };
    // The sockets do not hold the process, so this timer must. If the application blocked the event
    // loop, the answer may be waiting; setImmediate lets it be read first.
    const timer = setTimeout(() => setImmediate(giveUp), timeoutMs);
    try {
      return await abortable(abortable(this.#firstAnswer(facts, ended.signal), ended.signal), signal);
    } finally {
      clearTimeout(timer);
      ended.abort();
    }
  }

  /** Asks the next replica too whenever one is down, or stays silent for a quarter of the timeout. */
  async #firstAnswer(facts: CleanFacts, signal: AbortSignal): Promise<DecideResponse> {
    const answers: Promise<DecideResponse>[] = [];
    for (const replica of await this.#inTurn(this.#turn++)) {
      const answer = replica.call((stub, options) => stub.decide(facts, options), signal);
      answers.push(answer);
      const slow = delay(this.#settings.timeoutMs / 4, undefined, { signal });
      const first = await Promise.race([answer, Promise.any(answers), slow]).catch((error: unknown) => {
        if (signal.aborted || !isConnectionLost(error)) throw error;
      });
      if (first) return first;
    }
    return Promise.any(answers).catch((all: AggregateError) => Promise.reject(all.errors[0] as Error));
  }

  /** Every replica, starting with the one whose turn it is. */
  async #inTurn(turn: number): Promise<Replica[]> {
    if (performance.now() >= this.#staleAt) {
      this.#staleAt = performance.now() + LOOKUP_TTL_MS;
      this.#refreshed = Promise.allSettled(this.#settings.targets.map((target) => this.#refresh(target)));
    }
    await this.#refreshed;
    const replicas = this.#replicas();
    if (replicas.length === 0) throw new Error("its name has no address");
    return [...replicas.splice(turn % replicas.length), ...replicas];
  }

  #replicas(): Replica[] {
    return [...this.#pools.values()].flatMap((pool) => [...pool.values()]);
  }

  /** A failed look-up leaves the last addresses. A dropped replica's connection closes once it is idle. */
  async #refresh(target: Target): Promise<void> {
    const found =
      "host" in target && target.everyAddress ? await lookup(target.host, { all: true }) : undefined;
    const addresses = found?.map(({ address }) => address).sort() ?? [undefined];
    const known = this.#pools.get(target);
    const replicaAt = (address?: string): Replica =>
      known?.get(address) ?? new Replica(this.#settings, target, address);
    this.#pools.set(target, new Map(addresses.map((address) => [address, replicaAt(address)])));
  }
}

function toDecision(answer: DecideResponse): Decision {
  if (answer.action !== Action.RETRY && answer.action !== Action.FAIL) {
    throw new Error(`unknown action ${answer.action}`);
  }
  return {
    action: answer.action === Action.RETRY ? "retry" : "fail",
    delayMs: answer.delayMs,
    reason: nameOf(Reason, answer.reason),
    failureClass: nameOf(FailureClass, answer.failureClass),
    advice: nameOf(Advice, answer.advice),
    group: answer.group,
    hintMs: answer.hintMs,
    maxRetries: answer.maxRetries,
    resume: answer.resume,
    message: answer.message,
    policyVersion: answer.policyVersion,
    trace: answer.trace.map(({ stage, subject, detail, layer }) => ({ stage, subject, detail, layer })),
    standIn: false,
  };
}

/** A value that a newer decider added reads as "unspecified". */
function nameOf<E extends Record<number, string>>(names: E, value: number): Lowercase<keyof E & string> {
  return (names[value] ?? "unspecified").toLowerCase() as Lowercase<keyof E & string>;
}
