// The rules of the quick check. It can send an agent back, and can never pass its work: only the full check does that.
import type { CheckRun, TestCase } from './check-run';
import type { Outcome } from './test-results';
import { executed, failed, faults, filesOf, intersect, isGreen, outcomes, subtract } from './test-results';

/** `unsure` leaves the question to the full check, at once. */
export type Quick =
  | { outcome: 'unsure' }
  | { outcome: 'no_failure'; tests: number; files: number; reached: number; total: number }
  | { outcome: 'failed'; failures: TestCase[] };

/** Beyond this share of the test files, to run them and then all again saves too little, so only the nearest run. */
const largestShare = 0.5;
/** Below this, a second start of the runner costs more than an early failure saves. */
const filesForTwoStages = 12;

/** The files to run in turn, the likeliest to fail first. Null where the whole suite should run. */
export function stagesOf(selected: { files: string[]; nearest: string[]; total: number }): string[][] | null {
  const { files, nearest, total } = selected;
  const most = total * largestShare;
  if (files.length > most) return nearest.length > 0 && nearest.length <= most ? [nearest] : null;
  const rest = files.filter((file) => !nearest.includes(file));
  return (rest.length < filesForTwoStages ? [files] : [nearest, rest]).filter((stage) => stage.length > 0);
}

const isSound = (run: CheckRun): boolean => run.moved.length === 0 && faults(run).length === 0;

/** Null unless every failure is a test's, in a known file. */
export function failingFiles(run: CheckRun): string[] | null {
  const failures = failed(outcomes(run));
  return isSound(run) && failures.length > 0 ? filesOf(failures) : null;
}

/** Failures that came twice and that the base does not have. `atBase` is null where all their files are new. */
export function ownFailures(first: CheckRun, second: CheckRun, atBase: CheckRun | null): Outcome[] {
  if (!isSound(second) || (atBase && !isGreen(atBase))) return [];
  return intersect(failed(outcomes(first)), failed(outcomes(second)));
}

/** Whether the changed test files, as the base has them, pass on the new code, and each of their tests still runs. */
export function keepsOldTests(old: CheckRun, now: CheckRun[], files: string[]): boolean {
  const before = executed(outcomes(old)).filter(({ file }) => file === null || files.includes(file));
  return isGreen(old) && before.length > 0 && subtract(before, executed(now.flatMap(outcomes))).length === 0;
}
