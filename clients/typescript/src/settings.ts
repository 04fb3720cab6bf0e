import { readFileSync } from "node:fs";

/** How to reach the decider. Each option defaults to the environment variable that it names. */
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
}

export interface Settings {
  targets: string[];
  token: string;
  tls?: { ca?: Buffer; cert?: Buffer; key?: Buffer };
}

/** Checks the options and reads their files now, so that a mistake shows at start-up and not in an outage. */
export function readSettings(options: ConnectionOptions): Settings {
  const env = process.env;
  const address = (options.address ?? env.DECIDER_ADDR)?.trim() || "127.0.0.1:7429";
  const token = (options.token ?? env.DECIDER_TOKEN ?? "").trim();
  if (/[^ -~]/.test(token)) throw new TypeError("token (DECIDER_TOKEN) must be one line of ASCII");

  const [ca, cert, key] = [
    options.caFile ?? env.DECIDER_CA,
    options.certFile ?? env.DECIDER_CERT,
    options.keyFile ?? env.DECIDER_KEY,
  ].map((file) => (file ? readFileSync(file) : undefined));
  if (!cert !== !key) {
    throw new TypeError("mutual TLS needs both certFile (DECIDER_CERT) and keyFile (DECIDER_KEY)");
  }
  const tls = (options.tls ?? parseTlsFlag(env.DECIDER_TLS)) || ca || cert ? { ca, cert, key } : undefined;
  return { targets: address.split(",").map(parseTarget), token, tls };
}

function parseTlsFlag(value = ""): boolean {
  if (/^(1|t|true)$/i.test(value.trim())) return true;
  if (/^(0|f|false|)$/i.test(value.trim())) return false;
  throw new TypeError(`DECIDER_TLS must be true or false, not ${JSON.stringify(value)}`);
}

function parseTarget(entry: string): string {
  const target = entry.trim();
  if (/^unix:./.test(target)) return target;
  const hostPort = /^(?:dns:\/\/\/)?((?:[\w.-]+|\[[\da-f:.]+\]):\d{1,5})$/i.exec(target)?.[1];
  if (hostPort) return `dns:///${hostPort}`;
  throw new TypeError("each address (DECIDER_ADDR) must be host:port, dns:///name:port or unix:///path");
}
