import { readFileSync } from "node:fs";
import { DECIDE_TIMEOUT_MS } from "../dialects.js";
import { preparePrivateDecider, type PrivateDecider } from "./binary.js";

/** How to reach the decider. An option that names an environment variable defaults to it. */
export interface ConnectionOptions {
  /** A policy file, or "builtin". The client then needs no server: it runs the decider as a private child process. */
  policy?: string;
  /** DECIDER_ADDR: host:port, a comma-separated list, dns:///name:port or unix:///path. Default 127.0.0.1:7429. */
  address?: string;
  /** DECIDER_TOKEN: a bearer token. */
  token?: string;
  /** DECIDER_TLS: use TLS with Node's trusted roots. */
  tls?: boolean;
  /** DECIDER_CA: a PEM file of roots to trust instead. Implies TLS. */
  caFile?: string;
  /** DECIDER_CERT: a PEM file with the client's certificate, for mutual TLS. */
  certFile?: string;
  /** DECIDER_KEY: a PEM file with that certificate's key. */
  keyFile?: string;
  /** How long to wait for a decision before the stand-in rule makes it. Default 500. */
  decisionTimeoutMs?: number;
  /** Where the variables are looked up. Default: `process.env`. */
  env?: Record<string, string | undefined>;
}

/** Where to connect. With `everyAddress`, each address of the host is a replica. */
export type Target = { path: string } | { host: string; port: number; everyAddress: boolean };

/** A decider that runs as a server. */
export interface RemoteDecider {
  targets: Target[];
  token: string;
  tls?: { ca?: string; cert?: string; key?: string };
}

export interface Settings {
  decider: RemoteDecider | PrivateDecider;
  timeoutMs: number;
}

/** Checks the options and reads their files now, so that a mistake shows at start-up and not in an outage. */
export function readSettings(options: ConnectionOptions): Settings {
  const { env = process.env, policy, decisionTimeoutMs: timeoutMs = DECIDE_TIMEOUT_MS } = options;
  if (!(timeoutMs > 0 && timeoutMs <= 60_000)) {
    throw new RangeError("decisionTimeoutMs must be from 1 to 60000");
  }
  if (policy === undefined) return { decider: readRemoteDecider(options, env), timeoutMs };
  if (options.address !== undefined) {
    throw new TypeError("give policy or address, not both: a server decides by its own policy");
  }
  return { decider: preparePrivateDecider(policy, env), timeoutMs };
}

/** Reads a variable that is true or false. One that is not set is false. */
export function readFlag(env: NodeJS.ProcessEnv, name: string): boolean {
  const value = env[name]?.trim() ?? "";
  if (/^(1|t|true)$/i.test(value)) return true;
  if (/^(0|f|false|)$/i.test(value)) return false;
  throw new TypeError(`${name} must be true or false, not ${JSON.stringify(value)}`);
}

function readRemoteDecider(options: ConnectionOptions, env: NodeJS.ProcessEnv): RemoteDecider {
  const address = (options.address ?? env.DECIDER_ADDR)?.trim() || "127.0.0.1:7429";
  const token = (options.token ?? env.DECIDER_TOKEN ?? "").trim();
  if (/[^ -~]/.test(token)) throw new TypeError("token (DECIDER_TOKEN) must be one line of ASCII");
  return { targets: address.split(",").map(parseTarget), token, tls: readTls(options, env) };
}

function readTls(options: ConnectionOptions, env: NodeJS.ProcessEnv): RemoteDecider["tls"] {
  const [ca, cert, key] = [
    options.caFile ?? env.DECIDER_CA,
    options.certFile ?? env.DECIDER_CERT,
    options.keyFile ?? env.DECIDER_KEY,
  ].map((file) => (file ? readFileSync(file, "utf8") : undefined));
  if (Boolean(cert) !== Boolean(key)) {
    throw new TypeError("mutual TLS needs both certFile (DECIDER_CERT) and keyFile (DECIDER_KEY)");
  }
  if (ca !== undefined && !ca.includes("-----BEGIN")) {
    throw new TypeError("caFile (DECIDER_CA) holds no PEM certificate");
  }
  const asked = options.tls ?? readFlag(env, "DECIDER_TLS");
  return asked || ca || cert ? { ca, cert, key } : undefined;
}

function parseTarget(entry: string): Target {
  const path = /^unix:(?:\/\/)?(.+)$/.exec(entry.trim())?.[1];
  if (path) return { path };
  const [, dns, name, ipv6, port] = /^(dns:\/\/\/)?(?:([\w.-]+)|\[([\da-f:.]+)\]):(\d+)$/i.exec(entry.trim()) ?? [];
  const host = name ?? ipv6;
  if (host && Number(port) <= 65535) return { host, port: Number(port), everyAddress: dns !== undefined };
  throw new TypeError("each address (DECIDER_ADDR) must be host:port, dns:///name:port or unix:///path");
}
