import { sleep } from "./signals.js";

const WINDOW_SECONDS = 10;
const MAX_PROVIDERS = 256;

/** One provider's load, as `DecideRequest` carries it. */
export interface Load {
  waiting: number;
  recentAttempts: number;
  recentFailures: number;
}

interface ProviderCounts {
  waiting: number;
  /** Failures that were recorded, and that no decision has been asked about yet. */
  undecided: number;
  /** One for each second that had attempts, oldest first. */
  buckets: { second: number; attempts: number; failures: number }[];
}

/** Counts attempts and waits for the 256 providers that were used last. */
export class Counters {
  readonly #providers = new Map<string, ProviderCounts>();

  /** Counts an attempt that has just ended. Count a failure before asking about it. */
  record(provider: string, outcome: "success" | "failure"): void {
    const counts = this.#use(provider);
    const { buckets } = counts;
    const second = currentSecond();
    if (buckets.at(-1)?.second !== second) buckets.push({ second, attempts: 0, failures: 0 });
    if (buckets.length > WINDOW_SECONDS) buckets.shift();
    const bucket = buckets.at(-1)!;
    bucket.attempts++;
    if (outcome === "success") return;
    bucket.failures++;
    counts.undecided++;
  }

  /** Sleeps as `sleep` does, and counts as waiting meanwhile. */
  async wait(provider: string, ms: number, signal?: AbortSignal): Promise<void> {
    const counts = this.#use(provider);
    counts.waiting++;
    try {
      await sleep(ms, signal);
    } finally {
      counts.waiting--;
    }
  }

  /** The calls now waiting, and the attempts and failures of the last 10 s. */
  read(provider: string): Load {
    const { waiting = 0, buckets = [] } = this.#providers.get(provider) ?? {};
    const recent = buckets.filter(({ second }) => currentSecond() - second < WINDOW_SECONDS);
    return {
      waiting,
      recentAttempts: recent.reduce((sum, { attempts }) => sum + attempts, 0),
      recentFailures: recent.reduce((sum, { failures }) => sum + failures, 0),
    };
  }

  /** `read`, with the failure in hand counted in, but not kept, if the caller has not recorded it. */
  forDecision(provider: string): Load {
    const counts = this.#use(provider);
    const load = this.read(provider);
    if (counts.undecided > 0 && load.recentFailures > 0) {
      counts.undecided--;
      return load;
    }
    return { ...load, recentAttempts: load.recentAttempts + 1, recentFailures: load.recentFailures + 1 };
  }

  /** A Map keeps the order of insertion, so its first key is the one that was used longest ago. */
  #use(provider: string): ProviderCounts {
    const counts = this.#providers.get(provider) ?? { waiting: 0, undecided: 0, buckets: [] };
    this.#providers.delete(provider);
    this.#providers.set(provider, counts);
    if (this.#providers.size > MAX_PROVIDERS) this.#providers.delete(this.#providers.keys().next().value!);
    return counts;
  }
}

function currentSecond(): number {
  return Math.floor(performance.now() / 1000);
}
