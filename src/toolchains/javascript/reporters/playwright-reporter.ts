import { stripVTControlCharacters } from 'node:util';
import type { Report } from '../../reporting/report';
import { failureOf } from './failure';

interface TestError {
  message?: string;
  value?: string;
  location?: { file: string };
}

interface Suite {
  title: string;
  parent?: Suite;
  location?: { file: string };
  allTests(): Test[];
}

interface Test {
  title: string;
  parent: Suite;
  location: { file: string; line: number };
  expectedStatus: string;
  results: { errors: TestError[] }[];
  outcome(): 'skipped' | 'expected' | 'unexpected' | 'flaky';
}

const report = Reflect.get(globalThis, Symbol.for('panda.report')) as Report;
// Runs of Playwright that the tests start are theirs.
delete process.env.PW_TEST_REPORTER;

/** From the root down: the root, the project, the file and the groups. */
const suitesAbove = (suite: Suite | undefined): Suite[] =>
  suite ? [...suitesAbove(suite.parent), suite] : [];

// Matchers colour their names even where nothing else is coloured.
const wordsOf = (error?: TestError): string => stripVTControlCharacters(error?.message ?? error?.value ?? '');

function record(test: Test): void {
  const [, project, file, ...groups] = suitesAbove(test.parent);
  const titles = [project?.title && `[${project.title}]`, ...groups.map(({ title }) => title), test.title];
  const named = {
    file: (file ?? test).location?.file,
    name: titles.filter(Boolean).join(' > '),
    line: file?.location?.file === test.location.file ? test.location.line : null,
  };
  const outcome = test.outcome();
  if (outcome === 'unexpected') {
    const error = test.results[test.results.length - 1]?.errors[0];
    report.test({ ...named, ...failureOf(wordsOf(error) || 'It was expected to fail, and passed.') });
  } else {
    report.test({
      ...named,
      status: outcome !== 'skipped' && test.expectedStatus === 'passed' ? 'passed' : 'skipped',
    });
  }
}

export default class PandaReporter {
  private root: Suite | undefined;

  printsToStdio(): boolean {
    return false;
  }

  onBegin(_config: unknown, root: Suite): void {
    this.root = root;
  }

  onError(error: TestError): void {
    const message = wordsOf(error);
    if (/^(Error: )?No tests found/.test(message)) return;
    const failure = this.root?.allTests().some(({ results }) => results.length > 0) ? 'error' : 'load';
    report.test({
      file: error.location?.file,
      name: error.location ? null : 'outside the tests',
      status: 'failed',
      failure,
      message,
    });
  }

  onEnd(): void {
    for (const test of this.root?.allTests() ?? []) record(test);
    report.end();
  }
}
