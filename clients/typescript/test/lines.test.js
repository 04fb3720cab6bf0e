import assert from "node:assert/strict";
import { test } from "node:test";
import { LINE_IDLE_MS, MAX_LINES } from "../dist/dialects.js";
import { Lines } from "../dist/line/lines.js";
import { Ticket } from "../dist/line/ticket.js";

test("lines are bounded in number, and dropped when idle unless they are in use", async (t) => {
  const lines = new Lines();
  const ticket = new Ticket(lines);
  await ticket.join(["busy"]);
  const busy = lines.get("busy");
  for (let i = 0; i < 2 * MAX_LINES; i++) lines.get(`line ${i}`);
  assert.equal(lines.size, MAX_LINES);

  const later = performance.now() + LINE_IDLE_MS;
  t.mock.method(performance, "now", () => later);
  lines.get("new");
  assert.equal(lines.size, 2);
  assert.equal(lines.get("busy"), busy);
});
