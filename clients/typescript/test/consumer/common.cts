// A CommonJS program. It is type-checked with `module: node16`, which refuses a package that is only an ES module.
import { Decider, type Decision } from "retry-decider";

export const decision: Promise<Decision> = new Decider().decide({ attempt: 1, status: 503 });
