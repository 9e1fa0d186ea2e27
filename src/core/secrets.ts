// The one boundary for secrets. Whatever goes to a seat, a log, a report, a commit or an agent must be `Redacted`.
import { pathMatcher } from './paths';

declare const passed: unique symbol;

/** Only the filter makes one, so the compiler finds raw text on its way out. */
export type Redacted<Value = string> = Value & { readonly [passed]: true };

/** Give it whole texts: part of a secret may not be recognisable. It keeps the number of lines. */
export type Redact = (text: string) => Promise<Redacted>;

/** Cuts, frames or joins texts that have passed. `shape` may add only Panda's own words. */
export function reshaped(texts: Redacted[], shape: (...texts: string[]) => string): Redacted {
  return shape(...texts) as Redacted;
}

const shortest = 8;
const isId = (text: string): boolean => /^([0-9a-f]{40}|[0-9a-f]{64})$/.test(text);
const idKey =
  /(^|_)(tree|snapshot|from|hash|digest|log|object|blob|commit|sha256|raised_on|keys?|settings|prompt)$/;

/** Every text in some JSON. One pass over them all costs far less than one for each. */
export async function redactAll<Value>(value: Value, redact: Redact): Promise<Redacted<Value>> {
  const texts = new Map<string, string>();
  const mapped = (part: unknown, key: string): unknown => {
    if (typeof part === 'string') {
      if (part.length < shortest || (isId(part) && idKey.test(key))) return part;
      if (!texts.has(part)) texts.set(part, part);
      return texts.get(part);
    }
    if (Array.isArray(part)) return part.map((each) => mapped(each, key));
    if (typeof part !== 'object' || part === null) return part;
    return Object.fromEntries(Object.entries(part).map(([name, each]) => [name, mapped(each, name)]));
  };
  mapped(value, '');
  // The line between them ends any pattern that would reach from one text into the next.
  const raw = [...texts.keys()].join('\n;\n');
  const clean = await redact(raw);
  if (clean === raw) return value as Redacted<Value>;
  const lines = clean.split('\n');
  let at = 0;
  for (const text of texts.keys()) {
    const count = text.split('\n').length;
    texts.set(text, lines.slice(at, at + count).join('\n'));
    at += count + 1;
  }
  return mapped(value, '') as Redacted<Value>;
}

const settingsFile = /(^|\/)(\.env([.-][^/]*)?|[^/]+\.env|\.envrc|\.flaskenv|\.dev\.vars|\.npmrc|\.pypirc)$/i;
const keyFile =
  /(^|\/)(id_(rsa|dsa|ecdsa|ed25519)|[._]netrc|\.pgpass|\.htpasswd|\.git-credentials|\.aws\/credentials|(credentials|secrets|client_secret[^/]*|service[-_]?account[^/]*)\.(json|ya?ml|toml))$|\.(pem|key|ppk|p12|pfx|jks|keystore|kdbx|tfstate)$/i;
const template = /[._-](example|sample|template|dist)(\.\w+)?$|(^|\/)(example|sample)\.env$/i;

/** A file of `NAME=value` lines, such as `.env`. */
export const holdsSecretSettings = (path: string): boolean => settingsFile.test(path) && !template.test(path);

/** No seat is shown such a file, whether git tracks it or not. */
export const isSecretFile = (path: string): boolean =>
  holdsSecretSettings(path) || (keyFile.test(path) && !template.test(path));

/** What no seat may see. It ignores case, as the file systems of macOS and Windows do. */
export function withholding(patterns: string[]): (path: string) => boolean {
  if (patterns.length === 0) return isSecretFile;
  const exact = pathMatcher(patterns);
  const folded = pathMatcher(patterns.map((pattern) => pattern.toLowerCase()));
  return (path) => isSecretFile(path) || exact(path) || folded(path.toLowerCase());
}
