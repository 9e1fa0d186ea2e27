// Shorthand for scenarios of the loop on the calculator project. Every seat is scripted.
import path from 'node:path';
import { calculator, fix, research, source, sumTest, writes } from './calculator';
import type { Files } from './repository';
import { scenario, type Script } from './scenario';

/** The change with this sum in `add`, and the test that shows whether it is right. */
export const attempt = (sum: string, more: Files = {}) =>
  writes({ 'src/math.js': source(sum), ...sumTest, ...more } as Record<string, string>);

export const rightAttempt = writes(fix);

export const implementing = { implement: { enabled: true } };
export const repairing = { auto_repair: { enabled: true } };

/** The user's own change, whose new test fails. */
export const broken = { 'src/math.js': source('b ? 0 : a'), ...sumTest };

/** `implement` is the implementer's replies; null leaves the profile without one. */
export function loop(
  implement: object | object[] | null,
  reviewers: Record<string, Script> = { a: {} },
  files: Files = {},
) {
  const run = scenario(
    { ...calculator, ...files },
    { ...(implement && { writer: { research, implement } }), ...reviewers },
  );
  const taskFile = (fields: object = {}) => [
    '--task-file',
    run.task({ verification_commands: ['node --test'], ...fields }),
  ];
  return {
    ...run,
    out: path.join(run.outside, 'out'),
    taskFile,
    /** Runs a task file with --yes. */
    go: (fields: object = {}, ...flags: string[]) => run.panda('run', ...taskFile(fields), '--yes', ...flags),
    status: () => run.git('status', '--short', '--untracked-files=all'),
    written: () => run.requests('writer', 'implement'),
    reviewed: () => run.requests('a', 'review'),
  };
}
