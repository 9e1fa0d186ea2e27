import { mkdtemp, realpath, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import type { CommandsRequest } from '../ports/checks';
import { runProcess, type ProcessRequest, type ProcessResult } from '../system/process';
import { toolchains } from '../toolchains/all';
import { anyOf } from '../toolchains/file-kinds';
import type { Sandbox } from './sandbox/sandbox';

export type Place = Pick<CommandsRequest, 'root' | 'folder' | 'env' | 'deadline' | 'confine'>;

export interface Machine {
  env: Record<string, string>;
  signal: AbortSignal;
  sandbox: Sandbox;
}

const variables = toolchains.flatMap((toolchain) => toolchain.variables ?? []);

/** Left by whatever started Panda: they would send results to another runner, or steer the package manager. */
const inherited = anyOf(
  /^(PANDA_CHECK_REPORTS|GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|OBJECT_DIRECTORY|PREFIX)|ELECTRON_RUN_AS_NODE|FORCE_COLOR|CLICOLOR_FORCE)$/,
  ...variables.map((each) => each.inherited),
);

// NO_COLOR is not among these: tests of a program's own colours would fail. The output is stripped instead.
const unattended = Object.fromEntries(
  [{ CI: '1' }, ...variables.map((each) => each.unattended ?? {})].flatMap((set) => Object.entries(set)),
);

export function checkEnvironment(machine: Machine, place: Place): Record<string, string> {
  const kept = Object.entries(machine.env).filter(([name]) => !inherited.test(name));
  return { ...Object.fromEntries(kept), ...unattended, ...place.env };
}

export async function withTemporaryFolder<T>(work: (folder: string) => Promise<T>): Promise<T> {
  const folder = await realpath(await mkdtemp(path.join(tmpdir(), 'panda-')));
  try {
    return await work(folder);
  } finally {
    // What a test left unremovable must not cost its result.
    await rm(folder, { recursive: true, force: true, maxRetries: 2 }).catch(() => undefined);
  }
}

/** Runs a shell command at the place, confined if the place asks for it. `temporary` stays writable. */
export async function launch(
  machine: Machine,
  place: Place,
  job: { command: string; env: Record<string, string>; temporary: string; onLine?: (line: string) => void },
): Promise<ProcessResult> {
  const request: ProcessRequest = {
    command: job.command,
    cwd: path.join(place.root, place.folder),
    env: job.env,
    deadline: place.deadline,
    signal: machine.signal,
    limit: 2 ** 20,
    onLine: job.onLine && ((line) => job.onLine?.(stripVTControlCharacters(line))),
  };
  const result = place.confine
    ? await machine.sandbox.run(request, { ...job, root: place.root, ports: place.confine.ports })
    : await runProcess(request);
  return { ...result, output: stripVTControlCharacters(result.output) };
}
