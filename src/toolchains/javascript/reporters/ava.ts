import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { claimReport, filesToName, type Report } from '../../reporting/report';
import { failureOf, type Thrown } from './failure';

interface StateChange {
  type: string;
  testFile?: string;
  title?: string;
  skip?: boolean;
  todo?: boolean;
  knownFailing?: boolean;
  err?: Thrown & {
    source?: { line?: number } | null;
    formattedDetails?: { label: string; formatted: string }[];
  };
  pendingTests?: Map<string, Set<string>>;
}

interface RunStatus {
  prototype: {
    emitStateChange: (this: unknown, event: StateChange) => unknown;
    suggestExitCode: (this: unknown, circumstances: unknown) => number;
  };
}

// The bundler would turn a plain `import()` into `require`, which cannot load AVA's modules.
// eslint-disable-next-line @typescript-eslint/no-implied-eval
const load = new Function('url', 'return import(url)') as (url: string) => Promise<{ default: RunStatus }>;

const endsFile =
  /^(uncaught-exception|unhandled-rejection|internal-error|worker-failed|process-exit|missing-ava-import)$/;

function record(event: StateChange, report: Report, begun: Set<string | undefined>): void {
  const { type, testFile: file, title: name = null, err } = event;
  const details = (err?.formattedDetails ?? []).map(({ label, formatted }) => `${label}\n${formatted}`);
  const failure = failureOf({
    ...err,
    message: [err?.message, ...details].filter(Boolean).join('\n') || type,
  });
  // AVA wraps whatever a test throws in an assertion error of its own.
  if (/^(Error thrown in|Rejected promise returned by) test/.test(failure.message ?? ''))
    failure.failure = 'error';
  if (type === 'selected-test') begun.add(file);

  if (type === 'selected-test' && (event.skip || event.todo)) report.test({ file, name, status: 'skipped' });
  else if (type === 'test-passed')
    report.test({ file, name, status: event.knownFailing ? 'skipped' : 'passed' });
  else if (/^(test|hook)-failed$/.test(type))
    report.test({ file, name, line: err?.source?.line, ...failure });
  else if (endsFile.test(type))
    report.test({ file, name: null, ...failure, failure: begun.has(file) ? 'error' : 'load' });
  else if (type === 'timeout') {
    for (const [pending, titles] of event.pendingTests ?? []) {
      for (const title of titles) report.test({ file: pending, name: title, ...failure });
    }
  }
}

/** AVA has no place for a reporter, but all its events pass through one method. `home` is the folder of its package. */
export function attachToAva(home: string): void {
  const args = process.argv.slice(2);
  if (args.some((arg) => /^(--help|--version|debug|reset-cache)$/.test(arg))) return;
  const report = claimReport('ava');
  const files = filesToName(args);
  if (files.length > 0) report.narrowed();
  process.argv.splice(2, 0, ...files);
  // Stopping at the first failure would make the remaining tests look as if they had vanished.
  process.argv.splice(args.includes('--') ? process.argv.indexOf('--') : Infinity, 0, '--no-fail-fast');

  const begun = new Set<string | undefined>();
  void load(pathToFileURL(path.join(home, 'lib/run-status.js')).href).then(
    ({ default: { prototype } }) => {
      const { emitStateChange, suggestExitCode } = prototype;
      prototype.emitStateChange = function (event) {
        const result = emitStateChange.call(this, event);
        record(event, report, begun);
        return result;
      };
      // Before version 6, no event marks the end.
      prototype.suggestExitCode = function (circumstances) {
        report.end();
        return suggestExitCode.call(this, circumstances);
      };
    },
    () => undefined,
  );
}
