// Listens to the event stream in the process that runs each file, so it is blind to the choice of reporters,
// and it sees a file that exits early, which Node itself counts as one passing test.
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { Readable } from 'node:stream';
import url from 'node:url';
import { claimReport, isActive, isWanted, openReport, settings, type Report } from '../../reporting/report';
import { failureOf } from './failure';

interface TestEvent {
  name: string;
  nesting: number;
  file?: string;
  line?: number;
  skip?: unknown;
  todo?: unknown;
  expectFailure?: unknown;
  details?: { type?: string; error?: { failureType?: string; cause?: unknown } };
}

interface Emitter {
  emit: (this: object, type: string, ...values: unknown[]) => boolean;
}

// Taken now, because tests replace it with a mock.
const { fileURLToPath } = url;
const toPath = (file?: string): string | undefined =>
  file?.startsWith('file:') ? fileURLToPath(file) : file;

const runsOneFile = (process.env.NODE_TEST_CONTEXT ?? '').startsWith('child');
const coordinates = process.execArgv.includes('--test');
const entry = !coordinates || runsOneFile ? process.argv[1] : undefined;

const otherStreams = new WeakSet();
const titles: string[] = [];
let claimed: Report | null = null;
let ownStream: object | null = null;
let queued = 0;
let finished = 0;
let failed = false;
let crash: unknown = null;
let exitedFrom: string | null = null;
let watching = false;
let relayed = false;
let source = '';
let usesRunner = false;

function readEntry(): string {
  try {
    return entry === undefined || entry.includes('node_modules') ? '' : readFileSync(entry, 'utf8');
  } catch {
    return '';
  }
}

function begin(): Report {
  claimed ??= claimReport('node:test', entry);
  watchExit();
  return claimed;
}

function watchExit(): void {
  if (watching) return;
  watching = true;
  process.on('uncaughtExceptionMonitor', (error) => (crash = error));
  const exit = process.exit.bind(process);
  process.exit = (...args) => {
    exitedFrom = String(new Error().stack).split('\n')[2] ?? '';
    return exit(...args);
  };
  process.on('exit', finish);
}

function finish(code: number): void {
  if (claimed === null && (relayed || !isActive())) return;
  const report = begin();
  const whole = { file: entry, name: null };
  const byItself = exitedFrom === null || (entry !== undefined && exitedFrom.includes(path.basename(entry)));
  // Suites whose tests have all been reported are still among the titles.
  const cutShort = queued > finished + titles.length || (queued === 0 && usesRunner && !byItself);
  if (code !== 0 && !failed) {
    const failure = failureOf(crash || `The process exited with code ${code}.`);
    const loaded = finished > 0 || (!usesRunner && failure.failure === 'assertion');
    report.test({ ...whole, ...failure, ...(loaded ? {} : { failure: 'load' }) });
  } else if (code === 0 && exitedFrom !== null && cutShort) {
    report.test({ ...whole, ...failureOf(`process.exit(0) ended the tests early, ${exitedFrom.trim()}`) });
  } else if (
    code === 0 &&
    queued === 0 &&
    byItself &&
    !usesRunner &&
    /\b(assert|expect|tape)\b/.test(source)
  ) {
    // A script of bare assertions is one test.
    report.test({ ...whole, status: 'passed' });
  }
  report.end();
}

function record(report: Report, type: string, event: TestEvent): void {
  finished++;
  const name = [...titles.slice(0, event.nesting), event.name].join(' > ');
  titles.length = Math.min(titles.length, event.nesting);
  const { error, type: kind } = event.details ?? {};
  const file = entry || toPath(event.file);
  const test = { file, name, line: toPath(event.file) === file ? event.line : undefined };
  if ([event.skip, event.todo, event.expectFailure].some((mark) => mark !== undefined && mark !== false)) {
    report.test({ ...test, status: 'skipped' });
  } else if (type === 'test:pass') {
    if (kind !== 'suite') report.test({ ...test, status: 'passed' });
  } else if (kind !== 'suite' || error?.failureType !== 'subtestsFailed') {
    failed = true;
    report.test({ ...test, ...failureOf(error?.cause || error) });
  }
}

function observe(stream: object, type: string, event: TestEvent): void {
  if (ownStream === null && !otherStreams.has(stream)) {
    // A stream whose first test is a file only relays what child processes report for themselves.
    const relays = event.file !== undefined && path.resolve(event.name) === toPath(event.file);
    relayed ||= relays;
    if (relays || (claimed === null && !isActive())) otherStreams.add(stream);
    else ownStream = stream;
  }
  if (stream !== ownStream) return;
  const report = begin();
  if (type === 'test:enqueue') queued++;
  else if (type === 'test:start') titles.splice(event.nesting, Infinity, event.name);
  else record(report, type, event);
}

function watchStreams(): void {
  const watched = new Set(['test:enqueue', 'test:start', 'test:pass', 'test:fail']);
  const inherited = Object.getPrototypeOf(Readable.prototype) as Emitter;
  const emit: Emitter['emit'] = function (type, ...values) {
    if (watched.has(type) && this.constructor.name === 'TestsStream')
      observe(this, type, values[0] as TestEvent);
    return inherited.emit.call(this, type, ...values);
  };
  Object.defineProperty(Readable.prototype, 'emit', { configurable: true, writable: true, value: emit });
}

export function attachToNodeTest(): void {
  source = readEntry();
  usesRunner = /['"]node:test['"]/.test(source);
  if (runsOneFile && !isWanted(entry ?? '')) {
    const skipped = openReport('node:test');
    skipped.narrowed();
    skipped.end();
    process.exit(0);
  }
  if (runsOneFile) {
    const report = begin();
    if (settings.only !== null) report.narrowed();
  } else if (coordinates) {
    openReport('node:test').end();
  } else if (usesRunner) {
    // A file that is run directly may end before its first test. It could also be a script that calls run().
    watchExit();
  }
  watchStreams();
}
