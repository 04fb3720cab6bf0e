import type { LineClosure } from "../gen/decider/v1/decider_pb.js";

/** What a wait must leave of a call's deadline for the attempt itself. */
const ATTEMPT_ROOM_MS = 1000;

/** The values of the API's `Admission`. They are repeated here so that a line does not load protobuf. */
export const Admission = { OPEN: 0, SCOUT: 1, PACED: 2, EARLY: 3 } as const;
export type Admission = (typeof Admission)[keyof typeof Admission];

/** One call over all its attempts, in whichever lines they go through. Times are milliseconds on one clock. */
export class LineCall {
  /** Another of the call's routes is available. The owner sets it from `choose` before each `join`. */
  canDivert = false;
  joinedAt = 0;
  /** When the call stops waiting, whatever its turn. */
  leaveAt = 0;
  scoutTurns = 0;
  /** The latest attempt's place among its line's sends, from 1. */
  sequence = 0;
  sentAt = 0;
  admission: Admission = Admission.OPEN;

  /**
   * @param began When the application made the call. Older calls go first.
   * @param context Selects among a closure's limits on waiting.
   */
  constructor(
    readonly began: number,
    readonly deadline = Infinity,
    readonly context: Record<string, string> = {},
  ) {}

  /** The time after which the call no longer waits under a closure. `progress` is when a scout last got through. */
  waitLimit(closure: LineClosure, progress: number): number {
    const since = Math.max(this.joinedAt, progress);
    const lowerLimits = closure.contextLimits.filter(
      ({ key, values }) => Object.hasOwn(this.context, key) && values.includes(`${this.context[key]}`.toLowerCase()),
    );
    let limit = this.deadline - ATTEMPT_ROOM_MS;
    for (const { maxWaitMs, maxElapsedMs = Infinity } of [closure, ...lowerLimits]) {
      limit = Math.min(limit, since + maxWaitMs, this.began + maxElapsedMs);
    }
    return limit;
  }
}
