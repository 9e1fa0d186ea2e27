import path from 'node:path';
import { claimReport, hooks, isWanted, settings, type Report } from '../../reporting/report';

/** What the preload leaves in a global for the reporter, which Vitest loads as a module of its own. */
export interface Handover {
  report: Report;
  /** Null when every file runs. */
  isWanted: ((file: string) => boolean) | null;
}

/** Adds Panda's reporter to the command line, before Vitest reads it. */
export function attachToVitest(): void {
  const args = process.argv.slice(2);
  if (['list', 'bench', 'init'].includes(args[0] ?? '')) return;
  if (args.some((arg) => /^(-v|-h|--version|--help)$/.test(arg))) return;
  const handover: Handover = { report: claimReport('vitest'), isWanted: settings.only && isWanted };
  Reflect.set(globalThis, Symbol.for('panda.report'), handover);
  const added = [`--reporter=${path.join(hooks, 'vitest.mjs')}`];
  if (!args.some((arg) => arg.startsWith('--reporter'))) added.push('--reporter=default');
  process.argv.splice(args.includes('--') ? process.argv.indexOf('--') : Infinity, 0, ...added);
}
