import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import packageFolder from "../package-folder.cjs";

const CHECK_TIMEOUT_MS = 60_000;

/** How to start a decider that serves this process alone. */
export interface PrivateDecider {
  binary: string;
  args: string[];
  env: NodeJS.ProcessEnv;
}

/** Finds the binary and has it check the policy, which is a file's path or "builtin". Throws if either is wrong. */
export function preparePrivateDecider(policy: string, env: NodeJS.ProcessEnv): PrivateDecider {
  if (policy === "") throw new TypeError('policy must be the path of a file, or "builtin"');
  const binary = findBinary(env);
  // The child must not take an address or another policy from the application's environment.
  const childEnv = Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^DECIDER_/i.test(name)));
  const file = policy === "builtin" ? undefined : resolve(policy);

  const check = spawnSync(binary, file ? ["check", file] : ["--version"], {
    env: childEnv,
    encoding: "utf8",
    timeout: CHECK_TIMEOUT_MS,
    stdio: ["ignore", "ignore", "pipe"],
    windowsHide: true,
  });
  if (check.error) {
    throw new Error(
      `the policy option needs the decider program, and ${JSON.stringify(binary)} did not run ` +
        `(${check.error.message}). Install the retry-decider package that was built for this platform, ` +
        "or set DECIDER_BIN to the program's path",
      { cause: check.error },
    );
  }
  if (check.status !== 0) throw new Error(`the policy cannot be used:\n${check.stderr.trim()}`);
  return { binary, args: file ? ["decide", "--policy", file] : ["decide"], env: childEnv };
}

/** DECIDER_BIN, or else the binary in this package, or else the one on the PATH. */
function findBinary(env: NodeJS.ProcessEnv): string {
  const given = env.DECIDER_BIN;
  // A relative path must still hold if the application changes its working directory.
  if (given) return existsSync(given) ? resolve(given) : given;
  const name = process.platform === "win32" ? "decider.exe" : "decider";
  const packaged = packageFolder && join(packageFolder, "native", name);
  return packaged && existsSync(packaged) ? packaged : name;
}
