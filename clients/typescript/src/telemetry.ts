// Writes to OpenTelemetry if the application has set it up. Its API shares its state through these two well-known
// symbols, so that every copy of it sees the same, and so this package needs no copy of its own.
const API = Symbol.for("opentelemetry.js.api.1");
const SPAN = Symbol.for("OpenTelemetry Context Key SPAN");

type Attributes = Record<string, string | number | boolean | undefined>;

interface Span {
  addEvent(name: string, attributes: Attributes): unknown;
  spanContext(): { traceId: string; spanId: string; traceFlags: number };
}

interface Api {
  context?: { active(): { getValue(key: symbol): Span | undefined } };
}

function activeSpan(): Span | undefined {
  return (globalThis as { [API]?: Api })[API]?.context?.active().getValue(SPAN);
}

/** Adds an event to the caller's span. Attributes that are undefined are left out. */
export function addSpanEvent(name: string, attributes: Attributes): void {
  const span = activeSpan();
  span?.addEvent(name, Object.fromEntries(Object.entries(attributes).filter(([, value]) => value !== undefined)));
}

/** The W3C header that keeps a question in the caller's trace. The caller's baggage is not the decider's business. */
export function traceHeaders(): Record<string, string> {
  const context = activeSpan()?.spanContext();
  if (!context) return {};
  const flags = context.traceFlags.toString(16).padStart(2, "0");
  return { traceparent: `00-${context.traceId}-${context.spanId}-${flags}` };
}
