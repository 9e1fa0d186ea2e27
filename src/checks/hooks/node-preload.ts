/** `preload.cjs` is loaded into every Node process of a check, and attaches to whichever runner starts. */
export const nodePreload = String.raw`
'use strict';
const reports = require('./report.cjs');
if (!reports.active() || !require('worker_threads').isMainThread) return;

const fs = require('fs');
const Module = require('module');
const path = require('path');
const { ChildProcess } = require('child_process');
const { format } = require('util');

// Package managers and wrappers such as cross-env replace NODE_OPTIONS or put another Node first.
function keepHooksInChildren() {
  const { spawn } = ChildProcess.prototype;
  const option = reports.settings.options.NODE_OPTIONS;
  const shim = path.join(__dirname, 'shims', 'node');
  ChildProcess.prototype.spawn = function (options) {
    const pairs = options.envPairs || [];
    if (pairs.includes('PANDA_CHECK_REPORTS=' + reports.settings.reports)) {
      const given = pairs.find((pair) => pair.startsWith('NODE_OPTIONS=')) || 'NODE_OPTIONS=';
      options.envPairs = pairs
        .filter((pair) => pair !== given)
        .map((pair) => pair.replace(/^PATH=/, (name) => name + shim + path.delimiter))
        .concat(given.includes(__dirname) || given.includes(option) ? given : given + ' ' + option);
    }
    return spawn.call(this, options);
  };
}

function attachToVitest() {
  const args = process.argv.slice(2);
  if (['list', 'bench', 'init'].includes(args[0]) || args.some((arg) => /^(-v|-h|--version|--help)$/.test(arg))) return;
  globalThis[Symbol.for('panda.report')] = reports.claim('vitest');
  const added = ['--reporter=' + path.join(__dirname, 'vitest.mjs')];
  if (!args.some((arg) => arg.startsWith('--reporter'))) added.push('--reporter=default');
  process.argv.splice(args.includes('--') ? process.argv.indexOf('--') : Infinity, 0, ...added);
}

// Its output is often piped into a formatter, so it is copied at the source.
function attachToTape(Results) {
  const { createStream } = Results.prototype;
  const { openSync, writeSync } = fs;
  Results.prototype.createStream = function (options) {
    const stream = createStream.call(this, options);
    if (!reports.active() || (options && options.objectMode)) return stream;
    const report = reports.claim('tap');
    const log = openSync(report.log, 'a');
    const { emit } = stream;
    stream.emit = function (type, text) {
      if (type === 'data') writeSync(log, format('%s', text));
      return emit.apply(this, arguments);
    };
    report.end();
    return stream;
  };
}

function watchModules() {
  const attachments = [
    [/[\\/]@jest[\\/]core[\\/]build[\\/](index|jest)\.js$/, (module) => {
      module.exports = require('./jest.cjs')(module.exports);
    }],
    [/[\\/]mocha[\\/]lib[\\/]mocha\.c?js$/, (module) => require('./mocha.cjs')(module.exports)],
    [/[\\/]tape[\\/]lib[\\/]results\.js$/, (module) => attachToTape(module.exports)],
  ];
  const { load } = Module.prototype;
  Module.prototype.load = function (file) {
    const result = load.apply(this, arguments);
    for (const [pattern, attach] of attachments) if (pattern.test(file) && reports.active()) attach(this);
    return result;
  };
}

let program = process.argv[1] || '';
try {
  program = fs.realpathSync(program);
} catch {}
if (/[\\/]vitest[\\/](vitest\.mjs|dist[\\/]cli\.m?js)$/.test(program)) attachToVitest();
if (reports.active()) require('./node-test.cjs');
if (reports.active()) {
  keepHooksInChildren();
  watchModules();
}
`;
