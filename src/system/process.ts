import { randomBytes } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Readable } from 'node:stream';
import { execa } from 'execa';
import { boundText, splitLines } from './process-output';
import { signalTree, type ProcessTree } from './process-tree';
import { releaseTree, watchTree } from './process-watchdog';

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
  const { command, signal, limit = defaultLimit } = request;
  const started = Date.now();
  const [program = '', ...args] = typeof command === 'string' ? [command] : command;
  const child = execa(program, args, {
    shell: typeof command === 'string',
    cwd: request.cwd,
    env: { ...request.env, [tree.marker]: '1' },
    extendEnv: false,
    ...(request.input === undefined ? { stdin: 'ignore' } : { input: request.input }),
    // A group of its own, to be signalled as one. On Windows this would open a console instead.
    detached: process.platform !== 'win32',
    cleanup: false,
    buffer: false,
    reject: false,
  });
  tree.pid = child.pid ?? null;
  watchTree(tree);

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
  child.stdout.setEncoding('utf8').on('data', (text: string) => {
    stdout.add(text);
    output.add(text);
    if (request.onLine) lines.add(text);
  });
  child.stderr.setEncoding('utf8').on('data', (text: string) => {
    stderr.add(text);
    output.add(text);
  });

  // execa settles when the pipes close, which a leftover child can put off for ever.
  const closed = Promise.resolve(child);
  const exited = Promise.race([closed, new Promise((resolve) => child.once('exit', resolve))]);
  const inTime = await settlesWithin(exited, request.deadline - Date.now(), stop);
  if (!inTime) tree.known = signalTree(tree, 'SIGTERM');
  await settlesWithin(closed, inTime ? graceMs / 4 : graceMs);
  // On Windows only a living parent leads to its children, and a dead one's id may be reused.
  if (process.platform !== 'win32') await killTree(tree);
  if (!(await settlesWithin(closed, graceMs))) {
    child.stdout.destroy();
    child.stderr.destroy();
  }
  lines.end();
  stop.throwIfAborted();

  return {
    exitCode: inTime && tree.pid !== null ? child.exitCode : null,
    stdout: stdout.text(),
    stderr: stderr.text(),
    output: output.text(),
    truncated: stdout.truncated() || stderr.truncated(),
    timedOut: !inTime,
    spawnError: tree.pid === null ? ((await closed).originalMessage ?? `${program} did not start`) : null,
    durationMs: Date.now() - started,
  };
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
