import type { LineState } from "../decide-request.js";
import type { LineClosure } from "../gen/decider/v1/decider_pb.js";
import { abortable } from "../signals.js";
import { LineCall } from "./call.js";
import { choose } from "./line.js";
import type { Lines, TimedLine } from "./lines.js";

export interface TicketOptions {
  /** When the call's time ends, as from `Date.now()`. */
  deadline?: number;
  context?: Record<string, string>;
}

/**
 * One call's place in a client's lines, over all its attempts. A line's key is any text that names it.
 *
 * For each attempt call `join` or `skip`, send, and then call `succeeded`, or `failed` and `decided`.
 * Call `leave` when the call ends, however it ends.
 */
export class Ticket {
  readonly #lines: Lines;
  readonly #call: LineCall;
  #line?: TimedLine;
  #awaitsDecision = false;
  #sleeping = false;

  constructor(lines: Lines, { deadline = Infinity, context }: TicketOptions = {}) {
    const now = performance.now();
    this.#lines = lines;
    this.#call = new LineCall(now, now + deadline - Date.now(), context);
  }

  /**
   * Waits until one of the lines admits the call, and returns that line's index. The keys are those of the call's
   * routes, in order of preference. `onHeld` runs each time that the call starts to wait.
   */
  async join(keys: string[], signal?: AbortSignal, onHeld?: (index: number) => unknown): Promise<number> {
    for (;;) {
      signal?.throwIfAborted();
      const now = performance.now();
      const lines = keys.map((key) => this.#lines.get(key));
      const { chosen, canDivert } = choose(lines, now);
      const line = this.#moveTo(lines[chosen]!);
      const admitted = new Promise<boolean>((resolve) => line.waiters.set(this.#call, resolve));
      this.#call.canDivert = canDivert;
      line.join(this.#call, now);
      line.wakeCalls();
      if (line.waiters.has(this.#call)) await onHeld?.(chosen);
      if (await abortable(admitted, signal)) return chosen;
    }
  }

  /** Goes through a line without waiting. */
  skip(key: string): void {
    this.#moveTo(this.#lines.get(key)).skip(this.#call, performance.now());
  }

  succeeded(): void {
    this.#line?.succeeded(this.#call, performance.now());
    this.#line?.wakeCalls();
  }

  /** Returns the line's state, for the question. */
  failed(): LineState | undefined {
    this.#awaitsDecision = true;
    return this.#line?.failed(this.#call, performance.now());
  }

  /** Takes the decision's `closeLine`, and the keys of the lines of its `otherRoutes`. */
  decided(closure?: LineClosure, otherKeys: string[] = []): void {
    const now = performance.now();
    this.#awaitsDecision = false;
    if (!this.#line) return;
    this.#line.decided(this.#call, closure, now);
    const lines = new Set([this.#line, ...otherKeys.map((key) => this.#lines.get(key))]);
    for (const line of lines) {
      if (closure && line !== this.#line) line.close(closure, now);
      line.wakeCalls();
    }
  }

  /** Counts the call as waiting to retry on a line, until it joins or leaves. */
  sleep(key: string): void {
    this.#moveTo(this.#lines.get(key)).sleeping++;
    this.#sleeping = true;
  }

  leave(): void {
    const line = this.#line;
    if (!line) return;
    // Leaving comes first, so that a scout with no decision is replaced and does not reopen the line.
    line.leave(this.#call);
    line.waiters.delete(this.#call);
    if (this.#awaitsDecision) line.decided(this.#call, undefined, performance.now());
    line.wakeCalls();
    this.#awaitsDecision = false;
    this.#release();
  }

  #moveTo(line: TimedLine): TimedLine {
    this.#release();
    line.users++;
    this.#line = line;
    return line;
  }

  #release(): void {
    if (!this.#line) return;
    this.#line.users--;
    this.#line.usedAt = performance.now();
    if (this.#sleeping) this.#line.sleeping--;
    this.#sleeping = false;
    this.#line = undefined;
  }
}
