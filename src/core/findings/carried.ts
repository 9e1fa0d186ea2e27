import type { RunState } from '../run/state';
import type { TreeId } from '../snapshot';
import type { Finding } from './finding';
import { byWeight, isReproduced, reviewsOf, settle, withDismissal } from './ledger';

/**
 * How the findings of earlier runs stand on a snapshot. Only that snapshot's own evidence closes one, so a fix that
 * the user left out of a change closes nothing.
 */
export function carriedAt(state: RunState, snapshot: TreeId): Finding[] {
  // The agent that wrote the change may hand in a review too, and its word closes nothing here.
  const reviews = reviewsOf(state, snapshot).filter(
    ({ outcome, reviewer }) =>
      outcome !== 'failed' && state.contract.review.reviewers.some(({ id }) => id === reviewer),
  );
  return state.carried.findings.map((given) => {
    const finding = { ...given };
    const atStart = state.reproductions[state.start.tree]?.[given.id];
    if (atStart && (atStart.outcome === 'reproduced' || !isReproduced(given)))
      finding.reproduction_result = atStart;
    settle(finding, reviews, snapshot, state);
    return withDismissal(finding, state);
  });
}

/**
 * A run's own findings, and the earlier ones that bear on its verdict: those that it is to fix, and those that its
 * reviewers or a test find unmended. `tried` says whether the snapshot's code may run.
 */
export function withCarried(state: RunState, snapshot: TreeId, own: Finding[], tried: boolean): Finding[] {
  if (state.carried.findings.length === 0) return own;
  const { to_fix } = state.carried;
  const reviewed = state.contract.review.reviewers.length > 0;
  const bearing = carriedAt(state, snapshot).filter((finding) => {
    if (isReproduced(finding)) return tried && (to_fix || reviewed);
    if (own.some(({ id, state: standing }) => id === finding.id && standing !== 'fixed')) return false;
    return finding.state === 'fixed' || (to_fix ? reviewed : isUpheld(state, snapshot, finding.id));
  });
  return [...own.filter(({ id }) => !bearing.some((finding) => finding.id === id)), ...bearing].sort(
    byWeight,
  );
}

/** The findings that the run is to fix, as they stand before anything is written. */
export function findingsToFix(state: RunState): Finding[] {
  return state.carried.to_fix ? carriedAt(state, state.start.tree) : [];
}

/** Whether a reviewer has read the snapshot and said that the finding stands. */
export function isUpheld(state: RunState, snapshot: TreeId, id: string): boolean {
  return reviewsOf(state, snapshot).some(({ resolved }) =>
    resolved.some((said) => said.id === id && !said.fixed),
  );
}

/** Earlier findings that would block, and that no reviewer has called fixed. Silence does not clear them. */
export function unansweredBlockers(state: RunState, snapshot: TreeId): Finding[] {
  const { reviewers, blocking } = state.contract.review;
  return reviewers.length === 0
    ? []
    : carriedAt(state, snapshot).filter(
        (finding) =>
          finding.state === 'open' &&
          blocking.includes(finding.severity) &&
          !isUpheld(state, snapshot, finding.id),
      );
}
