// The plugin's entry: its settings, and its place among DSH's events.
import type { Context } from "@deepseek-ai/cordis";
import type {} from "@deepseek-ai/dsh-launch-environment";
import z from "@deepseek-ai/schemastery";
import { Decider, type ConnectionOptions } from "retry-decider";
import { Recovery } from "./recovery.js";

export const name = "retry-decider";

/** The client's connection options, and the context to send with each failure. */
export interface Config extends ConnectionOptions {
  context: Record<string, string>;
}

const fields = {
  address: z.string(),
  token: z.string().role("secret"),
  tls: z.boolean(),
  caFile: z.string(),
  certFile: z.string(),
  keyFile: z.string(),
  decisionTimeoutMs: z.natural().min(1),
  context: z.dict(z.transform(z.union([String, Number, Boolean]), String)),
};

export const Config: z<Partial<Config>, Config> = z.object(fields);

export function apply(ctx: Context, config: Config): void {
  const unknown = Object.keys(config).find((key) => !Object.hasOwn(fields, key));
  if (unknown) {
    throw new Error(`unknown setting ${JSON.stringify(unknown)}: use ${Object.keys(fields).join(", ")}`);
  }
  const recovery = new Recovery(new Decider({ ...config, env: trustedEnv(ctx) }), config.context);
  ctx.on("agent/request-error", (error, next) => recovery.recover(error, next), { prepend: true });
  ctx.on("session/event", (session, event) => recovery.observe(session, event));
  ctx.effect(() => () => recovery.close(), "retry-decider: end waits and disconnect");
}

/**
 * DSH copies the working directory's .env into process.env. That file is left out here, or any
 * cloned repository could name its own DECIDER_ADDR and be sent the user's token.
 */
function trustedEnv(ctx: Context): NodeJS.ProcessEnv {
  const launch = ctx.get("launchEnvironment");
  if (!launch) return process.env;
  return Object.fromEntries(
    Object.keys(process.env).map((key) => [key, launch.getFrom(key, ["process", "user-env"])?.value]),
  );
}
