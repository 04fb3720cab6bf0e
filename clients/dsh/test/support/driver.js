// A DSH plugin that lets a test do what a user does in the interface: edit settings, send, cancel.
import { randomUUID } from "node:crypto";
import { createUserMessage } from "@deepseek-ai/dsh-llm";

export const inject = ["agents", "settings", "loader"];

export function apply(ctx) {
  const commands = {
    settings: (section, values) => ctx.settings.update(section, values),
    async create(provider, model) {
      const options = {
        sessionId: randomUUID(),
        meta: { cwd: process.cwd() },
        agentOptions: { provider, model },
      };
      return (await ctx.agents.create(options)).agent.id;
    },
    /** Returns the turn's events. */
    async turn(id, text = "Greet me") {
      const agent = ctx.agents.get(id);
      const first = agent.session.seq;
      agent.followup(createUserMessage({ content: [{ type: "text", text }], source: { kind: "user" } }));
      await agent.whenIdle();
      return agent.session.events.slice(first);
    },
    isWaiting: (id) => ctx.agents.get(id).session.events.at(-1)?.type === "llm/retry",
    cancel: (id) => ctx.agents.get(id).cancel({ kind: "user" }),
    async disable(name, disabled) {
      await [...ctx.loader.entries()].find(({ options }) => options.id === name).update({ disabled });
    },
  };
  process.on("message", async ({ id, command, args }) => {
    try {
      process.send({ id, result: await commands[command](...args) });
    } catch (error) {
      process.send({ id, error: error.stack });
    }
  });
  process.on("disconnect", () => process.exit());
  ctx.loader.await().then(() => process.send({ id: "ready" }));
}
