import net from "node:net";
import tls from "node:tls";
import { Code, ConnectError, createClient, type CallOptions, type Client } from "@connectrpc/connect";
import { createGrpcTransport } from "@connectrpc/connect-node";
import { DeciderService } from "../gen/decider/v1/decider_pb.js";
import { traceHeaders } from "../telemetry.js";
import { AnswerTimer } from "./answer-timer.js";
import type { RemoteDecider, Target } from "./settings.js";

type Stub = Client<typeof DeciderService>;

/** Firewalls drop idle connections silently, so we close ours first. */
const IDLE_MS = 60_000;
/** The minimum time that a silent connection is given before it is replaced. */
const SILENCE_MS = 1000;
const CONNECTION_LOST = [Code.Aborted, Code.Canceled, Code.Internal, Code.Unavailable];

/** False if the decider was reached and refused the call, as every replica would. */
export function isConnectionLost(error: unknown): boolean {
  return CONNECTION_LOST.includes(ConnectError.from(error).code);
}

/**
 * A gRPC connection to one decider. It connects on demand, with no backoff, so the first call after
 * an outage gets through. We open the sockets, so that none ever keeps the process alive.
 */
export class Replica {
  readonly #stub: Stub;
  readonly #headers: Record<string, string>;
  readonly #silenceMs: number;
  readonly #sockets = new Set<net.Socket>();
  #watchdog?: AnswerTimer;
  #closed = false;

  /** `address` is one of the IP addresses behind the target's name. */
  constructor(decider: RemoteDecider, timeoutMs: number, target: Target, address?: string) {
    const host = "host" in target ? target.host : "localhost";
    const where = "host" in target ? { host: address ?? host, port: target.port } : target;
    const servername = net.isIP(host) ? undefined : host;
    const open = (): net.Socket =>
      decider.tls
        ? tls.connect({ host, ...where, ...decider.tls, servername, ALPNProtocols: ["h2"] })
        : net.connect(where);
    const authority = `${net.isIPv6(host) ? `[${host}]` : host}${"port" in target ? `:${target.port}` : ""}`;
    const transport = createGrpcTransport({
      baseUrl: `${decider.tls ? "https" : "http"}://${authority}`,
      idleConnectionTimeoutMs: IDLE_MS,
      nodeOptions: { createConnection: () => this.#adopt(open()) },
    });
    this.#stub = createClient(DeciderService, transport);
    this.#headers = decider.token ? { authorization: `Bearer ${decider.token}` } : {};
    this.#silenceMs = Math.max(timeoutMs, SILENCE_MS);
  }

  /** Sends once more if the connection was lost, as when the decider has just restarted. */
  async call<T>(send: (stub: Stub, options: CallOptions) => Promise<T>, signal?: AbortSignal): Promise<T> {
    for (let resent = false; ; resent = true) {
      if (this.#closed) throw new Error("the client is closed");
      this.#watchdog ??= new AnswerTimer(this.#silenceMs, () => this.#disconnect()).unref();
      try {
        return await send(this.#stub, { headers: { ...this.#headers, ...traceHeaders() }, signal });
      } catch (error) {
        if (!isConnectionLost(error) || resent || signal?.aborted) throw error;
      } finally {
        // A call that we gave up on does not show that the connection works.
        if (!signal?.aborted) this.#stopWatchdog();
      }
    }
  }

  close(): void {
    this.#closed = true;
    this.#disconnect();
  }

  #disconnect(): void {
    this.#stopWatchdog();
    for (const socket of this.#sockets) socket.destroy(new ConnectError("no answer", Code.Unavailable));
  }

  #stopWatchdog(): void {
    this.#watchdog?.stop();
    this.#watchdog = undefined;
  }

  #adopt(socket: net.Socket): net.Socket {
    this.#sockets.add(socket);
    socket.once("close", () => this.#sockets.delete(socket));
    // The transport calls `ref` for each RPC, which would keep the process alive.
    socket.ref = () => socket;
    return socket.unref();
  }
}
