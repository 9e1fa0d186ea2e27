// Bun's own test runner. Its sources, manifests and scripts are the JavaScript toolchain's.
import { existsSync } from 'node:fs';
import path from 'node:path';
import { readJunitRuns } from '../junit-runs';
import type { Attachment, Job, JunitReading } from '../runner';
import type { Site } from '../site';
import type { Detected, Toolchain } from '../toolchain';
import wrapper from './reporters/bun.ts?text';

const runner = 'bun test';

async function detectOtherwise({ files, read }: Site): Promise<Detected> {
  const tests = files.filter((file) => /[._](test|spec)\.[cm]?[jt]sx?$/.test(file));
  const texts = await Promise.all(tests.slice(0, 20).map(read));
  const usesBun =
    files.some((file) => /^(bun\.lockb?|bunfig\.toml)$/.test(file)) &&
    !texts.some((text) => /['"](vitest|@playwright\/test|ava)['"]/.test(text));
  const isOwn = (usesBun && tests.length > 0) || texts.some((text) => /['"]bun:test['"]/.test(text));
  return isOwn ? { commands: [runner] } : {};
}

/** A test's class is the groups that it stands in, innermost first; outside any, it is the file. */
const adapt: JunitReading['adapt'] = (test, scope) => {
  if (test.name === '(unhandled error)') return { ...test, name: null, failure: 'load' };
  const groups = test.file?.endsWith(path.normalize(scope)) ? [] : scope.split(/ (?:>|&gt;) /).reverse();
  return { ...test, name: [...groups, test.name].join(' > ') };
};

function attach(job: Job): Attachment {
  // A script finds a Bun that the project has installed before it finds the shim. One run can report through a variable.
  const isInstalled = [job.cwd, job.root].some((folder) =>
    existsSync(path.join(folder, 'node_modules/.bin/bun')),
  );
  const needsFallback = isInstalled && !job.declaresReports && job.runners.join() === runner;
  const fallback = path.join(job.reports, 'bun.xml');
  return {
    files: { 'bun.cjs': wrapper },
    wrapped: { program: 'bun', subcommands: ['test', 'run'] },
    options: needsFallback ? { BUN_OPTIONS: `--reporter=junit --reporter-outfile=${fallback}` } : {},
    collect: async (output) => [
      ...(await job.readJunit(existsSync(fallback) ? [fallback] : [], runner, { adapt })),
      ...(await readJunitRuns(job, output, {
        program: 'bun',
        runner,
        adapt: () => adapt,
        unloaded:
          /^(?:::group::)?(?<file>\S.*):\n\n# Unhandled error between tests\n-+\n(?<message>[^]*?)\n-{20}/gm,
      })),
    ],
  };
}

export const bun: Toolchain = {
  files: { source: [] },
  detectOtherwise,
  runners: [{ name: runner, command: /^bun( --(bun|smol|[\w-]+=\S+))* test( |$)/, replacesReporters: true }],
  attach,
  output: {
    foundNothing: /did not match any test files|0 test files matching/,
    // Bun has no words for a missed floor. It prints its table, counts no failure, and exits with 1.
    floor: { missed: /% Funcs \| % Lines[^]*^ 0 fail\n(?! \d+ error)/m },
  },
  setUp: { loadingFlags: /^--preload$/, loadingKeys: ['preload'] },
};
