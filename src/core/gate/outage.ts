// A remembered pass of the old code says nothing of a database that has stopped since.
import type { Judgement } from '../decide/judgement';
import { against } from '../decide/judgement';
import { count } from '../wording';
import { findRun, needsRun } from './runs';
import type { Outcome } from './test-results';
import { errorOf, failed, filesOf, intersect, outcomes } from './test-results';
import type { Trial } from './trial';
import { rerunOf, testReason } from './trial';

/** Before the change is blamed, the old code runs again. `rest` are the failures that it does not share. */
export function judgeOutage(
  { state, measure, baseline, trace }: Trial,
  failures: Outcome[],
): Judgement & { rest: Outcome[] } {
  const unshared = { ...against(), rest: failures };
  if (!baseline?.cached || !trace || trace.borrowed.length > 0) return unshared;
  const known = new Set(outcomes(baseline).map(({ file }) => file));
  const suspect = failures.filter(({ file }) => file === null || known.has(file));
  if (suspect.length === 0) return unshared;

  const request = rerunOf(baseline, measure.split.isolated ? filesOf(suspect) : null);
  const now = findRun(state, request);
  if (!now) return { ...needsRun(request), rest: [] };
  const shared = new Set(intersect(suspect, failed(outcomes(now))));
  const [first] = shared;
  if (!first) return unshared;
  const error = errorOf(first);
  const lead = `${count(shared.size, 'test that passed earlier now fails', 'tests that passed earlier now fail')} without the change too`;
  const advice = 'Look for a cause outside the files, such as a database that has stopped.';
  const reason = testReason('check_error', `${lead}${error ? ` (${error})` : ''}`, [...shared], advice);
  return { ...against(reason), rest: failures.filter((test) => !shared.has(test)) };
}
