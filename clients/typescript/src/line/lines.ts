import { LINE_IDLE_MS, MAX_LINES } from "../dialects.js";
import { MAX_TIMER_MS } from "../signals.js";
import type { LineCall } from "./call.js";
import { Line } from "./line.js";

/** A line with a timer, which wakes its calls when their wait is over. */
export class TimedLine extends Line {
  /** The calls that wait in it, are under way through it, or will join it after a delay. */
  users = 0;
  usedAt = 0;
  /** How to wake each waiting call, and tell it whether it was admitted or diverted. */
  readonly waiters = new Map<LineCall, (admitted: boolean) => void>();
  #timer?: NodeJS.Timeout;

  /** Call it after every change to the line. */
  wakeCalls(): void {
    clearTimeout(this.#timer);
    const now = performance.now();
    const { admitted, diverted, next } = this.release(now);
    for (const call of admitted) this.#wake(call, true);
    for (const call of diverted) this.#wake(call, false);
    if (next === undefined) return;
    this.#timer = setTimeout(() => this.wakeCalls(), Math.min(Math.max(Math.ceil(next - now), 1), MAX_TIMER_MS));
  }

  #wake(call: LineCall, admitted: boolean): void {
    this.waiters.get(call)?.(admitted);
    this.waiters.delete(call);
  }
}

/** A client's lines. They are bounded in number, and dropped when idle. */
export class Lines {
  /** A Map keeps the order of insertion, so its first line is the one that was used longest ago. */
  readonly #lines = new Map<string, TimedLine>();

  get size(): number {
    return this.#lines.size;
  }

  /** The line with this key, which is made if need be. */
  get(key: string): TimedLine {
    const now = performance.now();
    const line = this.#lines.get(key) ?? new TimedLine();
    line.usedAt = now;
    this.#lines.delete(key);
    this.#dropUnused(now);
    // If every line is in use, this call goes through a line of its own, which holds no other.
    if (this.#lines.size < MAX_LINES) this.#lines.set(key, line);
    return line;
  }

  /** Drops the lines that are idle, and the oldest unused one if there is no room. */
  #dropUnused(now: number): void {
    for (const [key, line] of this.#lines) {
      const hasRoom = this.#lines.size < MAX_LINES;
      if (hasRoom && now - line.usedAt < LINE_IDLE_MS) return;
      if (line.users === 0 && !line.inUse(now)) this.#lines.delete(key);
    }
  }
}
