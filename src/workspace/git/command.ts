import { spawn, type ChildProcessWithoutNullStreams } from 'node:child_process';
import type { SimpleGit } from 'simple-git';
import { errorCode, messageOf } from '../../core/errors';
import { trustedProgram } from '../../system/executables';

interface GitOptions {
  input?: string | Uint8Array;
  /** Exit codes other than 0 that are answers, not failures. */
  allow?: number[];
}

export interface GitPlace {
  cwd: string;
  env: Record<string, string>;
  signal: AbortSignal;
  /** `key=value` settings that outrank the user's. */
  config?: string[];
}

export interface Git {
  readonly place: GitPlace;
  bytes(args: string[], options?: GitOptions): Promise<Buffer>;
  /** Trimmed. */
  text(args: string[], options?: GitOptions): Promise<string>;
  /**
   * simple-git's typed calls, in the same place and with the same overrides. It is loaded on first use and
   * waits 50 ms after a command that prints nothing, so taking a snapshot does without it.
   */
  typed(): Promise<SimpleGit>;
  /** The same command with some of its place changed; variables and settings are added to the present ones. */
  at(change: Partial<GitPlace>): Git;
}

export class GitError extends Error {
  override readonly name = 'GitError';
}

const MAX_COMPLAINT = 8000;

/** Settings that would run the user's programs, write beside the user's index, or overlook an edit. */
const OVERRIDES = [
  'core.hooksPath=/dev/null',
  'core.fsmonitor=false',
  'core.splitIndex=false',
  'core.ignoreStat=false',
  'core.safecrlf=false',
  'core.longpaths=true',
  'index.sparse=false',
  'submodule.recurse=false',
  'gc.auto=0',
  'maintenance.auto=false',
];

/** Who the user is and where their settings are. The other variables aim git at a repository, as in a hook. */
const HARMLESS =
  /^GIT_(AUTHOR_(NAME|EMAIL)|COMMITTER_(NAME|EMAIL)|CONFIG_(GLOBAL|SYSTEM|NOSYSTEM|COUNT|KEY_\d+|VALUE_\d+)|EXEC_PATH|CEILING_DIRECTORIES|DISCOVERY_ACROSS_FILESYSTEM|TEST_ASSUME_DIFFERENT_OWNER)$/;

export function gitEnvironment(inherited: NodeJS.ProcessEnv): Record<string, string> {
  const env: Record<string, string> = {};
  for (const [name, value] of Object.entries(inherited)) {
    if (value !== undefined && (!name.startsWith('GIT_') || HARMLESS.test(name))) env[name] = value;
  }
  return {
    ...env,
    // Git's messages are matched in English.
    LANGUAGE: 'en',
    LC_MESSAGES: 'C',
    GIT_OPTIONAL_LOCKS: '0',
    GIT_TERMINAL_PROMPT: '0',
    GIT_NO_REPLACE_OBJECTS: '1',
  };
}

export function startGit(
  { cwd, env, signal, config = [] }: GitPlace,
  args: string[],
): ChildProcessWithoutNullStreams {
  const settings = [...OVERRIDES, ...config].flatMap((setting) => ['-c', setting]);
  return spawn(trustedProgram('git', env), [...settings, ...args], { cwd, env, signal, windowsHide: true });
}

/** Resolves with the exit code once git's output has ended, and with what it said on the side. */
export function endOf(
  child: ChildProcessWithoutNullStreams,
): Promise<{ code: number | null; said: string; cause?: string }> {
  let said = '';
  child.stderr.setEncoding('utf8').on('data', (text: string) => (said = (said + text).slice(-MAX_COMPLAINT)));
  // Git may end without reading its input.
  child.stdin.on('error', () => undefined);
  return new Promise((resolve) => {
    child.on('error', (error) => resolve({ code: null, said: messageOf(error), cause: errorCode(error) }));
    child.on('close', (code, signal) =>
      resolve({ code, said: said.trim() || `it ended with ${signal ?? `code ${String(code)}`}` }),
    );
  });
}

export function createGit(place: GitPlace): Git {
  const bytes = async (args: string[], { input = '', allow = [] }: GitOptions = {}): Promise<Buffer> => {
    place.signal.throwIfAborted();
    const child = startGit(place, args);
    const ending = endOf(child);
    const chunks: Buffer[] = [];
    child.stdout.on('data', (chunk: Buffer) => chunks.push(chunk));
    child.stdin.end(input);
    const { code, said, cause } = await ending;
    place.signal.throwIfAborted();
    if (code === 0 || (code !== null && allow.includes(code))) return Buffer.concat(chunks);
    throw new GitError(`git ${args[0] ?? ''} failed: ${said}`, { cause });
  };
  return {
    place,
    bytes,
    text: async (args, options) => (await bytes(args, options)).toString().trim(),
    typed: () => openSimpleGit(place),
    at: (change) =>
      createGit({
        ...place,
        ...change,
        env: { ...place.env, ...change.env },
        config: [...(place.config ?? []), ...(change.config ?? [])],
      }),
  };
}

async function openSimpleGit({ cwd, env, signal, config = [] }: GitPlace): Promise<SimpleGit> {
  const { simpleGit } = await import('simple-git');
  return simpleGit({
    baseDir: cwd,
    abort: signal,
    trimmed: true,
    config: [...OVERRIDES, ...config],
    // The settings and variables are Panda's own or the user's, never a model's.
    allowConfig: ['*'],
    allowEnvironment: Object.keys(env),
    // By itself it takes any end without a message for success, even a kill. Git says "none" with a silent 1.
    errors: (error, { exitCode }) =>
      error ?? ([0, 1].includes(exitCode) ? undefined : Buffer.from('git was ended before it had answered')),
  }).env(env);
}

/** The records of `-z` output. With `latin1`, names that are not UTF-8 survive the way back to git. */
export function splitRecords(output: Buffer, encoding: 'utf8' | 'latin1' = 'utf8'): string[] {
  return output.toString(encoding).split('\0').slice(0, -1);
}

export function joinRecords(records: readonly string[], encoding: 'utf8' | 'latin1' = 'utf8'): Buffer {
  return Buffer.from(records.map((record) => `${record}\0`).join(''), encoding);
}
