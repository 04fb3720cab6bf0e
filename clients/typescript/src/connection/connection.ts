import type { DecideRequest } from "../decide-request.js";
import type { Decision, RetryOutcome } from "../types.js";
import type { Settings } from "./settings.js";

/** A way to put questions to a decider. */
export interface Connection {
  /** Rejects if the decider gives no decision, or with the signal's reason. */
  decide(request: DecideRequest, signal?: AbortSignal): Promise<Decision>;
  report(outcome: RetryOutcome): Promise<void>;
  close(): void;
}

/** Loads protobuf and gRPC only now, so that a program whose calls succeed never pays for them. */
export async function connect({ decider, timeoutMs }: Settings): Promise<Connection> {
  if ("binary" in decider) {
    const { PrivateConnection } = await import("./private.js");
    return new PrivateConnection(decider, timeoutMs);
  }
  const { RemoteConnection } = await import("./remote.js");
  return new RemoteConnection(decider, timeoutMs);
}
