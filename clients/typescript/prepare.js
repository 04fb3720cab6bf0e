// Makes the package usable from source. npm runs this on `npm pack`, and on an install by path or git URL.
import { execSync, spawnSync } from "node:child_process";
import { existsSync, rmSync } from "node:fs";
import { fileURLToPath } from "node:url";

process.chdir(fileURLToPath(new URL(".", import.meta.url)));

// npm installs no tools for a folder that it links to. The flags undo those of the user's own command.
if (!existsSync("node_modules/typescript")) {
  const flags = "--ignore-scripts --include=dev --global=false --prefix=. --no-audit --no-fund --loglevel=error";
  execSync(`npm ci ${flags}`, { stdio: ["ignore", process.stderr, "inherit"] });
}
await import("./build.js");

// A client for a remote decider needs no program, so a Go that is missing or too old does not stop the install.
rmSync("native", { recursive: true, force: true });
const go = spawnSync("go", ["build", "-trimpath", "-ldflags=-s -w", "-o", "native/", "../../cmd/decider"], {
  env: { ...process.env, CGO_ENABLED: "0", GOOS: "", GOARCH: "" },
  stdio: "inherit",
});
if (go.status !== 0) console.warn("The decider program was not built, so the policy option will not work.");
