import { readFile, stat } from 'node:fs/promises';
import path from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { glob } from 'tinyglobby';
import { decodeText } from '../system/text';
import { mapInBatches } from './files';
import { createGit, gitEnvironment, GitError, splitRecords } from './git/command';
import { generatedFinder } from './snapshots/generated';

const MARK = '[REDACTED]';
const MIN_LENGTH = 8;
const MAX_ENV_BYTES = 2 ** 20;
/** The scanner's rules take more than linear time, so text is scanned in pieces that overlap by a long key. */
const PIECE = 48_000;
const OVERLAP = 8000;

const ENV_FILE = /(^|\/)(\.env([.-][^/]*)?|[^/]+\.env|\.envrc|\.flaskenv|\.dev\.vars|\.npmrc|\.pypirc)$/;
const TEMPLATE = /\.(example|sample|template|dist)$/;
const SECRET_NAME =
  /key|secret|token|passw|pass$|pwd|credential|auth|salt|private|dsn|cookie|signing|webhook/i;
const ASSIGNMENT =
  /^[ \t]*(?:export[ \t]+)?([^\s=#]+)[ \t]*=[ \t]*(?:"((?:\\.|[^"\\])*)"|'([^']*)'|([^\r\n]*))/gm;
const EVERYDAY =
  /^(password|passw0rd|postgres(ql)?|changeme|change[_-]me|localhost|development|production|undefined|disabled|required|placeholder|(my|your|test|dev|fake|dummy|example)[_-]?(api[_-]?)?(secret|key|token|password)([_-](key|here))*|(?<same>.)\k<same>+)$/i;

type Range = readonly [start: number, end: number];

interface RedactorOptions {
  root: string;
  /** Values known to be secret, such as the seats' keys. */
  secrets: string[];
  /** For finding git. */
  env?: NodeJS.ProcessEnv;
}

/** Nothing is read or loaded until the first text arrives. The number of lines never changes. */
export function createRedactor({
  root,
  secrets,
  env = process.env,
}: RedactorOptions): (text: string) => Promise<string> {
  let known: Promise<string[]> | undefined;
  return async (text) => {
    if (text.length < MIN_LENGTH) return text;
    known ??= envFileSecrets(root, env).then((found) => spellingsOf([...secrets, ...found]));
    const ranges = (await known).flatMap((secret) => occurrences(text, secret));
    return mask(text, ranges.concat(await scan(text)));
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

function occurrences(text: string, secret: string): Range[] {
  const ranges: Range[] = [];
  for (let at = text.indexOf(secret); at >= 0; at = text.indexOf(secret, at + secret.length)) {
    ranges.push([at, at + secret.length]);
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
  const [{ lintSource }, { rules }] = await Promise.all([
    import('@secretlint/core'),
    import('@secretlint/secretlint-rule-preset-recommend'),
  ]);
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
    for (const { range } of messages) ranges.push([start + range[0], start + range[1]]);
  }
  return ranges;
}

async function envFileSecrets(root: string, env: NodeJS.ProcessEnv): Promise<string[]> {
  const files = (await untrackedEnvFiles(root, env)).filter((file) => !TEMPLATE.test(file));
  const found = await mapInBatches(files, async (file) => {
    const stats = await stat(path.join(root, file)).catch(() => null);
    const bytes =
      stats?.isFile() &&
      stats.size <= MAX_ENV_BYTES &&
      (await readFile(path.join(root, file)).catch(() => null));
    const text = (bytes && decodeText(bytes)?.text) || '';
    return [...text.matchAll(ASSIGNMENT)].flatMap(([, name = '', double, single, bare = '']) =>
      secretsIn(name, double ?? single ?? bare.replace(/\s+#.*/, '').trim()),
    );
  });
  return found.flat();
}

/** Most settings are not secrets, and masking `production` or a port would mangle ordinary code. */
function secretsIn(name: string, value: string): string[] {
  const url = /^[a-z][\w+.-]*:\/\/(?:[^\s/:@]*:([^\s@]+)@)?/i.exec(value);
  if (url)
    return [
      url[1] ?? '',
      ...value
        .slice(url[0].length)
        .split(/[/?&=@:#]/)
        .filter(looksRandom),
    ];
  if (/^(\$\{?\w+\}?|\$\(.*\)|(\.{0,2}|~)\/[\w./-]*\.\w{1,5}|\d{1,10}|[a-z]{1,11})$/.test(value)) return [];
  return SECRET_NAME.test(name) || looksRandom(value) ? [value] : [];
}

/** Long, with letters and digits that alternate more often than in a name or a version. */
function looksRandom(value: string): boolean {
  return /^[\w+/=.-]{16,}$/.test(value) && (value.match(/[a-z]\d|\d[a-z]/gi)?.length ?? 0) >= 3;
}

/** Ignored or not: a file that git does not track has not been published. */
async function untrackedEnvFiles(root: string, env: NodeJS.ProcessEnv): Promise<string[]> {
  const search = async (folder: string, deep: number): Promise<string[]> => {
    const ignore = ['**/node_modules', '**/.git', '**/site-packages'];
    const options = { cwd: path.join(root, folder), dot: true, deep, ignore, followSymbolicLinks: false };
    return (await glob(['**/.*', '**/*.env'], options)).map((file) => folder + file);
  };
  let files: string[];
  try {
    const git = createGit({ cwd: root, env: gitEnvironment(env), signal: new AbortController().signal });
    const findGenerated = generatedFinder(root);
    const listed = splitRecords(await git.bytes(['ls-files', '-z', '--others', '--directory']));
    const folders = listed.filter((file) => file.endsWith('/') && !findGenerated(file));
    files = listed.concat((await mapInBatches(folders, (folder) => search(folder, 3), 8)).flat());
  } catch (error) {
    if (!(error instanceof GitError)) throw error;
    files = await search('', 6);
  }
  return files.filter((file) => ENV_FILE.test(file));
}
