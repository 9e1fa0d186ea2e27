import { isPullRequest, seatLabel } from '../core/contract';
import type { Judgement } from '../core/decide/judgement';
import { judgeQuorum } from '../core/decide/tally';
import { carriedAt } from '../core/findings/carried';
import type { Finding } from '../core/findings/finding';
import { reviewsOf } from '../core/findings/ledger';
import type { Review } from '../core/findings/review';
import type { Probe } from '../core/gate/check-run';
import { mendsNote } from '../core/gate/mends';
import type { RunState } from '../core/run/state';
import { clipped, count, listed } from '../core/wording';
import { exactMeanScore } from './panel-view';

/** All that a verdict must disclose although it does not block. */
export function notesOf(
  state: RunState,
  snapshot: string,
  judgement: Judgement | undefined,
  findings: Finding[],
  damage: string | null,
): string[] {
  const { contract, brief, delivery } = state;
  const reviews = reviewsOf(state, snapshot);
  const advice = contract.goal === 'advice';
  const scripted = contract.seats.filter((seat) => seat.scripted).map(seatLabel);
  const unsent = reviews.flatMap(({ not_sent }) => not_sent.map(({ path, why }) => `${path} (${why})`));
  const dismissed = findings.filter((finding) => finding.state === 'dismissed');
  const selfChecked = findings
    .filter(({ id }) => Object.values(state.claim_checks).some((checks) => checks?.[id]?.own_model))
    .map(({ title }) => `"${title}"`);
  const unpriced = [...new Set(state.calls.filter((call) => call.cost_usd === null).map(({ seat }) => seat))];
  const unrun = findings.flatMap(({ title, reproduction, reproduction_result }) =>
    reproduction && !reproduction_result ? `"${title}"` : [],
  );
  const unanswered = carriedAt(state, snapshot).flatMap(({ id, title, state: standing }) =>
    standing === 'open' && !findings.some((finding) => finding.id === id) ? `"${title}"` : [],
  );
  const notes = [
    damage,
    ...(judgement?.notes ?? (advice ? judgeQuorum(contract.review, reviews).notes : [])),
    mendsNote(state.mends),
    !contract.pin && probeSummary(state.probes[snapshot]),
    contract.review.scores && reviews.length > 0 && scoreSummary(reviews, contract.review.score_threshold),
    selfChecked.length > 0 &&
      `No other model was left to check ${listed(selfChecked)}, so a fresh call to one that raised it did.`,
    dismissed.length > 0 && `Dismissed by you: ${listed(dismissed.map(({ title }) => `"${title}"`))}.`,
    ...findings.flatMap(({ title, reproduction_result: result }) =>
      result?.outcome === 'inconclusive'
        ? `The test of "${title}" proved nothing. ${clipped(result.output, 400)}`
        : [],
    ),
    unrun.length > 0 &&
      isPullRequest(contract) &&
      `The reviewers' tests were not run, since Panda runs none of a pull request's code: ${listed(unrun)}.`,
    unanswered.length > 0 &&
      reviews.length > 0 &&
      `Still open from earlier runs, since no reviewer said that they are fixed: ${listed(unanswered)}.`,
    advice && brief?.failure && `Research gave no anchors. ${brief.failure}`,
    brief &&
      brief.dangling > 0 &&
      `${count(brief.dangling, 'research anchor')} did not match the code after three tries, and ${brief.dangling === 1 ? 'was' : 'were'} left out.`,
    ...state.uncovered
      .slice(0, 20)
      .map(({ path, why }) => `Not covered: ${path} (${why.replace(/\.$/, '')}).`),
    unsent.length > 0 && `Listed for the reviewers but not sent: ${listed(unsent, 20)}.`,
    ...reviews.flatMap((review) => review.notes),
    ...state.notes,
    contract.seats.length > 0 &&
      contract.privacy_mode === 'advisory-summary' &&
      'The reviewers saw a summary, not the code.',
    contract.limits.cost_usd !== null &&
      unpriced.length > 0 &&
      `max_cost_usd could not count ${listed(unpriced)}, whose cost is unknown. Set prices in the profile, or limit max_tokens.`,
    scripted.length > 0 && `These seats are scripts that stand in for a model: ${listed(scripted, 10)}.`,
    delivery?.type === 'branch_committed' &&
      `Committed to the branch ${delivery.branch} (${delivery.commit.slice(0, 7)}). Nothing was pushed.`,
  ];
  return [...new Set(notes.filter((note) => typeof note === 'string'))];
}

function scoreSummary(reviews: Review[], threshold: number): string {
  const mean = exactMeanScore(reviews);
  if (mean === null)
    return `Fewer than two reviewers gave a score, so there is no mean to hold against ${threshold}.`;
  const verb = mean >= threshold ? 'meets' : 'is below';
  return `The mean score, ${Math.floor(mean * 100) / 100}, ${verb} the threshold of ${threshold}. Scores never decide.`;
}

function probeSummary(probes: Probe[] | undefined): string | null {
  if (!probes) return null;
  if (probes.length === 0) return 'The change has no source hunk to probe.';
  const having = (outcome: Probe['outcome']): number =>
    probes.filter((probe) => probe.outcome === outcome).length;
  const rest = [
    having('unproven') > 0 && `${having('unproven')} unproven`,
    having('build_failed') > 0 && `${having('build_failed')} needed to build`,
    having('unprobed') > 0 && `${having('unprobed')} not probed`,
  ].filter(Boolean);
  const verb = probes.length === 1 ? 'is' : 'are';
  return `${having('held')} of ${count(probes.length, 'hunk')} ${verb} held by a test${rest.length > 0 ? ` (${rest.join(', ')})` : ''}.`;
}
