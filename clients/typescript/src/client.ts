import { Counters } from "./counters.js";
import { isCancellation } from "./errors.js";
import { cleanFacts } from "./facts.js";
import type { Connection } from "./rpc.js";
import { readSettings, type ConnectionOptions, type Settings } from "./settings.js";
import { sleep } from "./signals.js";
import { standIn } from "./stand-in.js";
import type { Decision, Facts, Logger, RetryOutcome } from "./types.js";

const MAX_PENDING_REPORTS = 256;

export interface ClientOptions extends ConnectionOptions {
  /** Where waits and warnings go. Default: standard error. */
  logger?: Logger;
}

export interface DecideOptions {
  /** Ends the RPC at once; `decide` then rejects with the signal's reason. */
  signal?: AbortSignal;
  /** Log no warning if the stand-in rule answers. The decision's `cause` says why it did. */
  quiet?: boolean;
}

/** The parts that a retry loop is built from. It connects at the first decision. */
export class Client {
  /** What `decide` tells the decider of each provider's load. A loop of your own feeds it. */
  readonly counters = new Counters();
  readonly logger: Logger;
  readonly #settings: Settings;
  readonly #reports = new Set<Promise<unknown>>();
  #connection?: Promise<Connection>;
  #closed = false;
  #outageLogged = false;

  /** Throws if an option is malformed or a file cannot be read. */
  constructor(options: ClientOptions = {}) {
    this.#settings = readSettings(options);
    this.logger = options.logger ?? { info: console.warn, warn: console.warn };
  }

  /**
   * Asks what to do about one failure. If the decider gives no answer in time, the stand-in
   * rule does and sets `standIn`, so this rejects only on an abort or a bad `attempt`.
   */
  async decide(facts: Facts, { signal, quiet }: DecideOptions = {}): Promise<Decision> {
    const clean = cleanFacts({ ...this.counters.forDecision(facts.provider ?? ""), ...facts });
    try {
      const decision = await (await this.#connect()).decide(clean, signal);
      this.#outageLogged = false;
      return decision;
    } catch (error) {
      signal?.throwIfAborted();
      const decision = standIn(clean, isCancellation(facts.error), (error as Error).message);
      if (!quiet && !this.#outageLogged) {
        this.#outageLogged = true;
        this.logger.warn(`retry-decider: ${decision.message}`);
      }
      return decision;
    }
  }

  /** Sends a retry's outcome in the background. It is dropped if it fails, or if 256 are on their way. */
  report(outcome: RetryOutcome): void {
    if (this.#reports.size >= MAX_PENDING_REPORTS) return;
    const sent: Promise<unknown> = this.#connect()
      .then((connection) => connection.report(outcome))
      .catch(() => undefined)
      .finally(() => this.#reports.delete(sent));
    this.#reports.add(sent);
  }

  /** Gives pending reports the time of one decision, and disconnects. The stand-in rule makes any later decision. */
  async close(): Promise<void> {
    this.#closed = true;
    // Nothing else holds the process while the reports finish.
    const flushed = new AbortController();
    await Promise.race([Promise.all(this.#reports), sleep(this.#settings.timeoutMs, flushed.signal)]);
    flushed.abort();
    (await this.#connection)?.close();
  }

  async #connect(): Promise<Connection> {
    if (this.#closed) throw new Error("the client is closed");
    return (this.#connection ??= import("./rpc.js").then(({ Connection }) => new Connection(this.#settings)));
  }
}
