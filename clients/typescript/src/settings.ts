import { readFileSync } from "node:fs";

/** How to reach the decider. An option that names an environment variable defaults to it. */
export interface ConnectionOptions {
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

export interface Settings {
  targets: Target[];
  timeoutMs: number;
  token: string;
  tls?: { ca?: string; cert?: string; key?: string };
}

/** Checks the options and reads their files now, so that a mistake shows at start-up and not in an outage. */
export function readSettings(options: ConnectionOptions): Settings {
  const { env = process.env } = options;
  const address = (options.address ?? env.DECIDER_ADDR)?.trim() || "127.0.0.1:7429";
  const token = (options.token ?? env.DECIDER_TOKEN ?? "").trim();
  if (/[^ -~]/.test(token)) throw new TypeError("token (DECIDER_TOKEN) must be one line of ASCII");
  const timeoutMs = options.decisionTimeoutMs ?? 500;
  if (!(timeoutMs > 0 && timeoutMs <= 60_000))
    throw new RangeError("decisionTimeoutMs must be from 1 to 60000");
  return { targets: address.split(",").map(parseTarget), timeoutMs, token, tls: readTls(options) };
}

function readTls(options: ConnectionOptions): Settings["tls"] {
  const { env = process.env } = options;
  const [ca, cert, key] = [
    options.caFile ?? env.DECIDER_CA,
    options.certFile ?? env.DECIDER_CERT,
    options.keyFile ?? env.DECIDER_KEY,
  ].map((file) => (file ? readFileSync(file, "utf8") : undefined));
  if (!cert !== !key) {
    throw new TypeError("mutual TLS needs both certFile (DECIDER_CERT) and keyFile (DECIDER_KEY)");
  }
  if (ca !== undefined && !ca.includes("-----BEGIN"))
    throw new TypeError("caFile (DECIDER_CA) holds no PEM certificate");
  return (options.tls ?? parseTlsFlag(env.DECIDER_TLS)) || ca || cert ? { ca, cert, key } : undefined;
}

function parseTlsFlag(value = ""): boolean {
  if (/^(1|t|true)$/i.test(value.trim())) return true;
  if (/^(0|f|false|)$/i.test(value.trim())) return false;
  throw new TypeError(`DECIDER_TLS must be true or false, not ${JSON.stringify(value)}`);
}

function parseTarget(entry: string): Target {
  const path = /^unix:(?:\/\/)?(.+)$/.exec(entry.trim())?.[1];
  if (path) return { path };
  const [, dns, name, ipv6, port] =
    /^(dns:\/\/\/)?(?:([\w.-]+)|\[([\da-f:.]+)\]):(\d+)$/i.exec(entry.trim()) ?? [];
  const host = name ?? ipv6;
  if (host && Number(port) <= 65535) return { host, port: Number(port), everyAddress: dns !== undefined };
  throw new TypeError("each address (DECIDER_ADDR) must be host:port, dns:///name:port or unix:///path");
}
