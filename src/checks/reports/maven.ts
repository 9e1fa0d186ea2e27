import { readCompilerErrors } from './compiler-errors';
import type { Report } from './report';

export const surefireReports = ['**/target/{surefire,failsafe}-reports/TEST-*.xml'];

/** What Maven's output says where Surefire wrote nothing: sources that did not compile, or no tests. */
export function readMavenOutput(output: string, root: string): Report[] {
  const errors = output.includes('maven-compiler-plugin')
    ? readCompilerErrors(output, { root, cwd: root }, 'maven')
    : [];
  const idle = /\[INFO] (No tests to run|Tests are skipped)/.test(output);
  return idle ? [...errors, { runner: 'maven', tests: [], flaw: null, narrowed: false }] : errors;
}
