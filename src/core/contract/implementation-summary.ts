import type { CheckRun, CommandResult } from '../gate/check-run';
import type { FileChange } from '../snapshot';
import { count } from '../wording';
import type { ImplementationSummary } from './index';

/** A summary that holds no source: only paths, counts and test results. */
export function draftSummary(
  objective: string,
  changes: readonly FileChange[],
  checks: CheckRun | null,
): ImplementationSummary {
  return {
    schema_version: 1,
    artifact_kind: 'implementation_summary',
    objective,
    behavior_changes: changes.map(describeChange),
    changed_files: changes.map(({ path }) => path),
    tests: checks?.results.map(describeResult) ?? [],
    risks: [
      'Drafted by code from paths, counts and test results; it does not say how behaviour changed.',
      ...(checks ? [] : ['No checks were run on this change.']),
    ],
    ...(changes.length === 0 && { no_code_change_reason: 'No file has changed.' }),
  };
}

export function describeChange({ path, status, added, removed, binary, symlink }: FileChange): string {
  if (symlink) return `${path} (${status}, link)`;
  return `${path} (${status}, ${binary ? 'binary' : `+${added} -${removed}`})`;
}

/** Holds no output and no duration, so equal results read the same. */
export function describeResult({ command, role, exit_code, fault, tests }: CommandResult): string {
  if (fault) return `${command}: no result (${fault.code})`;
  const exit = `${command}: exit code ${exit_code ?? 'none'}`;
  if (!tests) return role === 'test' ? `${exit}, with no per-test results` : exit;
  const having = (status: string): number => tests.filter((test) => test.status === status).length;
  return `${exit}, ${count(having('passed'), 'test')} passed, ${having('failed')} failed, ${having('skipped')} skipped`;
}
