/** `mocha.cjs` listens to the outermost Mocha instance of a process. */
export const mochaHook = String.raw`
'use strict';
const { readFileSync } = require('fs');
const { basename } = require('path');
const reports = require('./report.cjs');

// Files share one process, so those that set something up for the others must stay.
function canLeaveOut(file) {
  const text = readFileSync(file, 'utf8');
  return /\b(describe|it|suite|test)\s*\(/.test(text) && !/^(before|after|setup|global|chai\.use)/m.test(text);
}

// Mocha does not know where a test is, but the outermost frame of its file in the stack is the test's own.
function lineOf(file, error) {
  const frames = String(error && error.stack).split('\n').filter((frame) => /^\s+at /.test(frame));
  const own = frames.filter((frame) => file && frame.includes(basename(file) + ':')).pop();
  const place = /:(\d+):\d+\)?$/.exec(own || '');
  return place ? Number(place[1]) : null;
}

module.exports = (Mocha) => {
  let outermost = null;
  let report = null;
  let loading;

  function begin(mocha) {
    if (outermost !== null || !reports.active()) return;
    outermost = mocha;
    report = reports.claim('mocha');
    mocha.suite.on('pre-require', (context, file) => (loading = file));
    mocha.suite.bail(false);
    if (reports.settings.only !== null) {
      mocha.files = mocha.files.filter((file) => reports.wanted(file) || !canLeaveOut(file));
      report.narrowed();
    }
  }

  function failToLoad(mocha, error) {
    if (mocha === outermost) report.test({ file: loading, name: null, ...reports.failure(error), failure: 'load' });
    throw error;
  }

  const { loadFilesAsync, run } = Mocha.prototype;
  if (loadFilesAsync) {
    Mocha.prototype.loadFilesAsync = function (...args) {
      begin(this);
      return loadFilesAsync.apply(this, args).catch((error) => failToLoad(this, error));
    };
  }
  Mocha.prototype.run = function (...args) {
    begin(this);
    let runner;
    try {
      runner = run.apply(this, args);
    } catch (error) {
      failToLoad(this, error);
    }
    if (this !== outermost) return runner;
    const named = (test) => ({
      file: test.file || (test.parent && test.parent.file),
      name: test.titlePath ? test.titlePath().join(' > ') : test.fullTitle(),
    });
    return runner
      .on('pass', (test) => report.test({ ...named(test), status: 'passed' }))
      .on('pending', (test) => report.test({ ...named(test), status: 'skipped' }))
      .on('fail', (test, error) => report.test({ ...named(test), line: lineOf(named(test).file, error), ...reports.failure(error) }))
      .prependListener('end', report.end);
  };
};
`;
