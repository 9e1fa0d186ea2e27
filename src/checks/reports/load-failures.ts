import type { TestCase } from '../../core/gate/check-run';
import { failureLines } from '../../system/process-output';
import { toolchains } from '../../toolchains/all';
import { compilerErrors, longestMessage, toTestCase } from '../../toolchains/report';

const outputs = toolchains.flatMap(({ output }) => output ?? []);

/** A runner that failed without a single result either found no tests, or the code kept it from reaching them. */
export function loadFailures(
  command: string,
  output: string,
  origin: { root: string; cwd: string },
): TestCase[] {
  if (outputs.some(({ foundNothing }) => foundNothing?.test(output))) return [];
  const errors = compilerErrors(
    output,
    outputs.flatMap(({ diagnostic }) => diagnostic ?? []),
    origin,
  );
  if (errors.length > 0) return errors;
  const message = failureLines(output, longestMessage) || output.slice(-longestMessage);
  return [toTestCase({ name: command, status: 'failed', failure: 'load', message }, origin.root)];
}

export function markUncompiled(test: TestCase): TestCase {
  const refused =
    test.failure === 'load' && outputs.some(({ uncompiled }) => uncompiled?.test(test.message ?? ''));
  return refused ? { ...test, uncompiled: true } : test;
}
