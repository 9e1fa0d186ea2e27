import type { TestCase } from '../core/gate/check-run';
import { failureLines } from '../system/process-output';

const size = 4000;
const endSize = 1000;
const testsShown = 5;

/** What a person or a model needs to see why a command failed: the failures, then how the output ends. */
export function excerptOf(output: string, failed: boolean, tests: TestCase[] | null): string {
  if (!failed) return output.slice(-endSize).trim();
  if (output.length <= size) return output.trim();
  const failures = (tests ?? []).filter((test) => test.status === 'failed').slice(0, testsShown);
  const room = size - endSize;
  const shown =
    failures.length > 0
      ? failures
          .map(({ id, message = '' }) => `${id}\n${message}`.slice(0, room / failures.length))
          .join('\n\n')
      : failureLines(output.slice(0, -endSize), room);
  return `${shown}\n[…]\n${output.slice(-(size - shown.length))}`.trim();
}
