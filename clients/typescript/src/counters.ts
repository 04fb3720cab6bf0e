import { sleep } from "./signals.js";

const WINDOW_SECONDS = 10;
const MAX_PROVIDERS = 256;

/** One provider's load, as `DecideRequest` carries it. */
export interface Load {
  waiting: number;
  recentAttempts: number;
  recentFailures: number;
}

interface Tally {
  waiting: number;
  /** Failures that were recorded, and that no decision has been asked about yet. */
  undecided: number;
  /** One for each second that had attempts, oldest first. */
  buckets: { second: number; attempts: number; failures: number }[];
}

/** Counts attempts and waits for the 256 providers that were used last. */
export class Counters {
  readonly #tallies = new Map<string, Tally>();

  /** Counts an attempt that has just ended. Count a failure before asking about it. */
  record(provider: string, outcome: "success" | "failure"): void {
    const tally = this.#use(provider);
    const { buckets } = tally;
    const second = currentSecond();
    let bucket = buckets.at(-1);
    if (bucket?.second !== second) buckets.push((bucket = { second, attempts: 0, failures: 0 }));
    if (buckets.length > WINDOW_SECONDS) buckets.shift();
    bucket.attempts++;
    if (outcome === "success") return;
    bucket.failures++;
    tally.undecided++;
  }

  /** Sleeps as `sleep` does, and counts as waiting meanwhile. */
  async wait(provider: string, ms: number, signal?: AbortSignal): Promise<void> {
    const tally = this.#use(provider);
    tally.waiting++;
    try {
      await sleep(ms, signal);
    } finally {
      tally.waiting--;
    }
  }

  /** The calls now waiting, and the attempts and failures of the last 10 s. */
  read(provider: string): Load {
    const { waiting = 0, buckets = [] } = this.#tallies.get(provider) ?? {};
    const recent = buckets.filter(({ second }) => currentSecond() - second < WINDOW_SECONDS);
    return {
      waiting,
      recentAttempts: recent.reduce((sum, { attempts }) => sum + attempts, 0),
      recentFailures: recent.reduce((sum, { failures }) => sum + failures, 0),
    };
  }

  /** `read`, with the failure in hand counted in, but not kept, if the caller has not recorded it. */
  forDecision(provider: string): Load {
    const tally = this.#use(provider);
    const load = this.read(provider);
    if (tally.undecided > 0 && load.recentFailures > 0) {
      tally.undecided--;
      return load;
    }
    return { ...load, recentAttempts: load.recentAttempts + 1, recentFailures: load.recentFailures + 1 };
  }

  /** A Map keeps the order of insertion, so its first key is the one that was used longest ago. */
  #use(provider: string): Tally {
    const tally = this.#tallies.get(provider) ?? { waiting: 0, undecided: 0, buckets: [] };
    this.#tallies.delete(provider);
    this.#tallies.set(provider, tally);
    if (this.#tallies.size > MAX_PROVIDERS) this.#tallies.delete(this.#tallies.keys().next().value!);
    return tally;
  }
}

function currentSecond(): number {
  return Math.floor(performance.now() / 1000);
}
