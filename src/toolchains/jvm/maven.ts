import { existsSync } from 'node:fs';
import path from 'node:path';
import { compilerErrors, type Report } from '../report';
import type { Attachment, Job } from '../runner';

export const diagnostic = /\[ERROR] (.+?\.(?:java|kt)):\[\d+,\d+].*/g;
const surefireReports = ['**/target/{surefire,failsafe}-reports/TEST-*.xml'];

/** The variables with which Surefire runs only the classes of these files; null unless they are all its own. */
function narrowSurefire(files: string[], env: Record<string, string>): Record<string, string> | null {
  const classes = files.flatMap((file) => /(?:^|\/)src\/test\/.*\/(\w+)\.(?:java|kt)$/.exec(file)?.[1] ?? []);
  if (classes.length === 0 || classes.length < files.length) return null;
  // The star takes nested classes along.
  const options = [
    `-Dtest=${classes.map((name) => `${name}*`).join(',')}`,
    '-Dsurefire.failIfNoSpecifiedTests=false',
  ];
  return { MAVEN_OPTS: [env.MAVEN_OPTS ?? '', ...options].join(' ') };
}

/** What Maven's output says of modules for which Surefire wrote nothing: they did not compile, or ran no tests. */
function readMavenOutput(output: string, root: string): Report[] {
  const tests = output.includes('maven-compiler-plugin')
    ? compilerErrors(output, [diagnostic], { root, cwd: root })
    : [];
  const explained = tests.length > 0 || /\[INFO] (No tests to run|Tests are skipped)/.test(output);
  return explained ? [{ runner: 'maven', tests, flaw: null, narrowed: false }] : [];
}

export async function attachToMaven(job: Job): Promise<Attachment> {
  if (!job.runners.includes('maven') && !existsSync(path.join(job.cwd, 'pom.xml'))) return {};
  const narrowing = job.only && narrowSurefire(job.only, job.env);
  const written = await job.watch(surefireReports);
  return {
    env: narrowing ?? {},
    narrowed: narrowing !== null,
    collect: async (text) => [
      ...(await job.readJunit(await written(), 'maven')),
      ...readMavenOutput(text, job.root),
    ],
  };
}
