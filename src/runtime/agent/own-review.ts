import { checkPointer, type Sides } from '../../agents/anchoring';
import type { Pointer, RawFinding } from '../../agents/reply-formats';
import { checkClaims } from '../../agents/review/claims';
import { findingsAfter } from '../../core/decide/panel';
import { InputError } from '../../core/errors';
import type { Anchor } from '../../core/findings/finding';
import type { Review } from '../../core/findings/review';
import type { RunState } from '../../core/run/state';
import { clipped, listed } from '../../core/wording';
import type { StepContext } from '../../ports/step-context';
import type { RunRef } from '../api';
import { holdRun, type HeldRun } from '../hold-run';
import type { Site } from '../site';
import { portsFor, redactorFor, workspaceAt } from '../site';

/** Every view shows a seat by its name, so the name itself is the label. */
const ownSeat = 'the coding agent (not independent)';
const ownReviewer = 'host';
const disclosure =
  'The coding agent reviewed its own change. That review is not independent: it can block, and cannot make a run ready.';
const shortestSnapshot = 12;

/** A review by the agent that wrote the change. */
export interface OwnReview {
  /** The snapshot that was read, or a prefix of it. */
  snapshot: string;
  summary: string;
  findings: RawFinding[];
  resolved: Review['resolved'];
}

/** Records the review, with its anchors verified, and says which of them dangle. `advance` then judges anew. */
export function handInReview(site: Site, ref: RunRef, given: OwnReview): Promise<string[]> {
  return holdRun(site, ref, async (run) => {
    const { state } = run.recorder;
    const context = await contextOf(run);
    const subject = await reviewedSnapshot(context, given.snapshot);
    requireKnown(state, subject, given.resolved);
    const sides = { new: subject, base: state.base.tree, plan: null };
    const checked = await checkClaims(context, sides, given.findings);

    // A second review of one snapshot adds to the first, or it could take a blocker back.
    const earlier = state.reviews[subject]?.[ownReviewer];
    const claims = [...(earlier?.claims ?? []), ...checked.map(({ claim }) => claim)];
    const answers = [...(earlier?.resolved ?? []), ...given.resolved];
    const resolved = answers.map(({ id }) => ({
      id,
      fixed: answers.every((answer) => answer.id !== id || answer.fixed),
    }));
    const objects =
      claims.some(({ severity }) => state.contract.review.blocking.includes(severity)) ||
      resolved.some(({ fixed }) => !fixed);
    const review: Review = {
      reviewer: ownReviewer,
      seat: ownSeat,
      outcome: objects ? 'revise' : 'accept',
      summary: clipped(await context.redact(given.summary), 4000),
      claims,
      resolved,
      missing_checks: [],
      criteria: [],
      score: null,
      advice: null,
      not_sent: [],
      notes: [disclosure],
      cached: false,
    };
    // First, so that a crash cannot leave the old verdict standing beside a new blocker.
    await context.record({ type: 'run_stopped' });
    await context.record({ type: 'review_finished', subject, review, rewritten: [] });
    return checked.flatMap(({ claim, problem }) => (problem ? [`"${claim.title}": ${problem}.`] : []));
  });
}

async function contextOf({ site, journal, recorder, redact }: HeldRun): Promise<StepContext> {
  return {
    ...(await portsFor(site, recorder.state, { journal, redact, signal: new AbortController().signal })),
    state: recorder.state,
    deadline: Infinity,
    record: (event) => recorder.record(event),
  };
}

async function reviewedSnapshot({ state, workspace }: StepContext, named: string): Promise<string> {
  if (state.contract.review.reviewers.length > 0) {
    throw new InputError(
      'has_reviewers',
      'Independent reviewers judge this change, so it takes no review from its author. Act on the result of check.',
    );
  }
  const snapshot = state.rounds.at(-1)?.snapshot ?? '';
  if (state.aborted !== null || named.length < shortestSnapshot || !snapshot.startsWith(named)) {
    throw new InputError(
      'outdated',
      'That is not the snapshot of the last check. Call check, then review the snapshot that it names.',
    );
  }
  const { changed } = await workspace.drift(snapshot);
  if (changed.length === 0) return snapshot;
  throw new InputError(
    'outdated',
    `${listed(changed)} changed since that snapshot. Call check, then review the snapshot that it names.`,
  );
}

function requireKnown(state: RunState, subject: string, resolved: Review['resolved']): void {
  const findings = findingsAfter(state, state.rounds.at(-1));
  for (const { id, fixed } of resolved) {
    const finding = findings.find((known) => known.id === id);
    if (!finding)
      throw new InputError('no_finding', `There is no finding "${id}". Use the ids that check gave.`);
    if (fixed && finding.raised_on.includes(subject)) {
      throw new InputError(
        'not_fixed',
        `Finding ${id} was raised on this very snapshot, so it is not fixed. Change the code and call check first. Only the user can dismiss a finding.`,
      );
    }
  }
}

/** Checks pointers against the files as they are now. */
export async function verifyAnchors(
  site: Site,
  base: Sides['base'],
  pointers: Pointer[],
): Promise<{ anchor: Anchor; problem: string | null }[]> {
  const workspace = await workspaceAt(site);
  const sides = { new: (await workspace.snapshot()).tree, base, plan: null };
  const scene = {
    workspace,
    redact: redactorFor(site),
    state: { folder: site.location.folder, contract: { excluded_paths: [] } },
  };
  const checked = [];
  for (const pointer of pointers) checked.push(await checkPointer(scene, sides, pointer));
  return checked;
}
