// The same state machine as clients/go/line, whose package comment describes it. Shared vectors hold both to it.
import type { LineState } from "../decide-request.js";
import type { LineClosure } from "../gen/decider/v1/decider_pb.js";
import { Admission, type LineCall } from "./call.js";

/** How many failed calls a line remembers, which is all that a question may list. */
const MAX_FAILURES = 32;
/** How late a timer may be without slowing the pace. Calls that were due in that time go together. */
const MAX_CATCH_UP_MS = 20;
const HOUR_MS = 3_600_000;
const MAX_UINT32 = 2 ** 32 - 1;
const NEVER_YET = -Infinity;

/** What `Line.release` did. */
export interface Released {
  /** The calls to send now. */
  admitted: LineCall[];
  /** The calls that were taken out unsent, to choose a route again. */
  diverted: LineCall[];
  /** When to call `release` again, if nothing changes before. */
  next?: number;
}

/** The queue for one origin, model and credential. It has no clock: each method is given the time in milliseconds. */
export class Line {
  /** The calls that wait out a retry's delay, and will then join. The owner keeps this count. */
  sleeping = 0;

  /** A closed line holds, and then waits for a scout to get through. A paced one follows that scout. */
  #phase: "open" | "closed" | "paced" = "open";
  /** Oldest first. */
  #queue: LineCall[] = [];
  #sent = 0;
  /** The sequence of each call's last failed attempt, the latest last. */
  readonly #failed = new Map<LineCall, number>();
  /** Failures whose decision has not come yet. */
  #pending = 0;

  #closure?: LineClosure;
  #closedAt = NEVER_YET;
  #sentAtClose = 0;
  /** No scout goes before this time. */
  #holdEnd = NEVER_YET;
  /** Set while calls that have another route take that one. */
  #divertEnd = NEVER_YET;
  /** The scout that is under way. */
  #scout?: LineCall;

  /** When a scout last got through. */
  #progress = NEVER_YET;
  #nextSend = NEVER_YET;
  /** No call in the queue has an earlier `leaveAt`. */
  #nextExit = NEVER_YET;

  /** Puts a call in the line. `release` says when it may go, which is at once if the line is open. */
  join(call: LineCall, now: number): void {
    call.joinedAt = now;
    const place = this.#queue.findLastIndex((other) => other.began <= call.began) + 1;
    this.#queue.splice(place, 0, call);
    if (this.#phase === "open") return;
    this.#setLeaveTime(call, now);
    this.#nextExit = Math.min(this.#nextExit, call.leaveAt);
  }

  /** Admits a call at once, for a decision that has `skipLine`. */
  skip(call: LineCall, now: number): void {
    this.#admit(call, Admission.EARLY, now);
  }

  /** Takes out a call that was canceled, whether it is waiting or under way. */
  leave(call: LineCall): void {
    const place = this.#queue.indexOf(call);
    if (place >= 0) this.#queue.splice(place, 1);
    if (this.#scout === call) this.#scout = undefined;
  }

  /** Records that the call's attempt was answered. */
  succeeded(call: LineCall, now: number): void {
    if (this.#scout === call) this.#reopen(call, now);
  }

  /**
   * Records that the call's attempt failed, and returns the line's state for the question. A line that is not open
   * sends nobody in turn until `decided`, which must follow even if there is no decision.
   */
  failed(call: LineCall, now: number): LineState {
    this.#pending++;
    // One call that keeps failing says nothing of the others, so it is listed once.
    this.#failed.delete(call);
    const earlier = [...this.#failed.values()].filter((sequence) => sequence < call.sequence);
    const state: LineState = {
      memory: this.#closure?.memory ?? "",
      waiting: this.#queue.length + this.sleeping,
      failedBefore: earlier.map((sequence) => toUint32(call.sequence - sequence)),
      sentBefore: toUint32(call.sequence - this.#sentAtClose - 1),
      sinceClosedMs: this.#closure ? Math.max(1, toUint32(now - this.#closedAt)) : 0,
      closedMs: this.holdMs(now),
      admission: call.admission,
      underWay: this.#wasUnderWay(call),
      attemptMs: toUint32(now - call.sentAt),
    };
    this.#failed.set(call, call.sequence);
    if (this.#failed.size > MAX_FAILURES) this.#failed.delete(this.#failed.keys().next().value!);
    return state;
  }

  /** Ends what `failed` began. `closure` is the decision's `closeLine`, if it has one. */
  decided(call: LineCall, closure: LineClosure | undefined, now: number): void {
    this.#pending--;
    if (!closure) {
      // The provider took the scout, and only found fault with it.
      if (this.#scout === call) this.#reopen(call, now);
    } else if (this.#wasUnderWay(call)) {
      // Another call's failure has closed the line already, and this one is not counted again.
      this.#hold(closure, now);
    } else {
      this.close(closure, now);
    }
  }

  /** Closes the line. Its owner calls this for a closure's `otherRoutes`. */
  close(closure: LineClosure, now: number): void {
    this.#closure = closure;
    this.#closedAt = now;
    this.#sentAtClose = this.#sent;
    // The closure has its own limits, so each call is looked at again.
    this.#nextExit = now;
    this.#hold(closure, now);
  }

  /** Takes out the calls whose wait is over. */
  release(now: number): Released {
    const released: Released = { admitted: [], diverted: [] };
    this.#advance(now);
    if (this.#phase !== "open" && this.#nextExit <= now) this.#releaseOutOfTurn(now, released);
    while (this.#queue.length > 0 && this.#hasTurn(now)) released.admitted.push(this.#releaseInTurn(now));
    if (this.#queue.length > 0) {
      released.next = this.#pending > 0 ? this.#nextExit : Math.min(this.#nextExit, this.#nextTurn());
    }
    return released;
  }

  /** For how long the line sends no scout. */
  holdMs(now: number): number {
    return toUint32(this.#holdEnd - now);
  }

  /** For how long the line's route is out of use: its hold, or its cool-down if that is longer. */
  closedMs(now: number): number {
    return toUint32(this.reopensAt() - now);
  }

  reopensAt(): number {
    return Math.max(this.#holdEnd, this.#divertEnd);
  }

  /** Whether the line holds a call or a closure. One that does not may be dropped. */
  inUse(now: number): boolean {
    return this.#queue.length + this.sleeping + this.#pending > 0 || this.closedMs(now) > 0;
  }

  /** Whether a call that has other routes should take this one. */
  available(now: number): boolean {
    this.#advance(now);
    if (this.#divertEnd === NEVER_YET) return true;
    // After the cool-down one call tries the route, and the others stay away until it is through.
    return this.reopensAt() <= now && !this.#scout && this.#pending === 0;
  }

  /** Stops the line for at least the closure's times. */
  #hold({ holdMs, divertMs }: LineClosure, now: number): void {
    this.#phase = "closed";
    this.#scout = undefined;
    this.#holdEnd = Math.max(this.#holdEnd, now + holdMs);
    if (divertMs > 0) this.#divertEnd = Math.max(this.#divertEnd, now + divertMs);
    if (divertMs > 0 || this.#holdEnd > this.#nextExit) this.#nextExit = now;
  }

  #reopen(scout: LineCall, now: number): void {
    this.#phase = "paced";
    this.#progress = now;
    this.#nextSend = scout.sentAt + this.#gap(now);
    this.#scout = undefined;
    this.#divertEnd = NEVER_YET;
  }

  #wasUnderWay(call: LineCall): boolean {
    return call.sequence <= this.#sentAtClose;
  }

  /** Makes the changes that come with time alone. */
  #advance(now: number): void {
    if (this.#scout && this.#pending === 0 && this.#nextTurn() <= now) this.#reopen(this.#scout, this.#nextTurn());
    if (this.#phase === "paced" && this.#gap(now) === 0) this.#phase = "open";
  }

  /** The minimum time between two sends, or 0 once the pace has ended. */
  #gap(now: number): number {
    let stepEnd = this.#progress;
    for (const { durationMs, gapUs } of this.#closure!.pace) {
      stepEnd += durationMs;
      if (now < stepEnd) return gapUs / 1000;
    }
    return 0;
  }

  /** When a line that is not open can next send a call in its turn. */
  #nextTurn(): number {
    if (this.#phase === "paced") return this.#nextSend;
    if (this.#scout) return this.#scout.sentAt + this.#closure!.scoutMs;
    return this.#holdEnd;
  }

  #hasTurn(now: number): boolean {
    if (this.#phase === "open") return true;
    return this.#pending === 0 && !this.#scout && this.#nextTurn() <= now;
  }

  #releaseInTurn(now: number): LineCall {
    if (this.#phase === "closed") return this.#releaseScout(now);
    const call = this.#queue.shift()!;
    if (this.#phase === "open") {
      this.#admit(call, Admission.OPEN, now);
      return call;
    }
    this.#nextSend = Math.max(this.#nextSend, now - MAX_CATCH_UP_MS) + this.#gap(now);
    this.#admit(call, Admission.PACED, now);
    return call;
  }

  /** Sends the oldest of the calls that have been the scout least often. */
  #releaseScout(now: number): LineCall {
    const scout = this.#queue.reduce((chosen, call) => (call.scoutTurns < chosen.scoutTurns ? call : chosen));
    this.#queue.splice(this.#queue.indexOf(scout), 1);
    this.#scout = scout;
    scout.scoutTurns++;
    this.#admit(scout, Admission.SCOUT, now);
    return scout;
  }

  /** Takes out the calls that have another route, or that cannot wait any longer. */
  #releaseOutOfTurn(now: number, released: Released): void {
    this.#nextExit = now + HOUR_MS;
    const staying: LineCall[] = [];
    for (const call of this.#queue) {
      this.#setLeaveTime(call, now);
      if (this.#diverts(call, now)) {
        released.diverted.push(call);
      } else if (call.leaveAt > now) {
        staying.push(call);
        this.#nextExit = Math.min(this.#nextExit, call.leaveAt);
      } else if (this.#phase === "closed" && this.#hasTurn(now)) {
        // It would have been sent now anyway, so it serves as the scout.
        this.#scout = call;
        this.#admit(call, Admission.SCOUT, now);
        released.admitted.push(call);
      } else {
        this.#admit(call, Admission.EARLY, now);
        released.admitted.push(call);
      }
    }
    this.#queue = staying;
  }

  /** Works out when a call stops waiting: at its limit, or now if the hold outlasts that. */
  #setLeaveTime(call: LineCall, now: number): void {
    call.leaveAt = call.waitLimit(this.#closure!, this.#progress);
    if (this.#diverts(call, now) || this.#holdEnd > call.leaveAt) call.leaveAt = now;
  }

  #diverts(call: LineCall, now: number): boolean {
    return call.canDivert && this.#divertEnd > now;
  }

  #admit(call: LineCall, admission: Admission, now: number): void {
    this.#sent++;
    call.sequence = this.#sent;
    call.sentAt = now;
    call.admission = admission;
  }
}

/**
 * Picks among the lines of a call's routes, which are in order of preference. It takes the first whose route is in
 * use or is due for a scout. If there is none, it takes the one that opens first. `canDivert` says that another of
 * the routes is available too.
 */
export function choose(lines: Line[], now: number): { chosen: number; canDivert: boolean } {
  const chosen = lines.findIndex((line) => line.available(now));
  if (chosen >= 0) return { chosen, canDivert: lines.slice(chosen + 1).some((line) => line.available(now)) };
  const times = lines.map((line) => line.reopensAt());
  return { chosen: times.indexOf(Math.min(...times)), canDivert: false };
}

/** Rounds up, and keeps within the API's numbers. */
function toUint32(value: number): number {
  return Math.min(Math.max(Math.ceil(value), 0), MAX_UINT32);
}
