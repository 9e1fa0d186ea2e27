/**
 * `node-test.cjs`. It listens to the event stream in the process that runs each file, so it is blind to the
 * choice of reporters, and it sees a file that exits early, which Node itself counts as one passing test.
 */
export const nodeTestHook = String.raw`
'use strict';
const { readFileSync } = require('fs');
const path = require('path');
const { Readable } = require('stream');
const { fileURLToPath } = require('url');
const reports = require('./report.cjs');

const runsOneFile = /^child/.test(process.env.NODE_TEST_CONTEXT || '');
const coordinates = process.execArgv.includes('--test');
const entry = !coordinates || runsOneFile ? process.argv[1] : undefined;
const toPath = (file) => (file && file.startsWith('file:') ? fileURLToPath(file) : file);

let report = null;
let ownStream = null;
const otherStreams = new WeakSet();
const titles = [];
let queued = 0;
let finished = 0;
let failed = false;
let crash = null;
let exitedFrom = null;
let watching = false;
let relayed = false;
let text = '';
try {
  if (!entry.includes('node_modules')) text = readFileSync(entry, 'utf8');
} catch {}
const usesRunner = /['"]node:test['"]/.test(text);

function begin() {
  report = reports.claim('node:test', entry);
  watchExit();
}

function watchExit() {
  if (watching) return;
  watching = true;
  process.on('uncaughtExceptionMonitor', (error) => (crash = error));
  const { exit } = process;
  process.exit = function (...args) {
    exitedFrom = String(new Error().stack).split('\n')[2] || '';
    return exit.apply(this, args);
  };
  process.on('exit', finish);
}

function finish(code) {
  if (report === null && (relayed || !reports.active())) return;
  if (report === null) begin();
  const whole = { file: entry, name: null };
  const byItself = exitedFrom === null || (entry !== undefined && exitedFrom.includes(path.basename(entry)));
  // Suites whose tests have all been reported are still among the titles.
  const cutShort = queued > finished + titles.length || (queued === 0 && usesRunner && !byItself);
  if (code !== 0 && !failed) {
    const failure = reports.failure(crash || 'The process exited with code ' + code + '.');
    const loaded = finished > 0 || (!usesRunner && failure.failure === 'assertion');
    report.test({ ...whole, ...failure, ...(loaded ? {} : { failure: 'load' }) });
  } else if (code === 0 && exitedFrom !== null && cutShort) {
    report.test({ ...whole, ...reports.failure('process.exit(0) ended the tests early, ' + exitedFrom.trim()) });
  } else if (code === 0 && queued === 0 && byItself && !usesRunner && /\b(assert|expect|tape)\b/.test(text)) {
    // A script of bare assertions is one test.
    report.test({ ...whole, status: 'passed' });
  }
  report.end();
}

function record(type, data) {
  finished++;
  const name = [...titles.slice(0, data.nesting), data.name].join(' > ');
  titles.length = Math.min(titles.length, data.nesting);
  const { error, type: kind } = data.details || {};
  const file = entry || toPath(data.file);
  const test = { file, name, line: toPath(data.file) === file ? data.line : undefined };
  if ([data.skip, data.todo, data.expectFailure].some((mark) => mark !== undefined && mark !== false)) {
    report.test({ ...test, status: 'skipped' });
  } else if (type === 'test:pass') {
    if (kind !== 'suite') report.test({ ...test, status: 'passed' });
  } else if (kind !== 'suite' || !error || error.failureType !== 'subtestsFailed') {
    failed = true;
    report.test({ ...test, ...reports.failure((error && error.cause) || error) });
  }
}

function observe(stream, type, data) {
  if (ownStream === null && !otherStreams.has(stream)) {
    // A stream whose first test is a file only relays what child processes report for themselves.
    const relays = data.file !== undefined && path.resolve(String(data.name)) === toPath(data.file);
    relayed = relayed || relays;
    if (relays || (report === null && !reports.active())) otherStreams.add(stream);
    else ownStream = stream;
  }
  if (stream !== ownStream) return;
  if (report === null) begin();
  if (type === 'test:enqueue') queued++;
  else if (type === 'test:start') titles.splice(data.nesting, Infinity, data.name);
  else record(type, data);
}

if (runsOneFile && !reports.wanted(entry)) {
  const skipped = reports.open('node:test');
  skipped.narrowed();
  skipped.end();
  process.exit(0);
}
if (runsOneFile) {
  begin();
  if (reports.settings.only !== null) report.narrowed();
} else if (coordinates) {
  reports.open('node:test').end();
} else if (usesRunner) {
  // A file that is run directly may end before its first test. It could also be a script that calls run().
  watchExit();
}

const watched = new Set(['test:enqueue', 'test:start', 'test:pass', 'test:fail']);
const inherited = Object.getPrototypeOf(Readable.prototype);
Object.defineProperty(Readable.prototype, 'emit', {
  configurable: true,
  writable: true,
  value: function emit(type, data) {
    if (watched.has(type) && this.constructor.name === 'TestsStream') observe(this, type, data);
    return inherited.emit.apply(this, arguments);
  },
});
`;
