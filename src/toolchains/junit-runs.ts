import { existsSync } from 'node:fs';
import path from 'node:path';
import { namesIn, textOf } from '../system/disk';
import { toTestCase, type Report } from './report';
import type { Job, JunitReading } from './runner';

/** Each start of a runner leaves `NAME.PROGRAM.cwd` among the records, and its JUnit report as `NAME.PROGRAM.xml`. */
interface Runs {
  program: string;
  runner: string;
  adapt(cwd: string): JunitReading['adapt'];
  /** Global. Finds, in the output, the `file` and the `message` of an error that the report may leave out. */
  unloaded?: RegExp;
}

export async function readJunitRuns(job: Job, output: string, runs: Runs): Promise<Report[]> {
  const reports: Report[] = [];
  for (const name of (await namesIn(job.reports)).filter((each) => each.endsWith(`.${runs.program}.cwd`))) {
    const cwd = (await textOf(path.join(job.reports, name))) ?? job.cwd;
    const file = path.join(job.reports, name.replace(/cwd$/, 'xml'));
    // A runner that found no test, or could not compile them, writes nothing.
    if (!existsSync(file)) continue;
    for (const report of await job.readJunit([file], runs.runner, { cwd, adapt: runs.adapt(cwd) })) {
      const errors = [...(runs.unloaded ? output.matchAll(runs.unloaded) : [])]
        .map(({ groups }) => ({ file: path.resolve(cwd, groups?.file ?? ''), message: groups?.message }))
        .filter((error) => existsSync(error.file))
        .map((error) => toTestCase({ ...error, status: 'failed', failure: 'load' }, job.root))
        .filter((error) => !report.tests.some(({ id }) => id === error.id));
      reports.push({ ...report, tests: [...report.tests, ...errors] });
    }
  }
  return reports;
}
