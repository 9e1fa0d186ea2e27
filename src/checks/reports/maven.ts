import { compilerErrors } from './load-failures';
import type { Report } from './report';

export const surefireReports = ['**/target/{surefire,failsafe}-reports/TEST-*.xml'];

/** The variables with which Surefire runs only the classes of these files; null unless they are all its own. */
export function narrowSurefire(files: string[], env: Record<string, string>): Record<string, string> | null {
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
export function readMavenOutput(output: string, root: string): Report[] {
  const tests = output.includes('maven-compiler-plugin') ? compilerErrors(output, { root, cwd: root }) : [];
  const explained = tests.length > 0 || /\[INFO] (No tests to run|Tests are skipped)/.test(output);
  return explained ? [{ runner: 'maven', tests, flaw: null, narrowed: false }] : [];
}
