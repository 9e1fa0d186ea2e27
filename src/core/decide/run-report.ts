import { isPullRequest, seatLabel } from '../contract';
import { carriedAt } from '../findings/carried';
import type { RunReport } from '../findings/tracked';
import type { RunState } from '../run/state';
import { findingsAfter } from './panel';

/** What a run says about the code in the workspace. A change that is only proposed opens and closes nothing there. */
export function runReport(state: RunState): RunReport | null {
  const { contract, branch, carried } = state;
  if (branch === undefined || contract.subject.type !== 'change' || isPullRequest(contract)) return null;
  const round = state.rounds.findLast(({ place }) => place === 'workspace');
  const own = findingsAfter(state, round);
  const earlier = carriedAt(state, round?.snapshot ?? state.start.tree);
  // An agent's review of its own work stays in its run, as does a finding whose quote is not in the code.
  const findings = [...own, ...earlier.filter(({ id }) => !own.some((finding) => finding.id === id))].filter(
    ({ id, anchor, reviewers }) =>
      anchor.verified &&
      anchor.side !== 'plan' &&
      (carried.findings.some((given) => given.id === id) ||
        contract.review.reviewers.some((reviewer) => reviewers.includes(reviewer.id))),
  );
  const label = (name: string): string =>
    seatLabel(contract.seats.find((seat) => seat.name === name) ?? { name, scripted: false });
  return {
    run: state.id,
    started_at: state.started_at,
    branch,
    findings: (state.undone ? [] : findings).map((finding) => ({
      finding,
      raised_by: finding.seats.map(label).join(', '),
      tree: finding.anchor.side === 'base' ? state.base.tree : (finding.raised_on.at(-1) ?? state.start.tree),
    })),
    carried: carried.findings
      .filter(
        ({ id, raised_on }) => findings.find((now) => now.id === id)?.raised_on.join() === raised_on.join(),
      )
      .map(({ id }) => id),
    undone: state.undone !== null,
  };
}
