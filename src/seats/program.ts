import { existsSync } from 'node:fs';
import { mkdtemp, realpath, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import type { SeatFailure } from '../ports/seat';
import { findExecutable } from '../system/executables';
import type { ProcessResult } from '../system/process';
import type { SeatSettings } from './settings';
import { lateFailure } from './turn';

export interface ProgramSources {
  env: NodeJS.ProcessEnv;
  /** Files that a seat's `command` names are looked for here first. */
  profileFolder?: string;
}

/** The seat's command with the full path of its program, or why there is none. */
export async function locateProgram(
  settings: SeatSettings,
  { env, profileFolder }: ProgramSources,
): Promise<{ command: string[] } | { missing: string }> {
  // A seat runs inside the copy under review, where a relative name would let a change supply its own judge.
  const [program = '', ...args] = (settings.command ?? [settings.backend]).map((word, index) => {
    const namesFile = /[/\\]/.test(word) || (index > 0 && /\.\w+$/.test(word));
    if (!profileFolder || !namesFile) return word;
    const beside = path.resolve(profileFolder, word);
    return index === 0 || existsSync(beside) ? beside : word;
  });
  const found = await findExecutable(program, env);
  if (found.path) return { command: [found.path, ...args] };
  return {
    missing:
      `Seat "${settings.name}" needs the program "${program}", which was not found. Install it, or give its ` +
      `full path as the seat's "command" in the profile. Panda looked in: ${found.tried.join(', ')}.`,
  };
}

export async function inEmptyFolder<Result>(work: (folder: string) => Promise<Result>): Promise<Result> {
  const folder = await realpath(await mkdtemp(path.join(tmpdir(), 'panda-seat-')));
  try {
    return await work(folder);
  } finally {
    await rm(folder, { recursive: true, force: true, maxRetries: 3 });
  }
}

/** Why a program's run cannot count, whatever it printed. */
export function processFailure(settings: SeatSettings, result: ProcessResult): SeatFailure | null {
  if (result.timedOut) return lateFailure(settings);
  if (result.exitCode === 0) return null;
  const ending = result.exitCode === null ? 'was killed' : `exited with code ${result.exitCode}`;
  const said = stripVTControlCharacters(result.stderr).trim().slice(-600);
  const cause = result.spawnError ? `could not start: ${result.spawnError}` : ending + (said && `: ${said}`);
  return { kind: 'fatal', message: `Seat "${settings.name}" ${cause}\nRun "panda doctor" to test the seat.` };
}
