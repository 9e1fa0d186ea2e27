import type { Judgement } from '../decide/judgement';
import { against, noted } from '../decide/judgement';
import { digest } from '../digest';
import type { Reason } from '../reasons';
import { causeOf } from '../reasons';
import type { RunState } from '../run/state';
import type { FileChange } from '../snapshot';
import { firstSentence, listed } from '../wording';
import type { CheckRun, Measure } from './check-run';
import { checkOf, findRun } from './runs';
import { executed, failed, faults, outcomes, subtract } from './test-results';
import type { Gap, Trace } from './trace';
import { predatesTracing } from './trace';

export interface Weakness {
  state: 'complete' | 'partial' | 'unavailable';
  gaps: Gap[];
}

/** Waives a report-less runner whatever its command, for an old waiver whose run is gone. */
export const anyExitCodeOnly = 'exit_code_only';

/** Why no tree but the workspace's own can be run, if that is so. */
export function copyGap(state: RunState): Gap | null {
  if (state.base.empty) {
    const message = 'There is no commit to compare with. Commit the starting point, then check the change.';
    return { keys: ['no_commit'], message };
  }
  const { fault, untested } = state.copy_proof ?? {};
  return fault ? { keys: ['copy', ...failingOnlyInCopy(state)], message: fault, untested } : null;
}

/** A waiver for one file's tests says nothing of another's. */
function failingOnlyInCopy(state: RunState): string[] {
  const real = Object.values(state.checks).findLast((run) => run?.place === 'workspace' && !run.rerun);
  const copied = real && findRun(state, checkOf(real.tree));
  const tests = real && copied ? subtract(failed(outcomes(copied)), failed(outcomes(real))) : [];
  return [...new Set(tests.map(({ file, id }) => `copy ${file ?? id}`))];
}

export function weakness(
  state: RunState,
  measure: Measure,
  { current, baseline, trace }: { current: CheckRun; baseline: CheckRun | null; trace: Trace | null },
): Weakness {
  const unavailable = [
    ...[copyGap(state)].filter((gap) => gap !== null),
    ...(baseline ? faults(baseline) : []).map(({ code, message }) => ({
      keys: [`base ${code}`],
      message: `The checks do not run on the code as it was before the change. ${message}`,
    })),
  ];
  const partial = [
    ...blindSuites(current),
    ...measure.split.partial.map((message) => ({ keys: [`split ${digest(message)}`], message })),
    ...(trace?.gaps ?? unsplitTests(measure, baseline)),
  ];
  const gaps = [...unavailable, ...partial];
  return { state: unavailable.length > 0 ? 'unavailable' : gaps.length > 0 ? 'partial' : 'complete', gaps };
}

function blindSuites({ results }: CheckRun): Gap[] {
  const suites = results.filter(({ role }) => role === 'test');
  if (suites.length === 0)
    return [
      {
        keys: ['no_test_command'],
        message: 'No command runs tests. Name one with --test-command, or in .panda/config.json.',
      },
    ];
  const blind = suites.filter(({ tests }) => tests === null).map(({ command }) => command);
  if (blind.length === 0) return [];
  const message = `${listed(blind.map((command) => `"${command}"`))} gives only an exit code, so a deleted or skipped test would not show. Have it write a JUnit report, and name that with --junit-xml, or as junit_xml in .panda/config.json.`;
  return [{ keys: blind.map((command) => `${anyExitCodeOnly} ${command}`), message }];
}

/** Changed files in which a bent test would not show. A later edit to one of them is another cause. */
export function untracedGap(files: FileChange[], message: string): Gap[] {
  const keys = files.map(({ path, object }) => `untraced ${path} ${object ?? ''}`);
  return files.length > 0 ? [{ keys, message, unread: files.map(({ path }) => path) }] : [];
}

/** For a run with no trace. */
function unsplitTests({ changes, split }: Measure, baseline: CheckRun | null): Gap[] {
  const known = [...split.setup_paths, ...(split.searched_for_tests ?? [])];
  const holders = new Set(executed(baseline ? outcomes(baseline) : []).map(({ file }) => file));
  const files = changes.filter(({ path }) => holders.has(path) && !known.includes(path));
  const message = `The change edits ${listed(files.map(({ path }) => path))}, where tests ran that Panda cannot tell from code. Keep tests in files of their own, and list those in test_paths.`;
  return untracedGap(files, message).map(({ keys }) => ({ keys, message }));
}

/** A flag or a contract waives the gaps of its own run. The user's later word covers those that they were shown. */
export function judgeWeakness(run: RunState, measure: Measure, { state, gaps }: Weakness): Judgement {
  if (state === 'complete') return noted();
  const { contract, accepted } = run;
  const all = contract.accept.weak_evidence || (accepted.weak_evidence && predatesTracing(measure));
  const isNamed = (key: string): boolean =>
    accepted.gaps.some((waived) => key === waived || (waived === anyExitCodeOnly && key.startsWith(waived)));
  const open = gaps.filter(({ keys, untested }) => untested === true || !(all || keys.every(isNamed)));
  const causes = (of: Gap[]): string => of.map(({ message }) => message).join(' ');
  if (open.length === 0) return noted(`Weak evidence, waived by you. ${causes(gaps)}`);
  const reason: Reason = { code: 'weak_evidence', message: causes(open) };
  if (waivable(gaps).length > 0) reason.advice = 'waive';
  return against({ ...reason, cause: causeOf({ ...reason, message: firstSentence(reason.message) }) });
}

/** What a waiver of these gaps would name. None is offered while a part of the change is untested. */
export function waivable(gaps: Gap[]): string[] {
  return gaps.some(({ untested }) => untested) ? [] : gaps.flatMap(({ keys }) => keys);
}
