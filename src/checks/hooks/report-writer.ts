/**
 * `report.cjs`: how every JavaScript hook writes its records (see reports/records.ts).
 * Hooks are embedded text because they run in the project's Node, outside Panda's bundle.
 */
export const reportWriter = String.raw`
'use strict';
// Taken now, because tests replace these with mocks.
const { openSync, writeSync, realpathSync } = require('fs');
const { stringify } = JSON;
const path = require('path');
const settings = require('./settings.json');

let count = 0;
const real = (file) => {
  try {
    return realpathSync(file);
  } catch {
    return file;
  }
};

exports.settings = settings;
exports.active = () => process.env.PANDA_CHECK_REPORTS === settings.reports;
exports.wanted = (file) => settings.only === null || settings.only.includes(real(file));

exports.open = (runner, file) => {
  const name = path.join(settings.reports, [Date.now(), process.pid, count++].join('-'));
  const descriptor = openSync(name + '.jsonl', 'a');
  const write = (record) => writeSync(descriptor, stringify(record) + '\n');
  write({ type: 'start', runner, file });
  return {
    log: name + '.log',
    write,
    test: (test) => write({ type: 'test', ...test }),
    narrowed: () => write({ type: 'narrowed' }),
    end: () => write({ type: 'end' }),
  };
};

// From here on this process is the runner. Runners that its tests start are theirs, and report nothing.
exports.claim = (runner, file) => {
  const { env } = process;
  delete env.PANDA_CHECK_REPORTS;
  const set = (name, value) => (value === '' ? delete env[name] : (env[name] = value));
  for (const [name, text] of Object.entries(settings.options)) {
    if (env[name] !== undefined) set(name, env[name].replace(text, '').trim());
  }
  for (const name of ['PATH', 'PYTHONPATH']) {
    const entries = (env[name] || '').split(path.delimiter);
    set(name, entries.filter((entry) => !entry.startsWith(__dirname)).join(path.delimiter));
  }
  return exports.open(runner, file);
};

exports.failure = (error) => {
  const message = String((error && error.message) || error || '').slice(0, 2000);
  const kind = error ? String(error.name) + String(error.code) : '';
  const asserted = /assert/i.test(kind) || /^(Error: )?(expect\(|Snapshot )/.test(message);
  return { status: 'failed', failure: asserted ? 'assertion' : 'error', message };
};
`;
