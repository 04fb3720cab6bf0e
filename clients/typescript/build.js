// Compiles the package twice: as ES modules into dist, and as CommonJS into dist/cjs.
import { execFileSync } from "node:child_process";
import { rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";

const compiler = createRequire(import.meta.url).resolve("typescript/bin/tsc");
const compile = (flags) => execFileSync(process.execPath, [compiler, ...flags], { stdio: "inherit" });

rmSync("dist", { recursive: true, force: true });
// `make lint` checks the types.
compile(["--noCheck"]);
compile([
  "--noCheck",
  ...["--module", "commonjs", "--moduleResolution", "bundler", "--verbatimModuleSyntax", "false"],
  ...["--outDir", "dist/cjs"],
]);
writeFileSync("dist/cjs/package.json", '{ "type": "commonjs" }\n');
