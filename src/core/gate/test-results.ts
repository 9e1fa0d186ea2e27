import type { Reason } from '../reasons';
import { clipped } from '../wording';
import type { CheckRun, CommandResult, TestCase } from './check-run';

/** A test, or a command that stands as one because its exit code says what its tests do not. */
export interface Outcome extends TestCase {
  command: CommandResult;
  wholeCommand: boolean;
}

export function outcomes(run: CheckRun): Outcome[] {
  return run.results.flatMap((command) => {
    const tests = (command.tests ?? []).map((test) => ({ ...test, command, wholeCommand: false }));
    const explained = command.tests?.length === 0 || tests.some(({ status }) => status === 'failed');
    if (command.floor_excused || (command.exit_code !== 0 && explained)) return tests;
    const status = command.exit_code === 0 ? 'passed' : 'failed';
    return [...tests, { id: `$ ${command.command}`, file: null, status, command, wholeCommand: true }];
  });
}

export function failed(tests: Outcome[]): Outcome[] {
  return tests.filter(({ status }) => status === 'failed');
}

export function passed(tests: Outcome[]): Outcome[] {
  return tests.filter(({ status }) => status === 'passed');
}

export function skipped(tests: Outcome[]): Outcome[] {
  return tests.filter(({ status }) => status === 'skipped');
}

/** A file that did not load ran no test. */
export function executed(tests: Outcome[]): Outcome[] {
  return tests.filter((test) => isTest(test) && test.status !== 'skipped');
}

export function isTest({ wholeCommand, failure }: Outcome): boolean {
  return !wholeCommand && failure !== 'load';
}

/** As multisets, since real suites repeat names. */
export function subtract(tests: Outcome[], others: Outcome[]): Outcome[] {
  const left = new Map<string, number>();
  for (const { id } of others) left.set(id, (left.get(id) ?? 0) + 1);
  return tests.filter(({ id }) => {
    const remaining = left.get(id) ?? 0;
    left.set(id, remaining - 1);
    return remaining <= 0;
  });
}

export function intersect(tests: Outcome[], others: Outcome[]): Outcome[] {
  return without(tests, subtract(tests, others));
}

/** By identity, for parts of one list. */
export function without(tests: Outcome[], part: Outcome[]): Outcome[] {
  const dropped = new Set(part);
  return tests.filter((test) => !dropped.has(test));
}

export function ids(tests: Outcome[]): string[] {
  return tests.map(({ id }) => id);
}

/** Their files, or null unless each has one. */
export function filesOf(tests: Outcome[]): string[] | null {
  const files = tests.flatMap(({ file }) => file ?? []);
  return files.length === tests.length ? [...new Set(files)].sort() : null;
}

/** The runner's own words for a failure. Where a trace comes first, the error that names the cause is further down. */
export function errorOf({ message, command }: Outcome): string {
  const lines = (message ?? command.excerpt).trim().split('\n');
  const named = lines.findLast((line) => /^(E\s+)?\s*[\w.]*(Error|Exception)\b.*:/.test(line));
  const text = (named ?? lines.slice(0, 3).join(' ')).replace(/^E\s+/, '').replace(/\s+/g, ' ');
  return clipped(text.trim().replace(/[.:]$/, ''), 300);
}

/** Why the run says nothing about the code. */
export function faults(run: CheckRun): Reason[] {
  return run.results.flatMap(({ fault, role, exit_code, command, log }): Reason[] => {
    if (fault) return [{ ...fault, log }];
    if (role !== 'setup' || exit_code === 0) return [];
    return [
      { code: 'check_error', message: `The set-up command "${command}" failed in the scratch copy.`, log },
    ];
  });
}

export function isGreen(run: CheckRun): boolean {
  const all = outcomes(run);
  return (
    run.moved.length === 0 &&
    faults(run).length === 0 &&
    failed(all).length === 0 &&
    run.results.every(({ exit_code, floor_excused }) => exit_code === 0 || floor_excused)
  );
}
