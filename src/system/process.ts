import { spawn, type ChildProcess, type SpawnOptions } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Readable } from 'node:stream';
import crossSpawn from 'cross-spawn';
import { messageOf } from '../core/errors';
import { isWindows } from './platform';
import { boundText, splitLines } from './process-output';
import { signalTree, type ProcessTree } from './process-tree';
import { releaseTree, watchTree } from './process-watchdog';
import { followDescendants } from './windows-descendants';

export interface ProcessRequest {
  /** A string goes through the platform's shell; a list is a program and its arguments. */
  command: string | string[];
  cwd: string;
  /** The whole environment. One `PANDA_PROCESS_…` variable is added, to find descendants by. */
  env: Record<string, string | undefined>;
  /** Without it, stdin is closed. */
  input?: string | Readable;
  /** Milliseconds since the epoch. */
  deadline: number;
  signal: AbortSignal;
  /** How much of each stream to keep. Past it, the start and the end are kept. */
  limit?: number;
  /** Sees every line of stdout, whatever the limit. If it throws, the process is stopped and the run rejects. */
  onLine?: (line: string) => void;
}

export interface ProcessResult {
  /** Null when the process did not start, timed out or was killed. */
  exitCode: number | null;
  stdout: string;
  stderr: string;
  /** Both streams as they arrived. When long: the start, the end and the failures in between. */
  output: string;
  /** A stream went past the limit. */
  truncated: boolean;
  timedOut: boolean;
  spawnError: string | null;
  durationMs: number;
}

const defaultLimit = 16 * 2 ** 20;
const outputLimit = 2 ** 20;
const longestTimer = 2 ** 31 - 1;
const graceMs = 1000;

/** Runs a command to its end, and leaves none of its descendants alive. Rejects with the signal's reason. */
export async function runProcess(request: ProcessRequest): Promise<ProcessResult> {
  request.signal.throwIfAborted();
  const marker = `PANDA_PROCESS_${randomBytes(8).toString('hex').toUpperCase()}`;
  const tree: ProcessTree = { pid: null, marker, known: [] };
  watchTree(tree);
  try {
    return await supervise(request, tree);
  } finally {
    releaseTree(tree);
  }
}

async function supervise(request: ProcessRequest, tree: ProcessTree): Promise<ProcessResult> {
  const { signal, limit = defaultLimit } = request;
  const started = Date.now();
  let child: ChildProcess;
  try {
    child = start(request, tree.marker);
  } catch (error) {
    const nothing = { stdout: '', stderr: '', output: '', truncated: false, timedOut: false, durationMs: 0 };
    return { ...nothing, exitCode: null, spawnError: whyNotStarted(error, request) };
  }
  const failures: unknown[] = [];
  const closed = new Promise((resolve) => {
    child.once('close', resolve).on('error', (error) => resolve(failures.push(error)));
  });
  tree.pid = child.pid ?? null;
  watchTree(tree);
  const leftOver = isWindows() && child.pid !== undefined ? followDescendants(child.pid, started) : null;

  const faulted = new AbortController();
  const stop = AbortSignal.any([signal, faulted.signal]);
  const stdout = boundText(limit, false);
  const stderr = boundText(limit, false);
  const output = boundText(Math.min(limit, outputLimit), true);
  const lines = splitLines(limit, (line) => {
    try {
      if (!stop.aborted) request.onLine?.(line);
    } catch (error) {
      faulted.abort(error);
    }
  });
  child.stdout?.setEncoding('utf8').on('data', (text: string) => {
    stdout.add(text);
    output.add(text);
    if (request.onLine) lines.add(text);
  });
  child.stderr?.setEncoding('utf8').on('data', (text: string) => {
    stderr.add(text);
    output.add(text);
  });

  // A leftover child can keep the pipes from closing for ever.
  const exited = Promise.race([closed, new Promise((resolve) => child.once('exit', resolve))]);
  const inTime = await settlesWithin(exited, request.deadline - Date.now(), stop);
  if (!inTime) tree.known = signalTree(tree, 'SIGTERM');
  await settlesWithin(closed, inTime ? graceMs / 4 : graceMs);
  if (!isWindows()) await killTree(tree);
  for (const pid of (await leftOver?.()) ?? []) signalTree({ ...tree, pid }, 'SIGKILL');
  if (!(await settlesWithin(closed, graceMs))) {
    child.stdout?.destroy();
    child.stderr?.destroy();
  }
  lines.end();
  stop.throwIfAborted();

  return {
    exitCode: inTime && failures.length === 0 ? child.exitCode : null,
    stdout: stdout.text(),
    stderr: stderr.text(),
    output: output.text(),
    truncated: stdout.truncated() || stderr.truncated(),
    timedOut: !inTime,
    spawnError: failures.length > 0 ? whyNotStarted(failures[0], request) : null,
    durationMs: Date.now() - started,
  };
}

function start({ command, cwd, env, input }: ProcessRequest, marker: string): ChildProcess {
  const [program = '', ...args] = typeof command === 'string' ? [command] : command;
  const options = {
    cwd,
    env: { ...env, [marker]: '1' },
    stdio: [input === undefined ? 'ignore' : 'pipe', 'pipe', 'pipe'],
    // A group of its own, to be signalled as one. On Windows this would open a console instead.
    detached: !isWindows(),
    windowsHide: true,
  } satisfies SpawnOptions;
  // The library starts the `.cmd` shims of Windows, but would take a shell's exit code 1 there for a missing program.
  const child =
    typeof command === 'string'
      ? spawn(command, { ...options, shell: true })
      : crossSpawn(program, args, options);
  // A program need not read its input.
  child.stdin?.on('error', () => undefined);
  if (typeof input === 'string') child.stdin?.end(input);
  else if (child.stdin) input?.pipe(child.stdin);
  return child;
}

/** The system gives one code for a missing program and for a missing folder. */
function whyNotStarted(error: unknown, { cwd }: ProcessRequest): string {
  return existsSync(cwd) ? messageOf(error) : `the folder ${cwd} does not exist`;
}

/** A member can fork between being listed and being killed, so repeat until none is left. */
async function killTree(tree: ProcessTree): Promise<void> {
  for (let round = 0; round < 100 && signalTree(tree, 'SIGKILL').length > 0; round++) {
    await sleep(20);
  }
}

function settlesWithin(work: Promise<unknown>, milliseconds: number, signal?: AbortSignal): Promise<boolean> {
  return new Promise((resolve) => {
    const finish = (settled: boolean): void => {
      clearTimeout(timer);
      signal?.removeEventListener('abort', giveUp);
      resolve(settled);
    };
    const giveUp = (): void => finish(false);
    // After a stall, what is already waiting to be read gets its turn before the timer counts.
    const timer = setTimeout(() => setImmediate(giveUp), Math.max(0, Math.min(milliseconds, longestTimer)));
    signal?.addEventListener('abort', giveUp);
    void work.then(() => finish(true));
  });
}
