// Installs the `npm pack` tarball in an empty project, then type-checks and runs the programs beside this file.
import { execFileSync } from "node:child_process";
import { copyFileSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { startDecider, startProvider } from "../harness.js";

const { version, devDependencies } = JSON.parse(readFileSync("package.json", "utf8"));
const pinned = ["@ai-sdk/openai", "@anthropic-ai/sdk", "@types/node", "ai", "openai", "typescript", "zod"];
const JEST = "jest@30.5.2";
const cwd = mkdtempSync(join(tmpdir(), "retry-decider-"));
const [server, provider] = await Promise.all([startDecider(), startProvider()]);
const env = { ...process.env, DECIDER_ADDR: server.address, npm_config_loglevel: "error" };
const run = (program, ...args) => execFileSync(program, args, { cwd, env, stdio: "inherit" });

try {
  run("npm", "pack", process.cwd());
  writeFileSync(join(cwd, "package.json"), '{"type": "module"}');
  run(
    "npm",
    "install",
    `./retry-decider-${version}.tgz`,
    JEST,
    ...pinned.map((name) => `${name}@${devDependencies[name]}`),
  );
  for (const file of ["main.ts", "common.cts", "jest.spec.cjs"]) copyFileSync(`test/consumer/${file}`, join(cwd, file));
  run("npx", "tsc", "--strict", "--noEmit", "--module", "node16", "--types", "node", "common.cts");
  run("npx", "tsc", "--strict", "--skipLibCheck", "--module", "nodenext", "--types", "node", "main.ts");
  const { url } = await provider.script(...[1, 2, 3, 4, 5].flatMap(() => [{ error: "rate_limit" }, {}]));
  run(process.execPath, "main.js", url);
  run("npx", "jest", "--runInBand", "jest.spec.cjs");
  console.log("the tarball works");
} finally {
  server.stop();
  provider.stop();
  rmSync(cwd, { recursive: true });
}
