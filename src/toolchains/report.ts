import { realpathSync } from 'node:fs';
import path from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import type { TestCase } from '../core/gate/check-run';

/** What one start of a runner reported. */
export interface Report {
  runner: string;
  tests: TestCase[];
  /** Why the report cannot be trusted to hold every test. */
  flaw: string | null;
  narrowed: boolean;
}

export interface RawCase {
  /** Absolute, or relative to the root. */
  file?: string | null;
  /** Null for a result of the whole file. */
  name?: string | null;
  line?: number | null;
  status: TestCase['status'];
  failure?: TestCase['failure'] | null;
  message?: string | null;
}

export const largestReport = 64 * 2 ** 20;
export const longestMessage = 2000;

/** The trace of a file that did not load may end with its cause. */
function shortened(message: string, keepsEnd: boolean): string {
  if (!keepsEnd || message.length <= longestMessage) return message.slice(0, longestMessage);
  return `${message.slice(0, longestMessage - 505)}\n[…]\n${message.slice(-500)}`;
}

/** Null for a file outside the root. */
export function relativeFile(root: string, file: string): string | null {
  const within = (candidate: string): string | null => {
    const relative = path.relative(root, candidate).replaceAll(path.sep, '/');
    return relative === '' || relative.startsWith('../') || path.isAbsolute(relative) ? null : relative;
  };
  try {
    return within(path.resolve(root, file)) ?? within(realpathSync(file));
  } catch {
    return null;
  }
}

/** Takes out what differs between copies and runs. */
export function withoutPlace(text: string, root: string): string {
  return stripVTControlCharacters(text)
    .replaceAll(root + path.sep, '')
    .replaceAll(root, '.')
    .replace(/ at 0x[\da-f]{6,}/gi, '');
}

/** The id is the file and the name, unless the runner has a scope of its own, such as a package. */
export function toTestCase(raw: RawCase, root: string, scope?: string): TestCase {
  const file = raw.file ? relativeFile(root, raw.file) : null;
  const id = [scope ?? file, raw.name].filter(Boolean).join(' > ') || 'unnamed test';
  const message = withoutPlace(raw.message ?? '', root).trim();
  return {
    id: withoutPlace(id, root),
    file,
    ...(raw.line ? { line: raw.line } : {}),
    status: raw.status,
    ...(raw.status === 'failed'
      ? { failure: raw.failure ?? 'error', message: shortened(message, raw.failure === 'load') }
      : {}),
  };
}

export type Results = Pick<Report, 'tests' | 'flaw'>;

/** Reads a runner's output as it comes, so that memory does not grow with what the tests print. */
export interface LogReader {
  add(line: string): void;
  finish(): Results | Promise<Results>;
}

/** One failure for each file that a compiler names. Each pattern is global, and its first group is the file. */
export function compilerErrors(
  output: string,
  patterns: RegExp[],
  { root, cwd }: { root: string; cwd: string },
): TestCase[] {
  const errors = new Map<string, string>();
  for (const [line, file = ''] of patterns.flatMap((pattern) => [...output.matchAll(pattern)])) {
    if (!errors.has(file)) errors.set(file, line);
  }
  return [...errors].map(([file, message]) =>
    toTestCase({ file: path.resolve(cwd, file), status: 'failed', failure: 'load', message }, root),
  );
}
