// Runs the vectors that all clients share. clients/conformance/vectors/README.md gives their format.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { fromJson } from "@bufbuild/protobuf";
import { ResponseCheck } from "../dist/dialect/check.js";
import { standIn } from "../dist/dialect/stand-in.js";
import { DecideRequestSchema } from "../dist/gen/decider/v1/decider_pb.js";
import { HttpRequest } from "../dist/http/request.js";

function vectorsOf(file) {
  const text = readFileSync(new URL(`../../conformance/vectors/${file}`, import.meta.url), "utf8");
  const vectors = text.trim().split("\n").map(JSON.parse);
  assert.ok(vectors.length > 10);
  return vectors;
}

function bytesOf(part) {
  if (typeof part === "string") return Buffer.from(part);
  return part.base64 ? Buffer.from(part.base64, "base64") : Buffer.from(part.repeat.repeat(part.times));
}

/** Each way to split a body, as the offsets at which its pieces end. */
function* splitsOf(size) {
  const every = (step) => Array.from({ length: Math.ceil(size / step) }, (_, i) => (i + 1) * step);
  yield [size];
  yield every(1000);
  if (size > 4096) return;
  yield every(1);
  for (let at = 1; at < size; at++) yield [at, size];
}

const infoOf = async (path, init) => (await HttpRequest.from(`http://provider.test${path}`, init)).info;

test("responses get the same verdict wherever they are split", async () => {
  for (const vector of vectorsOf("responses.jsonl")) {
    const { name, path, status, contentType, beforeEnd, verdict, failureBody, failureEnd } = vector;
    const body = Buffer.concat(vector.body.map(bytesOf));
    const info = await infoOf(path, { method: "POST" });
    for (const ends of splitsOf(body.length)) {
      const check = new ResponseCheck(info, status, contentType);
      for (const [i, end] of ends.entries()) check.feed(body.subarray(ends[i - 1] ?? 0, end));
      assert.deepEqual(
        [check.verdict, check.end(), check.body, check.failureEnd],
        [beforeEnd, verdict, failureBody ?? check.body, failureEnd ?? check.failureEnd],
        `${name}, in ${ends.length} pieces, the first of ${ends[0]} bytes`,
      );
    }
  }
});

test("requests are described as the vectors say", async () => {
  for (const { method, path, headers, body, expect } of vectorsOf("requests.jsonl")) {
    assert.deepEqual(await infoOf(path, { method, headers, body }), expect, `${method} ${path} ${body}`);
  }
});

test("the stand-in decides as the vectors say", () => {
  for (const { name, question, state, expect } of vectorsOf("stand-in.jsonl")) {
    const got = standIn(fromJson(DecideRequestSchema, question), { ...state, now: Date.parse(state.now) });
    const names = { action: `ACTION_${got.action.toUpperCase()}`, reason: `REASON_${got.reason.toUpperCase()}` };
    assert.deepEqual({ ...got, ...names }, expect, name);
  }
});
