/** `jest.cjs` wraps `runCLI`, through which every way of starting Jest goes, and leaves its reporters alone. */
export const jestHook = String.raw`
'use strict';
const reports = require('./report.cjs');

function record(report, suite) {
  const file = suite.testFilePath;
  for (const test of suite.testResults) {
    const named = {
      file,
      name: [...test.ancestorTitles, test.title].join(' > '),
      line: test.location ? test.location.line : undefined,
    };
    if (test.status === 'failed') {
      const message = test.failureMessages.join('\n');
      const [detail] = test.failureDetails || [];
      const asserted = (detail && detail.matcherResult) || /^(AssertionError|assert[.(])/.test(message);
      report.test({ ...named, ...reports.failure({ message, name: asserted ? 'assertion' : '' }) });
    } else {
      report.test({ ...named, status: test.status === 'passed' && !test.failing ? 'passed' : 'skipped' });
    }
  }
  if (suite.testExecError) {
    const failure = reports.failure(suite.failureMessage || suite.testExecError);
    report.test({ file, name: null, ...failure, failure: suite.testResults.length > 0 ? 'error' : 'load' });
  }
}

module.exports = (core) => {
  async function runCLI(argv, projects) {
    if (!reports.active() || argv.showConfig || argv.listTests || argv.clearCache) {
      return core.runCLI(argv, projects);
    }
    const report = reports.claim('jest');
    // Stopping at the first failure would make the remaining tests look as if they had vanished.
    const options = { ...argv, testLocationInResults: true, bail: 0 };
    if (reports.settings.only !== null && !argv.filter) {
      Object.assign(options, { filter: require.resolve('./jest-filter.cjs'), passWithNoTests: true });
      report.narrowed();
    }
    const outcome = await core.runCLI(options, projects);
    for (const suite of outcome.results.testResults) record(report, suite);
    report.end();
    return outcome;
  }
  return Object.defineProperty({ ...core, runCLI }, '__esModule', { value: true });
};
`;

/** `jest-filter.cjs`. Jest 30 reads paths from the answer, and earlier versions read objects. */
export const jestFilter = String.raw`
const { wanted } = require('./report.cjs');
module.exports = async (files) => ({ filtered: files.filter(wanted).flatMap((test) => [test, { test }]) });
`;
