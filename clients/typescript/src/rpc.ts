// The only module that loads gRPC and protobuf. It is imported at the first failure.
import { setTimeout as delay } from "node:timers/promises";
import { create, fromBinary, toBinary } from "@bufbuild/protobuf";
import type { DescMessage, MessageInitShape, MessageShape } from "@bufbuild/protobuf";
import { Client, credentials, Metadata, type ChannelOptions } from "@grpc/grpc-js";
import type { CleanFacts } from "./facts.js";
import { Action, Advice, DeciderService, FailureClass, Reason } from "./gen/decider/v1/decider_pb.js";
import type { Settings } from "./settings.js";
import type { Decision, RetryOutcome } from "./types.js";

const TIMEOUT_MS = 500;
/** How long one address may stay silent before the next is asked too. */
const HEDGE_MS = 150;

const CHANNEL_OPTIONS: ChannelOptions = {
  "grpc.service_config": JSON.stringify({
    loadBalancingConfig: [{ round_robin: {} }],
    // Covers a replica behind a DNS name that goes away with a call in flight.
    methodConfig: [
      {
        name: [{ service: DeciderService.typeName, method: "Decide" }],
        retryPolicy: {
          maxAttempts: 3,
          initialBackoff: "0.005s",
          maxBackoff: "0.02s",
          backoffMultiplier: 2,
          retryableStatusCodes: ["UNAVAILABLE"],
        },
      },
    ],
  }),
  "grpc.service_config_disable_resolution": 1,
  "grpc.initial_reconnect_backoff_ms": 100,
  "grpc.max_reconnect_backoff_ms": 500,
  "grpc.dns_min_time_between_resolutions_ms": 1000,
  // Drops a connection whose peer vanished without closing it. The server allows a ping every 10 s.
  "grpc.keepalive_time_ms": 15_000,
  "grpc.keepalive_timeout_ms": 2000,
  // HTTPS_PROXY is there for the provider; grpc-js would send even loopback calls through it.
  "grpc.enable_http_proxy": 0,
  "grpc.enable_channelz": 0,
  "grpc.use_local_subchannel_pool": 1,
};

interface Method<I extends DescMessage, O extends DescMessage> {
  name: string;
  input: I;
  output: O;
}

/** Calls the decider's replicas in turn. An idle connection does not keep the process alive. */
export class Connection {
  readonly #clients: Client[];
  readonly #metadata = new Metadata();
  #turn = 0;

  constructor({ targets, token, tls }: Settings) {
    const security = tls ? credentials.createSsl(tls.ca, tls.key, tls.cert) : credentials.createInsecure();
    this.#clients = targets.map((target) => new Client(target, security, CHANNEL_OPTIONS));
    if (token) this.#metadata.set("authorization", `Bearer ${token}`);
  }

  async decide(facts: CleanFacts, signal?: AbortSignal): Promise<Decision> {
    const answer = await this.#call(DeciderService.method.decide, facts, signal);
    if (answer.action !== Action.RETRY && answer.action !== Action.FAIL) {
      throw new Error(`unknown action ${answer.action}`);
    }
    return {
      action: answer.action === Action.RETRY ? "retry" : "fail",
      delayMs: answer.delayMs,
      reason: nameOf(Reason, answer.reason),
      failureClass: nameOf(FailureClass, answer.failureClass),
      advice: nameOf(Advice, answer.advice),
      group: answer.group,
      hintMs: answer.hintMs,
      maxRetries: answer.maxRetries,
      resume: answer.resume,
      message: answer.message,
      policyVersion: answer.policyVersion,
      trace: answer.trace.map(({ stage, subject, detail, layer }) => ({ stage, subject, detail, layer })),
      standIn: false,
    };
  }

  async report(outcome: RetryOutcome): Promise<void> {
    await this.#call(DeciderService.method.report, outcome);
  }

  close(): void {
    for (const client of this.#clients) client.close();
  }

  /** Takes the first answer, moving on to the next address when one fails or is slow. */
  async #call<I extends DescMessage, O extends DescMessage>(
    method: Method<I, O>,
    request: MessageInitShape<I>,
    signal?: AbortSignal,
  ): Promise<MessageShape<O>> {
    signal?.throwIfAborted();
    const bytes = Buffer.from(toBinary(method.input, create(method.input, request)));
    const deadline = Date.now() + TIMEOUT_MS;
    const first = this.#turn++ % this.#clients.length;
    const ended = new AbortController();
    const end = (): void => ended.abort();
    signal?.addEventListener("abort", end);
    try {
      const answers: Promise<Buffer>[] = [];
      for (const client of [...this.#clients.slice(first), ...this.#clients.slice(0, first)]) {
        answers.push(this.#send(client, method.name, bytes, deadline, ended.signal));
        const slow = delay(HEDGE_MS, undefined, { signal: ended.signal });
        const answered = await Promise.race([Promise.any(answers).catch(() => undefined), slow]);
        if (answered) break;
      }
      return fromBinary(method.output, await Promise.any(answers));
    } catch (error) {
      throw error instanceof AggregateError ? error.errors[0] : error;
    } finally {
      signal?.removeEventListener("abort", end);
      end();
    }
  }

  #send(
    client: Client,
    method: string,
    request: Buffer,
    deadline: number,
    signal: AbortSignal,
  ): Promise<Buffer> {
    const asIs = (bytes: Buffer): Buffer => bytes;
    return new Promise((resolve, reject) => {
      const path = `/${DeciderService.typeName}/${method}`;
      const call = client.makeUnaryRequest(
        path,
        asIs,
        asIs,
        request,
        this.#metadata,
        { deadline },
        (error, answer) => (answer ? resolve(answer) : reject(error ?? new Error("no answer"))),
      );
      signal.addEventListener("abort", () => call.cancel());
    });
  }
}

/** A value that a newer decider added reads as "unspecified". */
function nameOf<E extends Record<number, string>>(names: E, value: number): Lowercase<keyof E & string> {
  return (names[value] ?? "unspecified").toLowerCase() as Lowercase<keyof E & string>;
}
