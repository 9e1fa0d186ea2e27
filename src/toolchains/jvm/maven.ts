import { existsSync } from 'node:fs';
import path from 'node:path';
import { compilerErrors, type Report } from '../report';
import type { Attachment, Job, Output } from '../runner';

const diagnostic = /\[ERROR] (.+?\.(?:java|kt)):\[\d+,\d+].*/g;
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

export async function attach(job: Job): Promise<Attachment> {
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

export const output: Output = {
  cannotStart: [
    /^.*\[ERROR].*(?:Could not resolve dependencies|could not be resolved|there is no POM in this directory).*$/m,
    /^.*JAVA_HOME .*not defined correctly.*$/m,
  ],
  foundNothing: /No tests were executed/,
  diagnostic,
  uncompiled: /\.(java|kt):\[\d+,\d+]/,
  junit: {
    files(name, { report }) {
      const parts = name.replace(/\$.*/, '').split('.');
      const sources = path.join(report, '../../../src/test');
      return [`${path.join(sources, 'java', ...parts)}.java`, `${path.join(sources, 'kotlin', ...parts)}.kt`];
    },
    // Surefire gives no line, but a stack trace does. Its outermost frame in the file is the test's own.
    line(trace, file) {
      const [thrown = ''] = trace.split('\nCaused by: ');
      const frames = [...thrown.matchAll(/\(([^():\s]+):(\d+)\)$/gm)];
      return Number(frames.findLast(([, name]) => name === path.basename(file))?.[2]) || null;
    },
  },
};
