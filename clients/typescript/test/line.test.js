// Replays the shared vectors, which the Go client's line wrote.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { create, fromJson, toJson } from "@bufbuild/protobuf";
import { LineClosureSchema, LineStateSchema } from "../dist/gen/decider/v1/decider_pb.js";
import { LineCall } from "../dist/line/call.js";
import { choose, Line } from "../dist/line/line.js";

const vectors = readFileSync(new URL("../../conformance/vectors/line.jsonl", import.meta.url), "utf8");

test("the line behaves as the shared vectors say", () => {
  let lines, calls;
  const idsOf = (some) => some.map((call) => calls.indexOf(call));
  const steps = vectors.trim().split("\n");
  assert.ok(steps.length > 1000);
  for (const [index, text] of steps.entries()) {
    const step = JSON.parse(text);
    const { op, at, canDivert = false } = step;
    const [line, call] = [lines?.[step.line], calls?.[step.call]];
    const closure = step.closure && fromJson(LineClosureSchema, step.closure);
    const same = (got, want) => assert.deepEqual(got, want, `line ${index + 1}: ${text}`);
    const operations = {
      reset: () => ([lines, calls] = [[new Line(), new Line()], []]),
      call: () => (calls[step.call] = new LineCall(at, step.deadline, step.context)),
      choose: () => same(choose(lines, at), { chosen: step.line, canDivert }),
      join: () => line.join(Object.assign(call, { canDivert }), at),
      skip: () => line.skip(call, at),
      leave: () => line.leave(call),
      succeeded: () => line.succeeded(call, at),
      failed: () => same(toJson(LineStateSchema, create(LineStateSchema, line.failed(call, at))), step.state),
      decided: () => line.decided(call, closure, at),
      close: () => line.close(closure, at),
      release() {
        const { admitted, diverted, next = 0 } = line.release(at);
        same(
          [idsOf(admitted), idsOf(diverted), next, line.closedMs(at)],
          [step.admitted ?? [], step.diverted ?? [], step.next ?? 0, step.closedMs ?? 0],
        );
      },
    };
    operations[op]();
  }
});
