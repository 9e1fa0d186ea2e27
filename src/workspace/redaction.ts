import { setImmediate } from 'node:timers/promises';
import type { Redact, Redacted } from '../core/secrets';
import { envFileSecrets, looksRandom } from './env-secrets';

const MARK = '[REDACTED]';
const MIN_LENGTH = 8;
/** The scanner's rules take more than linear time, so text is scanned in pieces that overlap by a long key. */
const PIECE = 48_000;
const OVERLAP = 8000;
/** Any part of this length holds a whole block. */
const SHORTEST_PART = 11;
const BLOCK = 6;
const MOST_KNOWN = 200;
const LONGEST_TOKEN = 300;

const EVERYDAY =
  /^(pass|pwd|secret|root|admin|test|user|password|passw0rd|postgres(ql)?|changeme|change[_-]me|localhost|development|production|undefined|disabled|required|placeholder|(my|your|test|dev|fake|dummy|example)[_-]?(api[_-]?)?(secret|key|token|password)([_-](key|here))*|(?<same>.)\k<same>+)$/i;

type Range = readonly [start: number, end: number];

interface RedactorOptions {
  root: string;
  /** Values known to be secret, such as the seats' keys. */
  secrets: string[];
  /** For finding git. */
  env?: NodeJS.ProcessEnv;
}

/** Nothing is read or loaded until the first text arrives. The number of lines never changes. */
export function createRedactor({ root, secrets, env = process.env }: RedactorOptions): Redact {
  let opening: Promise<Set<string>> | undefined;
  return async (text) => {
    if (text.length < MIN_LENGTH) return text as Redacted;
    opening ??= envFileSecrets(root, env).then((found) => new Set(spellingsOf([...secrets, ...found])));
    const [known, matched] = await Promise.all([opening, scan(text)]);
    const ranges = matched.concat(keysAndTokens(text));
    // What a rule has once recognised is known from then on, also in pieces and without its context.
    for (const [start, end] of ranges) {
      const token = text.slice(start, end);
      if (known.size < MOST_KNOWN && token.length <= LONGEST_TOKEN && looksRandom(token)) known.add(token);
    }
    return mask(text, ranges.concat([...known].flatMap((secret) => occurrences(text, secret)))) as Redacted;
  };
}

/** A secret is also found inside JSON and URLs, and a long one line by line, as a diff or a log shows it. */
function spellingsOf(secrets: string[]): string[] {
  const all = secrets.flatMap((secret) => [
    secret.trim(),
    JSON.stringify(secret).slice(1, -1),
    encodeURIComponent(Buffer.from(secret).toString()),
    ...secret.split(/\r?\n|\\n/).filter((line) => line.length >= 20 && !/\s/.test(line)),
  ]);
  return [...new Set(all)].filter((secret) => secret.length >= MIN_LENGTH && !EVERYDAY.test(secret));
}

/** Test runners shorten long values, so of a random one a part counts too. */
function occurrences(text: string, secret: string): Range[] {
  const ranges: Range[] = [];
  const size = looksRandom(secret) ? BLOCK : secret.length;
  for (let from = 0; from + size <= secret.length; from += size) {
    const block = secret.slice(from, from + size);
    for (let at = text.indexOf(block); at >= 0; at = text.indexOf(block, at + size)) {
      let [before, after] = [0, size];
      while (before < from && text[at - before - 1] === secret[from - before - 1]) before++;
      while (from + after < secret.length && text[at + after] === secret[from + after]) after++;
      const part = text.slice(at - before, at + after);
      if (part === secret || (part.length >= SHORTEST_PART && !/^[A-Z]?[a-z_.-]*$|^[A-Z_]*$/.test(part)))
        ranges.push([at - before, at + after]);
    }
  }
  return ranges;
}

function mask(text: string, ranges: Range[]): string {
  let masked = '';
  let done = 0;
  for (const [start, end] of ranges.sort((a, b) => a[0] - b[0] || b[1] - a[1])) {
    if (end <= done) continue;
    const from = Math.max(start, done);
    // A diff's sign at the start of a later line stays, so that the diff can still be read.
    masked +=
      text.slice(done, from) +
      text.slice(from, end).replace(/(?<=\n)([-+ ]?)[^\r\n]+|[^\r\n]+/g, `$1${MARK}`);
    done = end;
  }
  return masked + text.slice(done);
}

async function scan(text: string): Promise<Range[]> {
  const [{ lintSource }, { rules }, { secretLintProfiler }] = await Promise.all([
    import('@secretlint/core'),
    import('@secretlint/secretlint-rule-preset-recommend'),
    import('@secretlint/profiler'),
  ]);
  // It would keep every mark for ever, and search them all at each scan.
  secretLintProfiler.setEnabled(false);
  // With the comment filter, a `secretlint-disable` in the text would let a secret through.
  const active = rules.filter((rule) => rule.meta.type === 'scanner');
  const config = { rules: active.map((rule) => ({ id: rule.meta.id, rule })) } as Parameters<
    typeof lintSource
  >[0]['options']['config'];
  const ranges: Range[] = [];
  for (let start = 0; start === 0 || start + OVERLAP < text.length; start += PIECE) {
    if (start > 0) await setImmediate();
    const content = text.slice(start, start + PIECE + OVERLAP);
    const { messages } = await lintSource({
      source: { content, filePath: 'text.txt', ext: '.txt', contentType: 'text' },
      options: { config, noPhysicFilePath: true },
    });
    for (const { range } of messages) ranges.push(...secretPart(text, start + range[0], start + range[1]));
  }
  return ranges;
}

/** Of a URL only the password goes. Some rules end their range inside the secret, so it runs to the word's end. */
function secretPart(text: string, start: number, end: number): Range[] {
  const [, before, password] = /^(\W*\w[\w+:]*:\/\/[^\s:/@]*:)([^\s@]+)@/.exec(text.slice(start, end)) ?? [];
  if (before === undefined || password === undefined) {
    return [[start, end + (/^[\w+/=-]*/.exec(text.slice(end, end + 200))?.[0].length ?? 0)]];
  }
  const from = start + before.length;
  return EVERYDAY.test(password) ? [] : [[from, from + password.length]];
}

/** What the preset lets through: private keys of any size, also cut off or in a diff, and a few kinds of token. */
function keysAndTokens(text: string): Range[] {
  const rangesOf = (matches: Iterable<RegExpExecArray>, offset = 0): Range[] =>
    [...matches].map((match) => [offset + match.index, offset + match.index + match[0].length]);
  const keys = rangesOf(text.matchAll(/-----BEGIN [A-Z ]{0,20}PRIVATE KEY[A-Z ]{0,6}-----/g)).flatMap(
    ([, start]) => {
      const [body = '', ending] = text.slice(start, start + OVERLAP).split('-----END');
      if (!/[A-Za-z0-9+/]{40}/.test(body.slice(0, 200))) return [];
      const runs = ending === undefined ? /(?<!\\)[\w/][\w+/=]{39,}/g : /(?<!\\)[\w/][\w+/=]{3,}/g;
      return rangesOf(body.matchAll(runs), start);
    },
  );
  const tokens =
    /\b(AKIA|ASIA)(?![A-Z0-9]*EXAMPLE)[A-Z0-9]{16}\b|(?<=_authToken=)[\w+/=.-]{16,}|\bAIza[\w-]{35}|\beyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]{16,}/g;
  return keys.concat(rangesOf(text.matchAll(tokens)));
}
