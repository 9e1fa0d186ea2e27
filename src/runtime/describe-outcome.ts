import type { CommandResult } from '../core/gate/check-run';
import { count } from '../core/wording';
import type { Diagnosis } from './seat-test';

export function describeOutcome({
  fault,
  exit_code,
  tests,
  role,
  runner,
  excerpt,
}: Omit<CommandResult, 'log'>): Omit<Diagnosis, 'subject'> {
  if (fault) return { state: 'failed', detail: fault.message };
  const ran = tests?.filter(({ status }) => status !== 'skipped') ?? [];
  const failed = ran.filter(({ status }) => status === 'failed').length;
  if (failed > 0) {
    // Panda can work with a red suite: it may be what a change is to mend.
    return {
      state: 'warning',
      detail: `${failed} of ${count(ran.length, 'test')} failed (${runner ?? 'report'}).`,
    };
  }
  if (exit_code !== 0)
    return { state: 'failed', detail: `It exited with code ${exit_code ?? 'none'}.\n${excerpt}` };
  if (role !== 'test') return { state: 'ok', detail: 'It passed. It is judged only by its exit code.' };
  if (tests === null) {
    const detail =
      'It passed, but gives only an exit code, which is weak evidence. Have it write JUnit XML, and name that with --junit-xml, or as junit_xml in .panda/config.json.';
    return { state: 'warning', detail };
  }
  if (ran.length === 0)
    return {
      state: 'failed',
      detail: 'It ran no test. Give the right command with --test-command, or in .panda/config.json.',
    };
  return { state: 'ok', detail: `${count(ran.length, 'test')} passed (${runner ?? 'report'}).` };
}
