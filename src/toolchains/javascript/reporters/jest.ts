import path from 'node:path';
import { claimReport, hooks, isActive, settings, type Report } from '../../reporting/report';
import { failureOf } from './failure';
import { endIfLingering } from './lingering';

interface TestResult {
  ancestorTitles: string[];
  title: string;
  status: string;
  failing?: boolean;
  location?: { line: number } | null;
  failureMessages: string[];
  failureDetails?: ({ matcherResult?: unknown } | null)[];
}

interface FileResult {
  testFilePath: string;
  testResults: TestResult[];
  testExecError?: unknown;
  failureMessage?: string | null;
}

export interface JestCore {
  runCLI(
    argv: Record<string, unknown>,
    projects: string[],
  ): Promise<{ results: { success: boolean; testResults: FileResult[] } }>;
}

function record(report: Report, suite: FileResult): void {
  const file = suite.testFilePath;
  for (const test of suite.testResults) {
    const named = { file, name: [...test.ancestorTitles, test.title].join(' > '), line: test.location?.line };
    if (test.status === 'failed') {
      const message = test.failureMessages.join('\n');
      const asserted =
        Boolean(test.failureDetails?.[0]?.matcherResult) || /^(AssertionError|assert[.(])/.test(message);
      report.test({ ...named, ...failureOf({ message, name: asserted ? 'assertion' : '' }) });
    } else {
      report.test({ ...named, status: test.status === 'passed' && !test.failing ? 'passed' : 'skipped' });
    }
  }
  if (suite.testExecError) {
    const failure = failureOf(suite.failureMessage || suite.testExecError);
    report.test({ file, name: null, ...failure, failure: suite.testResults.length > 0 ? 'error' : 'load' });
  }
}

/** Wraps `runCLI`, through which every way of starting Jest goes, and leaves its reporters alone. */
export function wrapJest(core: JestCore): JestCore {
  const runCLI: JestCore['runCLI'] = async (argv, projects) => {
    if (!isActive() || argv.showConfig || argv.listTests || argv.clearCache)
      return core.runCLI(argv, projects);
    const report = claimReport('jest');
    // Stopping at the first failure would make the remaining tests look as if they had vanished.
    const options = { ...argv, testLocationInResults: true, bail: 0 };
    if (settings.only !== null && !argv.filter) {
      Object.assign(options, { filter: path.join(hooks, 'jest-filter.cjs'), passWithNoTests: true });
      report.narrowed();
    }
    const outcome = await core.runCLI(options, projects);
    for (const suite of outcome.results.testResults) record(report, suite);
    report.end();
    if (!outcome.results.success) endIfLingering();
    return outcome;
  };
  return Object.defineProperty({ ...core, runCLI }, '__esModule', { value: true });
}
