// Sessions in a running DSH, each with a provider that follows a script.
import { piProvider } from "./dsh.js";
import { eventually } from "./servers.js";

/** Sets up a provider that gives these replies, and returns its script. `settings` adds to its section. */
export async function addProvider(dsh, mock, name, replies, settings = {}) {
  const script = await mock.script(...replies);
  if (name === "deepseek-official") await dsh.call("settings", "llm-deepseek", { baseURL: script.url, ...settings });
  else await dsh.call("settings", "llm-pi-ai", { providers: { [name]: piProvider(script.url, settings) } });
  return script;
}

/** Opens a session with a provider that has this script. */
export async function openSession(dsh, script, provider, model = "flash") {
  const id = await dsh.call("create", provider, model);
  return {
    id,
    waiting: () => eventually(() => dsh.call("isWaiting", id)),
    async turn(text = "Greet me") {
      const earlier = (await script.requests()).length;
      const events = await dsh.call("turn", id, text);
      const all = (type) => events.filter((event) => event.type === type).map((event) => event.data);
      const { kind, error } = all("turn/end")[0].reason;
      const requests = (await script.requests()).slice(earlier);
      return {
        all,
        events,
        requests,
        retries: all("llm/retry"),
        outcome: [error?.code ?? kind, requests.length],
        answeredBy: all("assistant/message").map(({ message: { source } }) => `${source.provider}/${source.model}`),
      };
    },
  };
}
