// The plugin's entry: its place among DSH's events.
import type { Context } from "@deepseek-ai/cordis";
import { checkConfig, type Config } from "./config.js";
import { Deciders } from "./deciders.js";
import { Providers } from "./providers.js";
import { Recovery } from "./recovery.js";

export { Config } from "./config.js";

export const name = "retry-decider";

export function apply(ctx: Context, config: Config): void {
  checkConfig(config);
  const deciders = new Deciders(ctx, config);
  const providers = new Providers(ctx, config.routes, deciders.client.logger);
  const recovery = new Recovery(deciders, providers, config.context);
  // The two handlers go first, so that they see the model that other plugins chose, and decide before DSH's policy.
  ctx.on("agent/request", (request, next) => recovery.admit(request, next), { prepend: true });
  ctx.on("agent/request-error", (error, next) => recovery.recover(error, next), { prepend: true });
  ctx.on("session/event", (session, event) => recovery.observe(session, event));
  ctx.effect(() => () => recovery.close(), "retry-decider: end waits and disconnect");
}
