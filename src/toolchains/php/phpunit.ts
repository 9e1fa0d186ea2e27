import path from 'node:path';
import { concerns } from '../concerns';
import { readJunitRuns } from '../junit-runs';
import type { Attachment, Job, JunitReading } from '../runner';
import prepend from './reporters/prepend.php?text';

export const configurations = ['phpunit.xml', 'phpunit.xml.dist', 'phpunit.dist.xml'];

/** PHPUnit 9 writes a risky test as an error, although it passes. A project that forbids them fails by its exit code. */
const risky =
  /^.*\n(This test (did not perform any|printed output|executed code that|does not have a @covers|is annotated with)|Test code or tested code did not)/;

const adapt: JunitReading['adapt'] = (test) => ({
  ...test,
  // Rows without a name are numbered, and the numbers move.
  name: test.name.replace(/( with data set) #\d+$/, '$1'),
  ...(test.failure === 'error' && risky.test(test.message ?? '') ? { status: 'passed' } : {}),
});

export function attach(job: Job): Attachment {
  if (!concerns(job, /^(php|phpunit|composer)$/, ['composer.json', ...configurations])) return {};
  const folder = path.join(job.hooks, 'php');
  return {
    files: {
      'php/prepend.php': prepend,
      'php/panda.ini': `auto_prepend_file='${path.join(folder, 'prepend.php')}'\n`,
    },
    // An empty first entry stands for the folder that PHP reads anyway.
    env: { PHP_INI_SCAN_DIR: [job.env.PHP_INI_SCAN_DIR ?? '', folder].join(path.delimiter) },
    collect: (output) =>
      readJunitRuns(job, output, { program: 'phpunit', runner: 'phpunit', adapt: () => adapt }),
  };
}
