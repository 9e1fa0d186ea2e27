import path from 'node:path';
import { toTestCase, type Report } from './report';

const diagnostics = [
  /\[ERROR] (.+?\.(?:java|kt)):\[\d+,\d+].*/g,
  /^(\S.*?\.[cm]?tsx?)(?:\(\d+,\d+\):|:\d+:\d+ -) error TS\d+.*/gm,
];

/** Each file that kept the runner from starting, as one failure to load. */
export function readCompilerErrors(
  output: string,
  { root, cwd }: { root: string; cwd: string },
  runner: string,
): Report[] {
  const errors = new Map<string, string>();
  for (const [line, file = ''] of diagnostics.flatMap((pattern) => [...output.matchAll(pattern)])) {
    if (!errors.has(file)) errors.set(file, line);
  }
  const tests = [...errors].map(([file, message]) =>
    toTestCase({ file: path.resolve(cwd, file), status: 'failed', failure: 'load', message }, root),
  );
  return tests.length > 0 ? [{ runner, tests, flaw: null, narrowed: false }] : [];
}
