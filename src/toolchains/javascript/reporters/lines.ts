// Takes V8's block coverage of the changed files, in the test runner and in every Node that the tests start.
import childProcess from 'node:child_process';
import fs from 'node:fs';
import inspector from 'node:inspector';
import Module from 'node:module';
import path from 'node:path';
import vm from 'node:vm';
import { isMainThread, MessagePort, threadId } from 'node:worker_threads';
import { fileOf, isOwn, matters, type Settings } from './script-files';

export interface Take {
  counts: inspector.Profiler.ScriptCoverage[];
  /** By file, the text that V8 got, after whatever compiled it. */
  sources: Partial<Record<string, string>>;
  /** All of the project's files that were loaded. */
  loaded: string[];
  /** Where the project's own tool has Node write the counts, and which of the files there is this thread's. */
  theirs?: { folder: string; pid: number; threadId: number };
}

// Taken now, because tests replace these with mocks.
const { readFileSync, unlinkSync, writeFileSync } = fs;
const { stringify } = JSON;
// eslint-disable-next-line @typescript-eslint/unbound-method -- It is called on a session below.
const { post } = inspector.Session.prototype;

const recordsFolder = path.dirname(__dirname);
const settings = JSON.parse(readFileSync(path.join(recordsFolder, 'settings.json'), 'utf8')) as Settings;
const name = path.join(recordsFolder, [process.pid, threadId, Date.now()].join('-'));
const theirFolder = process.env.NODE_V8_COVERAGE && path.resolve(process.env.NODE_V8_COVERAGE);
const entry = process.argv[1] ?? '';
const session = new inspector.Session();
const sources: Take['sources'] = {};
const loaded = new Set<string>();
/** `theirs`: taking the counts resets them, so while the project's tool measures, Panda only listens. */
let state: 'off' | 'on' | 'theirs' = theirFolder ? 'theirs' : 'off';
let isOpen = false;
let keepsModules = false;
let takes = 0;

/** Measuring must never be what fails a test. */
function quietly(work: () => void): void {
  try {
    work();
  } catch {
    // The file that `open` wrote stays, and says that this record is incomplete.
  }
}

function ask(method: string, parameters: object = {}): unknown {
  let answer: unknown;
  Reflect.apply(post, session, [method, parameters, (_: unknown, result: unknown) => (answer = result)]);
  return answer;
}

function start(): void {
  if (state !== 'off') return;
  state = 'on';
  ask('Profiler.enable');
  ask('Profiler.startPreciseCoverage', { callCount: true, detailed: true });
}

/** Says that something may run here which only a later take can report. */
function open(): void {
  if (!isOpen) writeFileSync(`${name}.open`, '');
  isOpen = true;
}

/** What a loader made of an ES module is known only to the debugger, which takes the counts with it when it goes. */
function findSource({ url, scriptId, functions }: inspector.Profiler.ScriptCoverage): void {
  const file = fileOf(url);
  if (
    file in sources ||
    state !== 'on' ||
    functions[0]?.ranges[0]?.endOffset === readFileSync(file, 'utf8').length
  )
    return;
  ask('Debugger.enable');
  ask('Debugger.setSkipAllPauses', { skip: true });
  sources[file] = (ask('Debugger.getScriptSource', { scriptId }) as { scriptSource: string }).scriptSource;
}

function record(all: inspector.Profiler.ScriptCoverage[]): void {
  const files = all.map(({ url }) => fileOf(url));
  for (const file of files) if (isOwn(settings, file)) loaded.add(file);
  if (
    files.some((file) => /[\\/](playwright|puppeteer|karma|cypress|miniflare|@vitest[\\/]browser)/.test(file))
  )
    writeFileSync(`${name}.browser`, '');
  const counts = all.filter(({ url }) => matters(settings, fileOf(url)));
  for (const script of counts) quietly(() => findSource(script));
  const theirs = theirFolder ? { folder: theirFolder, pid: process.pid, threadId } : undefined;
  writeFileSync(
    `${name}-${takes++}.take`,
    stringify({ counts, sources, loaded: [...loaded], theirs } satisfies Take),
  );
  if (isOpen) unlinkSync(`${name}.open`);
  isOpen = false;
}

function take(): void {
  if (state === 'on')
    record((ask('Profiler.takePreciseCoverage') as inspector.Profiler.TakePreciseCoverageReturnType).result);
}

function finish(): void {
  if (theirFolder || (state === 'off' && loaded.size > 0)) record([]);
  else take();
}

/** Calls `listener` with the arguments before each call of `owner[key]`, which is otherwise as it was. */
function before(owner: object, key: string, listener: (...values: never[]) => void): void {
  const original: unknown = Reflect.get(owner, key);
  if (typeof original !== 'function') return;
  const tell = (values: unknown[]): void => quietly(() => void Reflect.apply(listener, undefined, values));
  const handler: ProxyHandler<typeof original> = {
    apply: (target, self, values: unknown[]): unknown => (tell(values), Reflect.apply(target, self, values)),
    construct: (target, values: unknown[], made): object => (
      tell(values),
      Reflect.construct(target, values, made) as object
    ),
  };
  Reflect.set(owner, key, new Proxy(original, handler));
}

function compiles(source: unknown, url: unknown): boolean {
  const file = typeof url === 'string' ? fileOf(url) : '';
  if (!isOwn(settings, file)) return false;
  loaded.add(file);
  if (!matters(settings, file)) return false;
  sources[file] = String(source);
  start();
  open();
  return true;
}

function watchCompilers(): void {
  before(Module.prototype, '_compile', (source: string, file: string) => {
    if (compiles(source, file)) keepsModules = true;
  });
  type Options = { filename?: string; identifier?: string } | string | undefined;
  for (const key of ['Script', 'SourceTextModule', 'compileFunction', 'runInThisContext', 'runInContext']) {
    before(vm, key, (...values: Options[]) => {
      const options = values.length > 1 ? values[values.length - 1] : undefined;
      compiles(values[0], typeof options === 'string' ? options : (options?.filename ?? options?.identifier));
    });
  }
  // Counting keeps code alive, so it ends with each of Jest's test files, or a long run would fill the memory.
  before(vm, 'createContext', () => {
    if (keepsModules || !new Error().stack?.includes('jest-runner')) return;
    finishFile();
    if (state !== 'on') return;
    ask('Profiler.stopPreciseCoverage');
    state = 'off';
  });
}

function finishFile(): void {
  if (theirFolder) return;
  finish();
  loaded.clear();
}

function listenToOthers(): void {
  type Callback = (error: unknown, answer?: inspector.Profiler.TakePreciseCoverageReturnType) => void;
  inspector.Session.prototype.post = function (
    this: inspector.Session,
    method: string,
    ...rest: unknown[]
  ): void {
    if (method === 'Profiler.startPreciseCoverage') {
      quietly(take);
      state = 'theirs';
    }
    const listening =
      (callback: Callback): Callback =>
      (error, answer) => {
        if (answer) quietly(() => record(answer.result));
        callback(error, answer);
      };
    const isTake = method === 'Profiler.takePreciseCoverage';
    Reflect.apply(post, this, [
      method,
      ...rest.map((each) => (isTake && typeof each === 'function' ? listening(each as Callback) : each)),
    ]);
  };
}

function followChildren(): void {
  const option = `--require ${stringify(__filename)}`;
  const given = process.env.NODE_OPTIONS ?? '';
  if (!given.includes(option)) process.env.NODE_OPTIONS = `${given} ${option}`.trim();
  const starts = (command: string, environment: string): void => {
    const isFollowed = environment.includes(path.basename(path.dirname(recordsFolder)));
    if (
      /\b(bunx?|deno)\b/.test(command) ||
      (!isFollowed && /\b(node|np[mx]|tsx)\b|\.[cm]?[jt]s\b/.test(command))
    )
      writeFileSync(`${name}.escaped`, '');
  };
  before(
    childProcess.ChildProcess.prototype,
    'spawn',
    ({ args = [], envPairs = [] }: Record<string, string[]>) =>
      starts(
        args.join(' '),
        envPairs.filter((pair) => /^(NODE_OPTIONS|PANDA_CHECK_REPORTS)=/.test(pair)).join(),
      ),
  );
  for (const key of ['spawnSync', 'execSync', 'execFileSync']) {
    before(childProcess, key, (...values: ({ env?: NodeJS.ProcessEnv } | undefined)[]) => {
      const { NODE_OPTIONS = '' } = values.find((value) => value?.env)?.env ?? process.env;
      starts(
        stringify(values.filter((value) => typeof value === 'string' || Array.isArray(value))),
        NODE_OPTIONS,
      );
    });
  }
}

function watchEnd(): void {
  const emit = process.emit.bind(process) as (...values: unknown[]) => boolean;
  Reflect.set(process, 'emit', (...values: unknown[]): boolean => {
    try {
      return emit(...values);
    } finally {
      if (values[0] === 'exit') quietly(finish);
    }
  });
  // A listener that exits by itself, as tape's does, never returns.
  before(process, 'reallyExit', finish);
  // These workers are killed as soon as they have answered.
  const answers = (message?: Record<string, unknown> | null): void => {
    const isTinypool = typeof message?.taskId === 'number' && 'result' in message;
    if (isTinypool || message?.type === 'testfileFinished') finishFile();
  };
  before(process, 'send', answers);
  if (!isMainThread) before(MessagePort.prototype, 'postMessage', answers);
}

/** Counting slows these, and what they run of the project passes through a compiler that is watched. */
const tools =
  /[\\/](npm|npx|pnpm|yarn|corepack|jest|jest-worker|vitest|tsc|eslint|prettier|cross-env|c8|nyc|turbo)(-cli)?(\.[cm]?js)?$|[\\/]jest-worker[\\/]/;

quietly(() => {
  session.connect();
  followChildren();
  watchCompilers();
  listenToOthers();
  watchEnd();
  if (isOwn(settings, entry) || !isMainThread || !tools.test(entry)) start();
  // A thread learns of its entry only after this has run.
  const openIfOwn = (): void => quietly(() => isOwn(settings, process.argv[1] ?? '') && open());
  if (isMainThread) openIfOwn();
  else setImmediate(openIfOwn).unref();
});
