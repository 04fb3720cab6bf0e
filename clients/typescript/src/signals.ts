import { setTimeout as delay } from "node:timers/promises";

/** A timer set for longer than this fires at once. */
export const MAX_TIMER_MS = 2 ** 31 - 1;

/** Waits `ms` milliseconds. When `signal` aborts, it rejects at once with the signal's reason. */
export async function sleep(ms: number, signal?: AbortSignal): Promise<void> {
  signal?.throwIfAborted();
  const end = performance.now() + ms;
  // Timers may fire a little early, and a provider's wait is a minimum.
  for (let left = ms; left > 0; left = end - performance.now()) {
    await delay(Math.min(Math.ceil(left), MAX_TIMER_MS), undefined, { signal }).catch(() => signal?.throwIfAborted());
  }
}

/** Settles as `promise` does, or rejects with the signal's reason if that aborts first. */
export function abortable<T>(promise: Promise<T>, signal?: AbortSignal): Promise<T> {
  if (!signal) return promise;
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal.reason as Error);
    if (signal.aborted) abort();
    signal.addEventListener("abort", abort);
    void promise.then(resolve, reject).finally(() => signal.removeEventListener("abort", abort));
  });
}

/** A signal that aborts when either does. */
export function anySignal(a?: AbortSignal | null, b?: AbortSignal | null): AbortSignal | undefined {
  return a && b ? AbortSignal.any([a, b]) : (a ?? b ?? undefined);
}

export function timeoutError(): Error {
  return new DOMException("the attempt timed out", "TimeoutError");
}

/** Unlike `AbortSignal.timeout`, it can be stopped, so that it does not cut a stream that has begun. */
export function timeLimit(ms: number): { signal: AbortSignal; stop(): void } | undefined {
  if (!(ms <= MAX_TIMER_MS)) return undefined;
  const controller = new AbortController();
  const abort = (): void => controller.abort(timeoutError());
  if (ms <= 0) abort();
  const timer = setTimeout(abort, Math.max(ms, 0));
  return { signal: controller.signal, stop: () => clearTimeout(timer) };
}
