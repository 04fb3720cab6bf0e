import { connect, type Connection } from "./connection/connection.js";
import { readSettings, type ConnectionOptions, type Settings } from "./connection/settings.js";
import { Counters } from "./counters.js";
import { toDecideRequest } from "./decide-request.js";
import { Lines } from "./line/lines.js";
import { Ticket, type TicketOptions } from "./line/ticket.js";
import { standInDecision, withoutRetryMarks } from "./own-decisions.js";
import { sleep } from "./signals.js";
import type { Decision, Failure, Logger, RetryOutcome } from "./types.js";

const MAX_PENDING_REPORTS = 256;

export interface ClientOptions extends ConnectionOptions {
  /** Where waits and warnings go. Default: standard error. */
  logger?: Logger;
}

export interface DecideOptions {
  /** Ends the RPC at once; `decide` then rejects with the signal's reason. */
  signal?: AbortSignal;
  /** Log nothing of an outage. The decision's `cause` says why the stand-in rule answered. */
  quiet?: boolean;
}

/** The parts that a retry loop is built from. It connects at the first decision. */
export class Client {
  /** What `decide` tells the decider of each provider's load. A loop of your own feeds it. */
  readonly counters = new Counters();
  /** @internal */
  readonly lines = new Lines();
  readonly logger: Logger;
  readonly #settings: Settings;
  readonly #reports = new Set<Promise<unknown>>();
  #connection?: Promise<Connection>;
  #closed = false;
  #outageLogged = false;

  constructor(options: ClientOptions = {}) {
    this.#settings = readSettings(options);
    this.logger = options.logger ?? { info: console.warn, warn: console.warn };
  }

  /**
   * Asks what to do about one failure. If the decider gives no answer in time, the stand-in
   * rule does and sets `standIn`, so this rejects only on an abort or a bad `attempt`.
   */
  async decide(failure: Failure, options: DecideOptions = {}): Promise<Decision> {
    const { signal, quiet } = options;
    const load = failure.waiting === undefined ? this.counters.forDecision(failure.provider ?? "") : undefined;
    const request = toDecideRequest({ ...load, ...failure, history: withoutRetryMarks(failure.history ?? "") });
    try {
      const connection = await this.#connect();
      const decision = await connection.decide(request, signal);
      if (this.#outageLogged) this.logger.info("retry-decider: the decider answers again");
      this.#outageLogged = false;
      return decision;
    } catch (error) {
      signal?.throwIfAborted();
      const decision = standInDecision(request, failure, (error as Error).message);
      if (!quiet && !this.#outageLogged) {
        this.#outageLogged = true;
        this.logger.warn(`retry-decider: ${decision.message}`);
      }
      return decision;
    }
  }

  /** A new call's place in this client's lines, for a loop of your own. */
  ticket(options?: TicketOptions): Ticket {
    return new Ticket(this.lines, options);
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
    // This sleep is all that keeps the process alive while the reports finish.
    const flushed = new AbortController();
    await Promise.race([Promise.all(this.#reports), sleep(this.#settings.timeoutMs, flushed.signal)]);
    flushed.abort();
    const connection = await this.#connection;
    connection?.close();
  }

  async #connect(): Promise<Connection> {
    if (this.#closed) throw new Error("the client is closed");
    this.#connection ??= connect(this.#settings);
    return this.#connection;
  }
}
