import { carriedAt, withCarried } from '../findings/carried';
import type { Finding } from '../findings/finding';
import { isReproduced, ledger } from '../findings/ledger';
import type { ChangedTest } from '../gate/changed-tests';
import type { CheckRun } from '../gate/check-run';
import type { Round, RunState } from '../run/state';
import type { TreeId } from '../snapshot';
import type { Judgement } from './judgement';
import { inTurn, needs } from './judgement';

/** The findings as they stood after a round. */
export function findingsAfter(state: RunState, round: Round | undefined): Finding[] {
  const own = ledger(state, snapshotsUpTo(state, round));
  return withCarried(state, round?.snapshot ?? state.start.tree, own, !round || isTried(state, round));
}

/** A candidate runs before the user has read it only if the contract says so and the copy is faithful. */
export function isTried({ contract, copy_proof }: RunState, round: Round): boolean {
  return (
    round.place === 'workspace' || ((contract.in_copy ?? contract.proof.try_candidates) && !copy_proof?.fault)
  );
}

/** Collects what the policy needs about a round: reviews, then reproductions, then claim checks. */
export function gatherReviews(
  state: RunState,
  round: Round,
  checks: CheckRun | null,
  gate_notes: string[],
  changed_tests: ChangedTest[] = [],
): Judgement {
  const { snapshot, cycle } = round;
  const { review, proof, falsifier } = state.contract;
  const open = (): Finding[] => findingsAfter(state, round).filter((finding) => finding.state === 'open');
  // An untried candidate is code that the user does not want run before reading it.
  const mayRun = checks !== null || round.place === 'workspace';

  return inTurn(
    () => {
      const missing = review.reviewers.filter(({ id }) => !state.reviews[snapshot]?.[id]);
      if (missing.length === 0) return needs();
      const earlier = ledger(
        state,
        snapshotsUpTo(state, round).filter((subject) => subject !== snapshot),
      );
      const own = earlier.filter(
        (finding) => finding.state === 'open' && finding.seats.length > 0 && finding.severity !== 'nit',
      );
      const others = state.carried.findings.filter(({ id }) => !own.some((finding) => finding.id === id));
      return needs(
        ...missing.map((reviewer) => ({
          type: 'review' as const,
          snapshot,
          reviewer,
          cycle,
          open: [...own, ...others],
          checks,
          gate_notes,
          ...(changed_tests.length > 0 && { changed_tests }),
        })),
      );
    },
    () => {
      const wanted = (finding: Finding): boolean =>
        isReproduced(finding) ||
        state.requested.reproductions.includes(finding.id) ||
        (finding.raised_on.includes(snapshot) && proof.run_reproductions);
      const carried = carriedAt(state, snapshot).filter((finding) => finding.state === 'open');
      const due = [...open(), ...carried.filter(isReproduced)].filter(
        (finding) =>
          mayRun && finding.reproduction && wanted(finding) && !state.reproductions[snapshot]?.[finding.id],
      );
      return needs(...due.slice(0, 1).map((finding) => ({ type: 'reproduce' as const, snapshot, finding })));
    },
    () => {
      const on =
        review.veto === 'checked' ||
        falsifier.mode === 'on_blocking_findings' ||
        (falsifier.mode === 'after_repair' && cycle > 1);
      const findings = open().filter(
        (finding) =>
          on &&
          finding.seats.length > 0 &&
          review.blocking.includes(finding.severity) &&
          !isReproduced(finding) &&
          !finding.claim_check,
      );
      return findings.length > 0 ? needs({ type: 'falsify', snapshot, findings }) : needs();
    },
  );
}

function snapshotsUpTo({ rounds }: RunState, round: Round | undefined): TreeId[] {
  return rounds.slice(0, round ? rounds.indexOf(round) + 1 : 0).map(({ snapshot }) => snapshot);
}
