import type { Command } from 'commander';
import type { Panda } from '../runtime/api';
import type { Host } from '../runtime/host';
import type { CommonFlags, Flags } from './flags';
import type { Terminal } from './terminal';

export interface Invocation {
  terminal: Terminal;
  exit: (code: number) => void;
}

export interface Session {
  panda: Panda;
  flags: Flags;
  terminal: Terminal;
}

/** Adds one command to the program. */
export type Register = (program: Command, invocation: Invocation) => void;

export function hostOf(terminal: Terminal): Host {
  return { name: 'terminal', env: terminal.env, onProgress: (message) => terminal.progress([message]) };
}

export function directoryOf({ workspace, repo }: Pick<CommonFlags, 'workspace' | 'repo'>): string {
  return workspace ?? repo ?? process.cwd();
}

/** The engine loads only when a command needs it, so that `--help` is quick. */
export async function openSession(flags: Flags, terminal: Terminal): Promise<Session> {
  const { openPanda } = await import('../runtime/panda');
  return { panda: await openPanda(directoryOf(flags), hostOf(terminal)), flags, terminal };
}

export function examples(...lines: string[]): string {
  return `\nExamples:\n${lines.map((line) => `  ${line}`).join('\n')}`;
}
