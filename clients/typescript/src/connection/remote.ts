import { lookup } from "node:dns/promises";
import type { DecideRequest } from "../decide-request.js";
import { HEDGE_MS } from "../dialects.js";
import type { DecideResponse } from "../gen/decider/v1/decider_pb.js";
import { abortable } from "../signals.js";
import type { Decision, RetryOutcome } from "../types.js";
import { AnswerTimer } from "./answer-timer.js";
import type { Connection } from "./connection.js";
import { Queue } from "./queue.js";
import { isConnectionLost, Replica } from "./replica.js";
import type { RemoteDecider, Target } from "./settings.js";
import { toDecision } from "./to-decision.js";

/** How long the addresses behind a dns:/// name are kept. */
const LOOKUP_TTL_MS = 1000;
/** Further questions wait their turn, and their time limit starts only when they are sent. */
const MAX_IN_FLIGHT = 32;

/** Asks a decider's replicas in turn, over gRPC. */
export class RemoteConnection implements Connection {
  readonly #decider: RemoteDecider;
  readonly #timeoutMs: number;
  /** Each target's replicas, by IP address. */
  readonly #pools = new Map<Target, Map<string | undefined, Replica>>();
  readonly #queue = new Queue(MAX_IN_FLIGHT);
  #refreshed?: Promise<unknown>;
  #addressesExpireAt = 0;
  #turn = 0;
  #answerCount = 0;

  constructor(decider: RemoteDecider, timeoutMs: number) {
    this.#decider = decider;
    this.#timeoutMs = timeoutMs;
  }

  async decide(request: DecideRequest, signal?: AbortSignal): Promise<Decision> {
    const answer = this.#queue.run(() => this.#askInTime(request, signal));
    return toDecision(await abortable(answer, signal));
  }

  /** Tries one replica at a time, since a report that arrived twice would count twice. */
  async report(outcome: RetryOutcome): Promise<void> {
    for (const replica of await this.#replicasFrom(this.#turn - 1)) {
      const sent = replica.call((stub, options) => stub.report(outcome, options));
      const acknowledgment = await sent.catch(() => undefined);
      if (acknowledgment) return;
    }
  }

  close(): void {
    for (const replica of this.#replicas()) replica.close();
  }

  async #askInTime(request: DecideRequest, signal?: AbortSignal): Promise<DecideResponse> {
    signal?.throwIfAborted();
    const ended = new AbortController();
    const answersBefore = this.#answerCount;
    // The sockets do not keep the process alive, so this timer must.
    const timer = new AnswerTimer(this.#timeoutMs, () => {
      const error = new Error(`no answer in ${this.#timeoutMs} ms`);
      // If no other question was answered either, the queued ones would only wait in vain.
      if (this.#answerCount === answersBefore) this.#queue.rejectWaiting(error);
      ended.abort(error);
    });
    try {
      const answer = abortable(this.#firstAnswer(request, ended.signal), ended.signal);
      const response = await abortable(answer, signal);
      this.#answerCount++;
      return response;
    } finally {
      timer.stop();
      ended.abort();
    }
  }

  /** Asks the next replica too whenever one is down or slow. */
  async #firstAnswer(request: DecideRequest, signal: AbortSignal): Promise<DecideResponse> {
    const hedgeMs = Math.min(HEDGE_MS, this.#timeoutMs / 2);
    const answers: Promise<DecideResponse>[] = [];
    for (const replica of await this.#replicasFrom(this.#turn++)) {
      const answer = replica.call((stub, options) => stub.decide(request, options), signal);
      answers.push(answer);
      let timer: AnswerTimer | undefined;
      const slow = new Promise<void>((resolve) => (timer = new AnswerTimer(hedgeMs, resolve)));
      try {
        const first = await Promise.race([answer, Promise.any(answers), slow]);
        if (first) return first;
      } catch (error) {
        if (signal.aborted || !isConnectionLost(error)) throw error;
      } finally {
        timer?.stop();
      }
    }
    return Promise.any(answers).catch((all: AggregateError) => Promise.reject(all.errors[0] as Error));
  }

  /** Every replica, starting with the one whose turn it is. */
  async #replicasFrom(turn: number): Promise<Replica[]> {
    if (performance.now() >= this.#addressesExpireAt) {
      this.#addressesExpireAt = performance.now() + LOOKUP_TTL_MS;
      this.#refreshed = Promise.allSettled(this.#decider.targets.map((target) => this.#refresh(target)));
    }
    await this.#refreshed;
    const replicas = this.#replicas();
    if (replicas.length === 0) throw new Error("its name has no address");
    const first = turn % replicas.length;
    return [...replicas.slice(first), ...replicas.slice(0, first)];
  }

  #replicas(): Replica[] {
    return [...this.#pools.values()].flatMap((pool) => [...pool.values()]);
  }

  /** A failed look-up leaves the last addresses. A dropped replica's connection closes once it is idle. */
  async #refresh(target: Target): Promise<void> {
    let addresses: (string | undefined)[] = [undefined];
    if ("host" in target && target.everyAddress) {
      const found = await lookup(target.host, { all: true });
      addresses = found.map(({ address }) => address).sort();
    }
    const known = this.#pools.get(target);
    const replicaAt = (address?: string): Replica =>
      known?.get(address) ?? new Replica(this.#decider, this.#timeoutMs, target, address);
    this.#pools.set(target, new Map(addresses.map((address) => [address, replicaAt(address)])));
  }
}
