import { spawn, type ChildProcessWithoutNullStreams } from "node:child_process";
import type { Socket } from "node:net";
import { createInterface } from "node:readline";
import { create, fromJson, toJsonString, type JsonObject } from "@bufbuild/protobuf";
import type { DecideRequest } from "../decide-request.js";
import { DecideRequestSchema, DecideResponseSchema } from "../gen/decider/v1/decider_pb.js";
import { abortable } from "../signals.js";
import type { Decision } from "../types.js";
import { AnswerTimer } from "./answer-timer.js";
import type { PrivateDecider } from "./binary.js";
import type { Connection } from "./connection.js";
import { toDecision } from "./to-decision.js";

/** A child may have to be read from a cold disk first, so it gets this long even if the timeout is shorter. */
const MIN_SILENCE_MS = 5000;
const MAX_STDERR_LENGTH = 1000;

/** Asks a `decider decide` child process, which it starts on demand and again if it dies. */
export class PrivateConnection implements Connection {
  readonly #decider: PrivateDecider;
  readonly #silenceMs: number;
  #child?: Child;
  #closed = false;

  constructor(decider: PrivateDecider, timeoutMs: number) {
    this.#decider = decider;
    this.#silenceMs = Math.max(timeoutMs, MIN_SILENCE_MS);
  }

  async decide(request: DecideRequest, signal?: AbortSignal): Promise<Decision> {
    const question = toJsonString(DecideRequestSchema, create(DecideRequestSchema, request));
    const line = this.#ask(question).catch((error: unknown) => {
      if (error instanceof ChildExitedError) return this.#ask(question);
      throw error;
    });
    const answer = JSON.parse(await abortable(line, signal)) as JsonObject;
    if (typeof answer.error === "string") throw new Error(answer.error);
    return toDecision(fromJson(DecideResponseSchema, answer, { ignoreUnknownFields: true }));
  }

  /** A private decider has no metrics or decision log for a report to feed. */
  async report(): Promise<void> {}

  close(): void {
    this.#closed = true;
    this.#child?.end(new Error("the client is closed"));
  }

  async #ask(question: string): Promise<string> {
    if (this.#closed) throw new Error("the client is closed");
    if (!this.#child || this.#child.ended) this.#child = new Child(this.#decider, this.#silenceMs);
    return this.#child.ask(question);
  }
}

class ChildExitedError extends Error {}

/** One run of the program. It answers each line in order, and exits when its input closes, as when we die. */
class Child {
  ended = false;
  readonly #process: ChildProcessWithoutNullStreams;
  readonly #silenceMs: number;
  readonly #pending: { resolve(line: string): void; reject(error: Error): void }[] = [];
  #timer?: AnswerTimer;

  constructor({ binary, args, env }: PrivateDecider, silenceMs: number) {
    this.#silenceMs = silenceMs;
    // A detached child does not get the terminal's Ctrl-C, which the application may mean to survive.
    // On Windows a hidden console has that effect.
    const child = spawn(binary, args, { env, detached: process.platform !== "win32", windowsHide: true });
    this.#process = child;
    child.on("error", (error) => this.end(error));
    child.unref();
    for (const pipe of [child.stdin, child.stdout, child.stderr]) {
      // A broken pipe means that the child has died, which the "close" event reports.
      pipe.on("error", () => undefined);
      (pipe as Socket).unref();
    }

    let stderr = "";
    child.stderr.setEncoding("utf8").on("data", (text: string) => {
      stderr = (stderr + text).slice(0, MAX_STDERR_LENGTH);
    });
    child.on("close", (code, signal) => {
      this.end(new ChildExitedError(`the private decider exited (${signal ?? code}) ${stderr}`.trim()));
    });
    createInterface({ input: child.stdout }).on("line", (line) => {
      this.#pending.shift()?.resolve(line);
      this.#restartTimer();
    });
  }

  ask(question: string): Promise<string> {
    return new Promise((resolve, reject) => {
      this.#pending.push({ resolve, reject });
      if (this.#pending.length === 1) this.#restartTimer();
      this.#process.stdin.write(`${question}\n`);
    });
  }

  /** Stops the child, and fails the questions that it has not answered. */
  end(error: Error): void {
    this.ended = true;
    this.#timer?.stop();
    this.#process.kill("SIGKILL");
    for (const question of this.#pending.splice(0)) question.reject(error);
  }

  /** The timer limits the wait for the next answer, and is all that keeps our process alive meanwhile. */
  #restartTimer(): void {
    this.#timer?.stop();
    if (this.#pending.length === 0) return;
    const giveUp = (): void => this.end(new Error(`no answer in ${this.#silenceMs} ms`));
    this.#timer = new AnswerTimer(this.#silenceMs, giveUp);
  }
}
