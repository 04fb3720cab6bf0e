export { Client as Decider, type ClientOptions as DeciderOptions, type DecideOptions } from "./client.js";
export type { Counters, Load } from "./counters.js";
export { decisionOf } from "./errors.js";
export type { ConnectionOptions } from "./settings.js";
export { sleep } from "./sleep.js";
export type { Decision, Facts, Logger, RetryOutcome } from "./types.js";
