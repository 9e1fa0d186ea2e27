// Loaded into every Node process of a check. It attaches to whichever runner starts.
import { ChildProcess } from 'node:child_process';
import { existsSync } from 'node:fs';
import Module from 'node:module';
import path from 'node:path';
import { isMainThread } from 'node:worker_threads';
import { hooks, isActive, realPath, settings } from '../../reporting/report';
import { attachToAva } from './ava';
import { wrapJest, type JestCore } from './jest';
import { attachToMocha, type MochaClass } from './mocha';
import { attachToNodeTest } from './node-test';
import { attachToPlaywright } from './playwright';
import { attachToTape, type TapeResults } from './tape';
import { attachToVitest } from './vitest';

// Node documents neither of these two methods.
interface Spawner {
  spawn: (this: Spawner, options: { envPairs?: string[] }) => unknown;
}

interface LoadedModule {
  exports: unknown;
  load: (this: LoadedModule, file: string, ...rest: unknown[]) => unknown;
}

/** Package managers and wrappers such as cross-env replace NODE_OPTIONS or put another Node first. */
function keepHooksInChildren(): void {
  const prototype = ChildProcess.prototype as unknown as Spawner;
  const { spawn } = prototype;
  const option = settings.options.NODE_OPTIONS ?? '';
  const shim = path.join(hooks, 'shims', 'node');
  prototype.spawn = function (options) {
    const pairs = options.envPairs ?? [];
    if (pairs.includes(`PANDA_CHECK_REPORTS=${settings.reports}`)) {
      const given = pairs.find((pair) => pair.startsWith('NODE_OPTIONS=')) ?? 'NODE_OPTIONS=';
      options.envPairs = pairs
        .filter((pair) => pair !== given)
        .map((pair) => pair.replace(/^PATH=/, (name) => name + shim + path.delimiter))
        .concat(given.includes(hooks) || given.includes(option) ? given : `${given} ${option}`);
    }
    return spawn.call(this, options);
  };
}

const attachments: [file: RegExp, attach: (loaded: LoadedModule) => void][] = [
  [
    /[\\/]@jest[\\/]core[\\/]build[\\/](index|jest)\.js$/,
    (loaded) => (loaded.exports = wrapJest(loaded.exports as JestCore)),
  ],
  [/[\\/]mocha[\\/]lib[\\/]mocha\.c?js$/, (loaded) => attachToMocha(loaded.exports as MochaClass)],
  [/[\\/]tape[\\/]lib[\\/]results\.js$/, (loaded) => attachToTape(loaded.exports as TapeResults)],
];

function watchModules(): void {
  const prototype = Module.prototype as unknown as LoadedModule;
  const { load } = prototype;
  prototype.load = function (file, ...rest) {
    const result = load.call(this, file, ...rest);
    for (const [pattern, attach] of attachments) if (pattern.test(file) && isActive()) attach(this);
    return result;
  };
}

// Written only for a run whose changed lines are measured.
const lines = path.join(__dirname, 'lines.cjs');
if (existsSync(lines)) Module.createRequire(lines)(lines);

// A step that claims the report makes this process inactive, which ends the search.
if (isMainThread && isActive()) {
  const program = realPath(process.argv[1] ?? '');
  if (/[\\/]vitest[\\/](vitest\.mjs|dist[\\/]cli\.m?js)$/.test(program)) attachToVitest();
  const ava = /^(.*[\\/]ava)[\\/](entrypoints[\\/])?cli\.m?js$/.exec(program)?.[1];
  if (ava !== undefined) attachToAva(ava);
  if (/[\\/](@playwright[\\/]test|playwright)[\\/]cli\.js$/.test(program)) attachToPlaywright();
  if (isActive()) attachToNodeTest();
  if (isActive()) {
    keepHooksInChildren();
    watchModules();
  }
}
