// Google's SDK lifts Node's limits of 5 minutes on a response's headers and body, but not if it is given a `fetch`.
// Its models may think for longer than that, so we lift them in its place.
import type { HttpRequest, Send } from "./request.js";

/** Where Node keeps the dispatcher that its `fetch` uses. */
const GLOBAL_DISPATCHER = Symbol.for("undici.globalDispatcher.1");

interface Dispatcher {
  dispatch(options: object, handler: unknown): boolean;
}

const unlimited: Dispatcher = {
  dispatch(options, handler) {
    const dispatcher = (globalThis as { [GLOBAL_DISPATCHER]?: Dispatcher })[GLOBAL_DISPATCHER]!;
    return dispatcher.dispatch({ ...options, headersTimeout: 0, bodyTimeout: 0 }, handler);
  },
};

/** `send`, with no time limits of Node's if the request is from Google's SDK. */
export function keepGoogleLimits(request: HttpRequest, send: Send): Send {
  const isFromGoogle = request.headers.get("user-agent")?.includes("google-genai-sdk");
  if (!isFromGoogle || !(GLOBAL_DISPATCHER in globalThis)) return send;
  return (input, init) => send(input, { dispatcher: unlimited, ...init } as RequestInit);
}
