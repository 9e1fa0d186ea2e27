import type { CheckRun, Measure } from '../check-run';
import type { Judgement } from '../judgement';
import { against, noted } from '../judgement';
import type { RunState } from '../state';
import { listed } from '../wording';
import { executed, faults, outcomes } from './test-results';

export interface Weakness {
  state: 'complete' | 'partial' | 'unavailable';
  /** Each with its remedy. */
  causes: string[];
}

/** Why no tree but the workspace's own can be run, if that is so. */
export function copyWeakness(state: RunState): string | null {
  if (state.base.empty)
    return 'There is no commit to compare with. Commit the starting point, then check the change.';
  return state.copy_proof?.fault ?? null;
}

export function weakness(
  state: RunState,
  measure: Measure,
  current: CheckRun,
  baseline: CheckRun | null,
): Weakness {
  const unavailable = [
    ...[copyWeakness(state)].filter((cause) => cause !== null),
    ...(baseline ? faults(baseline) : []).map(
      ({ message }) => `The checks do not run at the base. ${message}`,
    ),
  ];
  const suites = current.results.filter(({ role }) => role === 'test');
  const blind = suites.filter(({ tests }) => tests === null).map(({ command }) => `"${command}"`);
  const partial = [
    ...(suites.length === 0 ? ['No command runs tests. Name one with --test-command.'] : []),
    ...(blind.length > 0
      ? [
          `${listed(blind)} gives only an exit code, so a deleted or skipped test would not show. Have it write a JUnit report, and name that with --junit-xml.`,
        ]
      : []),
    ...measure.split.partial,
    ...unsplitTests(measure, baseline),
  ];
  const causes = [...unavailable, ...partial];
  return {
    state: unavailable.length > 0 ? 'unavailable' : causes.length > 0 ? 'partial' : 'complete',
    causes,
  };
}

/** The runner has the last word on where tests are. One in a file that was taken for code could have been edited. */
function unsplitTests({ changes, split }: Measure, baseline: CheckRun | null): string[] {
  const known = [...split.setup_paths, ...(split.searched_for_tests ?? [])];
  const holders = new Set(executed(baseline ? outcomes(baseline) : []).map(({ file }) => file));
  const paths = changes.map(({ path }) => path).filter((path) => holders.has(path) && !known.includes(path));
  if (paths.length === 0) return [];
  return [
    `The change edits ${listed(paths)}, where tests ran that Panda cannot tell from code. Keep tests in files of their own, and list those in test_paths.`,
  ];
}

export function judgeWeakness({ contract, accepted }: RunState, { state, causes }: Weakness): Judgement {
  if (state === 'complete') return noted();
  const cause = causes.join(' ');
  return contract.accept.weak_evidence || accepted.weak_evidence
    ? noted(`Weak evidence, waived by you: the cross-check is ${state}. ${cause}`)
    : against({
        code: 'weak_evidence',
        message: `The cross-check is ${state}. ${cause} To go on without it, use --allow-weak-evidence.`,
      });
}
