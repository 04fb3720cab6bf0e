import { setTimeout as delay } from "node:timers/promises";

/** A timer set for longer than this fires at once. */
export const MAX_TIMER_MS = 2 ** 31 - 1;

/** Waits `ms` milliseconds. When `signal` aborts, it rejects at once with the signal's reason. */
export async function sleep(ms: number, signal?: AbortSignal): Promise<void> {
  signal?.throwIfAborted();
  const end = performance.now() + ms;
  // Timers may fire a little early, and a provider's wait is a minimum.
  for (let left = ms; left > 0; left = end - performance.now()) {
    await delay(Math.min(Math.ceil(left), MAX_TIMER_MS), undefined, { signal }).catch(() =>
      signal?.throwIfAborted(),
    );
  }
}
