import { reviewsOf } from '../findings/ledger';
import type { RunState } from '../run/state';
import type { TreeId } from '../snapshot';

/**
 * The changed files that a counted review was given without. Reviewers cannot clear what they were not shown, so
 * with any of these the best verdict is `checks_passed`.
 */
export function unseenFiles(state: RunState, snapshot: TreeId): string[] {
  const paths = reviewsOf(state, snapshot)
    .filter(({ outcome }) => outcome === 'accept' || outcome === 'revise')
    .flatMap(({ not_sent }) => not_sent)
    // Under `advisory-summary` the user has chosen the summary to stand for the change.
    .filter(({ why, name_suffices }) => !name_suffices && why !== 'advisory-summary')
    .map(({ path }) => path);
  return [...new Set(paths)];
}
