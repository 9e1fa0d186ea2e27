import { compilerErrors } from './load-failures';
import type { Report } from './report';

export const surefireReports = ['**/target/{surefire,failsafe}-reports/TEST-*.xml'];

/** What Maven's output says of modules for which Surefire wrote nothing: they did not compile, or ran no tests. */
export function readMavenOutput(output: string, root: string): Report[] {
  const tests = output.includes('maven-compiler-plugin') ? compilerErrors(output, { root, cwd: root }) : [];
  const explained = tests.length > 0 || /\[INFO] (No tests to run|Tests are skipped)/.test(output);
  return explained ? [{ runner: 'maven', tests, flaw: null, narrowed: false }] : [];
}
