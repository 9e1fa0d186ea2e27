import { count } from '../wording';
import { flakyIn } from './runs';
import { failed, outcomes } from './test-results';
import { predatesTracing } from './trace';
import { isNamed, type Trial } from './trial';
import type { Weakness } from './weak-evidence';

/** What a pass rests on besides the evidence. */
export interface Grants {
  changed_tests: number;
  old_failures: number;
  flaky_tests: number;
  weak_evidence: boolean;
}

export const noGrants: Grants = { changed_tests: 0, old_failures: 0, flaky_tests: 0, weak_evidence: false };

export function grantsOf({ state, measure, current }: Trial, weak: Weakness, changed_tests: number): Grants {
  if (predatesTracing(measure)) return noGrants;
  const { contract, accepted } = state;
  return {
    changed_tests,
    old_failures: failed(outcomes(current)).filter((test) =>
      isNamed(test, contract.accept.baseline_failures, accepted.baseline_failures),
    ).length,
    flaky_tests: flakyIn(state, current.tree).filter((test) =>
      isNamed(test, contract.accept.flaky_tests, accepted.flaky_tests),
    ).length,
    weak_evidence: weak.gaps.length > 0,
  };
}

/** "You accepted 2 changed tests.", or null. */
export function grantsText({
  changed_tests,
  old_failures,
  flaky_tests,
  weak_evidence,
}: Grants): string | null {
  const parts = [
    changed_tests > 0 && count(changed_tests, 'changed test'),
    old_failures > 0 && count(old_failures, 'old failure'),
    flaky_tests > 0 && count(flaky_tests, 'flaky test'),
    weak_evidence && 'weak evidence',
  ].filter((part) => part !== false);
  return parts.length > 0 ? `You accepted ${new Intl.ListFormat('en-GB').format(parts)}.` : null;
}
