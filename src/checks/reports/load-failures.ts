import path from 'node:path';
import type { TestCase } from '../../core/check-run';
import { failureLines } from '../../system/process-output';
import { longestMessage, toTestCase } from './report';

const diagnostics = [
  /\[ERROR] (.+?\.(?:java|kt)):\[\d+,\d+].*/g,
  /^(\S.*?\.[cm]?tsx?)(?:\(\d+,\d+\):|:\d+:\d+ -) error TS\d+.*/gm,
];
const foundNothing =
  /No tests? (files? )?(found|were executed)|no tests ran|NO TESTS RAN|collected 0 items|\d+ deselected|^Could not find '|no packages to test|matched no packages/m;

/** One failure for each file that a compiler names. */
export function compilerErrors(output: string, { root, cwd }: { root: string; cwd: string }): TestCase[] {
  const errors = new Map<string, string>();
  for (const [line, file = ''] of diagnostics.flatMap((pattern) => [...output.matchAll(pattern)])) {
    if (!errors.has(file)) errors.set(file, line);
  }
  return [...errors].map(([file, message]) =>
    toTestCase({ file: path.resolve(cwd, file), status: 'failed', failure: 'load', message }, root),
  );
}

/** A runner that failed without a single result either found no tests, or the code kept it from reaching them. */
export function loadFailures(
  command: string,
  output: string,
  origin: { root: string; cwd: string },
): TestCase[] {
  if (foundNothing.test(output)) return [];
  const errors = compilerErrors(output, origin);
  if (errors.length > 0) return errors;
  const message = failureLines(output, longestMessage) || output.slice(-longestMessage);
  return [toTestCase({ name: command, status: 'failed', failure: 'load', message }, origin.root)];
}
