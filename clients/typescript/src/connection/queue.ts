/** Runs a bounded number of tasks at once, in the order that they came. */
export class Queue {
  readonly #waiting: { resolve(): void; reject(error: Error): void }[] = [];
  #freeSlots: number;

  constructor(slots: number) {
    this.#freeSlots = slots;
  }

  async run<T>(task: () => Promise<T>): Promise<T> {
    if (this.#freeSlots > 0) this.#freeSlots--;
    else await new Promise<void>((resolve, reject) => this.#waiting.push({ resolve, reject }));
    try {
      return await task();
    } finally {
      const next = this.#waiting.shift();
      if (next) next.resolve();
      else this.#freeSlots++;
    }
  }

  /** Fails every task that has not begun. */
  rejectWaiting(error: Error): void {
    for (const waiter of this.#waiting.splice(0)) waiter.reject(error);
  }
}
