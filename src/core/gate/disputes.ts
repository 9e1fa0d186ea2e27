// The tests of the base that no longer hold as they did, and the reasons that name them.
import type { Reason } from '../reasons';
import { count } from '../wording';
import { sentenceOf, type ChangedTest } from './changed-tests';
import type { Measure } from './check-run';
import { reasonIfAny } from './failures';
import type { Losses } from './lost-tests';
import type { Outcome } from './test-results';
import { ids } from './test-results';

export interface Disputes {
  /** They fail on the new code. */
  failing: Outcome[];
  bySetUp: Losses;
  byCode: Losses;
}

const noLoss: Losses = { vanished: [], skipped: [] };
export const noDisputes: Disputes = { failing: [], bySetUp: noLoss, byCode: noLoss };

export function disputed({ failing, bySetUp, byCode }: Disputes): Outcome[] {
  return [...failing, ...bySetUp.vanished, ...bySetUp.skipped, ...byCode.vanished, ...byCode.skipped];
}

export function keeping({ failing, bySetUp, byCode }: Disputes, keep: (test: Outcome) => boolean): Disputes {
  const kept = ({ vanished, skipped }: Losses): Losses => ({
    vanished: vanished.filter(keep),
    skipped: skipped.filter(keep),
  });
  return { failing: failing.filter(keep), bySetUp: kept(bySetUp), byCode: kept(byCode) };
}

const mostTold = 3;

export function editReasons(
  { failing, bySetUp }: Disputes,
  { hidden_setup }: Measure,
  changed: ChangedTest[],
): Reason[] {
  const hidden = hidden_setup ? ` The change also hides ${hidden_setup.paths.join(', ')} from git.` : '';
  const failed = new Set(ids(failing));
  const told = changed.filter(({ results }) => results.some((id) => failed.has(id)));
  // One test may be told of twice: for its own edit, and for one to the runner's settings.
  const howMany = Math.min(told.length, failed.size);
  const lead = howMany === 1 ? 'A test was' : `${count(howMany, 'test')} were`;
  const more = told.length > mostTold ? [`and ${told.length - mostTold} more`] : [];
  const sentences = [...told.slice(0, mostTold).map(sentenceOf), ...more].join('; ');
  const original = reasonIfAny(
    'original_tests_fail',
    failing,
    'was changed to pass',
    'were changed to pass',
    hidden.trim(),
  );
  const cause = `${lead.toLowerCase()} changed to pass: ${sentences}`;
  const brief = `${lead} changed to pass.${hidden}`;
  return [
    ...original.map((reason) =>
      told.length > 0
        ? { ...reason, cause, message: `${lead} changed to pass: ${sentences}.${hidden}`, brief }
        : reason,
    ),
    ...lossReasons(bySetUp, ''),
  ].map((reason): Reason => ({ ...reason, advice: 'accept_tests' }));
}

export function stoppedByCode(losses: Losses): Reason[] {
  return lossReasons(losses, 'The cause is in the source, not in the tests.');
}

function lossReasons({ vanished, skipped }: Losses, advice: string): Reason[] {
  return [
    ...reasonIfAny('tests_vanished', vanished, 'no longer runs', 'no longer run', advice),
    ...reasonIfAny('tests_skipped', skipped, 'is newly skipped', 'are newly skipped', advice),
  ];
}
