// Finds and replaces the credentials in a request's headers and query.
import { unescape } from "node:querystring";
import { isCredentialHeader, isCredentialParameter } from "../dialect/request.js";
import { KEY_HEADERS, KEY_QUERY_PARAMETERS, OTHER_KEY_SCHEMES } from "../dialects.js";

/** A shorter value may be a placeholder, such as "none", that other text holds by chance. */
export const MIN_KEY_LENGTH = 16;

/** A request's credentials, without schemes such as "Bearer", that are long enough to be known in other text. */
export function keysIn(url: URL | undefined, headers: Headers): string[] {
  const inHeaders = [...headers].filter(([name]) => isCredentialHeader(name));
  const inQuery = [...(url?.searchParams ?? [])].filter(([name]) => isCredentialParameter(name));
  const keys = [...inHeaders, ...inQuery].map(([, value]) => value.slice(value.lastIndexOf(" ") + 1));
  return keys.filter((key) => key.length >= MIN_KEY_LENGTH);
}

/** A text that tells apart the accounts that requests are made for. It is a secret. */
export function credentialsOf(url: URL | undefined, headers: Headers): string {
  const inHeaders = [...headers]
    .filter(([name]) => name !== "cookie" && isCredentialHeader(name))
    .map(([, value]) => withoutSignature(value));
  const inQuery = parametersOf(url).filter((parameter) => isCredentialParameter(nameOf(parameter)));
  // Beside a key, cookies are a load balancer's, and change from call to call.
  return [...inHeaders, ...inQuery].join("\n") || (headers.get("cookie") ?? "");
}

/** Whether a header's value is an AWS signature, which covers the request's URL and body. */
export function isSignature(value: string | null): boolean {
  return value?.startsWith("AWS4-") ?? false;
}

/** Keeps only the access key's id of a signature, whose rest differs for each request. */
function withoutSignature(value: string): string {
  return isSignature(value) ? value.split("/")[0]! : value;
}

/** Drops all of a request's credentials. If there is a key, it goes wherever the request had one. */
export function replaceCredentials(url: URL, headers: Headers, key: string | undefined): void {
  const keyHeaders = KEY_HEADERS.filter((name) => headers.has(name));
  const [callersScheme = ""] = headers.get("authorization")?.split(" ") ?? [];
  const scheme = OTHER_KEY_SCHEMES.includes(callersScheme.toLowerCase()) ? callersScheme : "Bearer";
  const callersKeys = keysIn(url, headers);
  const repeatsKey = (value: string): boolean => callersKeys.some((own) => unescape(value).includes(own));
  for (const [name, value] of [...headers]) {
    if (isCredentialHeader(name) || repeatsKey(value)) headers.delete(name);
  }

  // The query is edited as text, so that its other parameters keep their order and spelling.
  const kept: string[] = [];
  let keyIsInQuery = false;
  for (const parameter of parametersOf(url)) {
    const name = nameOf(parameter);
    if (key && KEY_QUERY_PARAMETERS.includes(name.toLowerCase())) {
      kept.push(`${name}=${encodeURIComponent(key)}`);
      keyIsInQuery = true;
    } else if (!isCredentialParameter(name) && !repeatsKey(parameter)) {
      kept.push(parameter);
    }
  }
  url.search = kept.join("&");

  if (!key) return;
  if (keyHeaders.length === 0 && !keyIsInQuery) keyHeaders.push(usualKeyHeader(url, headers));
  for (const name of keyHeaders) headers.set(name, name === "authorization" ? `${scheme} ${key}` : key);
}

/** Where the request's dialect takes its key. */
function usualKeyHeader(url: URL, headers: Headers): string {
  if (headers.has("anthropic-version")) return "x-api-key";
  return url.pathname.includes("/v1beta/models") ? "x-goog-api-key" : "authorization";
}

function parametersOf(url: URL | undefined): string[] {
  return url?.search ? url.search.slice(1).split("&") : [];
}

function nameOf(parameter: string): string {
  return unescape(parameter.split("=")[0]!);
}
