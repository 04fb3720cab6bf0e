const TICK_MS = 25;

/**
 * Limits the wait for the decider, and counts only time in which this process could have read an answer.
 *
 * It runs in short ticks, and a tick that comes late counts for no more than its length. So a blocked event
 * loop or a suspended process does not make a healthy decider look silent.
 */
export class AnswerTimer {
  readonly #interval: NodeJS.Timeout;

  constructor(ms: number, onTimeout: () => void) {
    let ticksLeft = Math.ceil(ms / TICK_MS);
    const tick = (): void => {
      ticksLeft--;
      if (ticksLeft > 0) return;
      this.stop();
      onTimeout();
    };
    this.#interval = setInterval(tick, ms / ticksLeft);
  }

  /** Lets the process exit while the timer runs. */
  unref(): this {
    this.#interval.unref();
    return this;
  }

  stop(): void {
    clearInterval(this.#interval);
  }
}
