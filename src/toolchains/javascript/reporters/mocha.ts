import type { EventEmitter } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { claimReport, isActive, isWanted, settings, type Report } from '../../reporting/report';
import { failureOf, type Thrown } from './failure';
import { endIfLingering } from './lingering';

interface Test {
  file?: string;
  parent?: { file?: string };
  titlePath?(): string[];
  fullTitle(): string;
}

interface Mocha {
  files: string[];
  suite: EventEmitter & { bail(enabled: boolean): void };
  loadFilesAsync?: (this: Mocha, ...args: unknown[]) => Promise<unknown>;
  run: (this: Mocha, done?: (failures: number) => void, ...rest: unknown[]) => EventEmitter;
}

export interface MochaClass {
  prototype: Mocha;
}

// Taken now, because tests replace it with a mock.
const { readFileSync } = fs;

/** Files share one process, so those that set something up for the others must stay. */
function canLeaveOut(file: string): boolean {
  const text = readFileSync(file, 'utf8');
  return (
    /\b(describe|it|suite|test)\s*\(/.test(text) && !/^(before|after|setup|global|chai\.use)/m.test(text)
  );
}

/** Mocha does not know where a test is, but the outermost frame of its file in the stack is the test's own. */
function lineOf(file: string | undefined, error: Thrown | undefined): number | null {
  const frames = String(error?.stack)
    .split('\n')
    .filter((frame) => /^\s+at /.test(frame));
  const own = frames.filter((frame) => file && frame.includes(`${path.basename(file)}:`)).pop();
  const place = /:(\d+):\d+\)?$/.exec(own ?? '');
  return place ? Number(place[1]) : null;
}

function listen(runner: EventEmitter, report: Report): void {
  const named = (test: Test): { file: string | undefined; name: string } => ({
    file: test.file || test.parent?.file,
    name: test.titlePath ? test.titlePath().join(' > ') : test.fullTitle(),
  });
  runner
    .on('pass', (test: Test) => report.test({ ...named(test), status: 'passed' }))
    .on('pending', (test: Test) => report.test({ ...named(test), status: 'skipped' }))
    .on('fail', (test: Test, error?: Thrown) =>
      report.test({ ...named(test), line: lineOf(named(test).file, error), ...failureOf(error) }),
    )
    .prependListener('end', () => report.end());
}

/** Listens to the outermost Mocha instance of a process. */
export function attachToMocha({ prototype }: MochaClass): void {
  let outermost: { mocha: Mocha; report: Report } | undefined;
  let loading: string | undefined;

  function begin(mocha: Mocha): void {
    if (outermost || !isActive()) return;
    outermost = { mocha, report: claimReport('mocha') };
    mocha.suite.on('pre-require', (_context: unknown, file: string) => (loading = file));
    mocha.suite.bail(false);
    if (settings.only !== null) {
      mocha.files = mocha.files.filter((file) => isWanted(file) || !canLeaveOut(file));
      outermost.report.narrowed();
    }
  }

  function failToLoad(mocha: Mocha, error: unknown): never {
    if (mocha === outermost?.mocha) {
      outermost.report.test({ file: loading, name: null, ...failureOf(error), failure: 'load' });
    }
    throw error;
  }

  const { loadFilesAsync, run } = prototype;
  if (loadFilesAsync) {
    prototype.loadFilesAsync = function (...args) {
      begin(this);
      return loadFilesAsync.apply(this, args).catch((error: unknown) => failToLoad(this, error));
    };
  }
  prototype.run = function (done, ...rest) {
    begin(this);
    const finish = (failures: number): void => {
      if (failures > 0 && this === outermost?.mocha) endIfLingering();
      done?.(failures);
    };
    let runner: EventEmitter;
    try {
      runner = run.call(this, done && finish, ...rest);
    } catch (error) {
      failToLoad(this, error);
    }
    if (this === outermost?.mocha) listen(runner, outermost.report);
    return runner;
  };
}
