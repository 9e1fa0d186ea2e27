import { digest } from '../digest';
import type { ReviewRecord, RunState } from '../run/state';
import type { TreeId } from '../snapshot';
import type { Claim, Dismissal, Finding } from './finding';
import { severities } from './finding';
import { isSameFault, squeezed } from './finding-match';

/** The findings of a run after the reviews of these snapshots, oldest first. Silence closes none of them. */
export function ledger(state: RunState, subjects: TreeId[]): Finding[] {
  const { reviews, plan_claims, dismissals, carried, reproductions, claim_checks, contract, start } = state;
  const inputs = [plan_claims, dismissals, carried, reproductions, claim_checks, contract, start];
  const known = ledgers.get(reviews) ?? new Map<string, Worked>();
  ledgers.set(reviews, known);
  const last = known.get(subjects.join());
  if (last?.inputs.every((input, index) => input === inputs[index])) return [...last.findings];
  const findings = workOut(state, subjects);
  known.set(subjects.join(), { inputs, findings });
  return [...findings];
}

type Worked = { inputs: unknown[]; findings: Finding[] };
/** Every decision and every view asks for it, and it changes only with the evidence. */
const ledgers = new WeakMap<RunState['reviews'], Map<string, Worked>>();

function workOut(state: RunState, subjects: TreeId[]): Finding[] {
  const findings: Finding[] = [];
  const distinct = [...new Set(subjects.toReversed())].reverse();
  const known = [...state.dismissals, ...state.carried.findings];
  for (const claim of state.plan_claims ?? []) raise(findings, claim, null, state.start.tree, known);
  for (const subject of distinct) {
    const reviews = reviewsOf(state, subject).filter(({ outcome }) => outcome !== 'failed');
    for (const review of reviews) {
      for (const claim of review.claims) raise(findings, claim, review, subject, known);
    }
    for (const finding of findings) settle(finding, reviews, subject, state);
  }
  return findings.map((finding) => withDismissal(finding, state)).sort(byWeight);
}

/** In an order that does not depend on who answered first. */
export function reviewsOf(state: RunState, subject: string): ReviewRecord[] {
  const reviews = state.reviews[subject] ?? {};
  return Object.keys(reviews)
    .sort()
    .flatMap((reviewer) => reviews[reviewer] ?? []);
}

export function isReproduced({ reproduction_result }: Finding): boolean {
  return reproduction_result?.outcome === 'reproduced';
}

function raise(
  findings: Finding[],
  claim: Claim,
  by: ReviewRecord | null,
  subject: TreeId,
  earlier: (Finding | Dismissal)[],
): void {
  const { same_as, ...said } = claim;
  const repeats = (known: Finding | Dismissal): boolean =>
    (known.id === same_as && known.anchor.path === claim.anchor.path) || isSameFault(known, claim);
  const id =
    earlier.find(repeats)?.id ??
    findings.find((known) => repeats(known) && !isSecondPlace(known, claim, subject))?.id ??
    newId(claim, findings);

  let finding = findings.find((known) => known.id === id);
  if (!finding) {
    finding = {
      ...said,
      id,
      seats: [],
      reviewers: [],
      state: 'open',
      raised_on: [],
      claim_check: null,
      reproduction_result: null,
      dismissal_reason: null,
    };
    findings.push(finding);
  }
  const raisedHere = finding.raised_on.includes(subject);
  // A worse claim whose quote is false lends nothing to a milder one whose quote is true, so it stands as it is.
  const worse = rank(claim) < rank(finding) || (rank(claim) === rank(finding) && !finding.anchor.verified);
  if (worse)
    Object.assign(finding, {
      severity: claim.severity,
      title: claim.title,
      detail: claim.detail,
      anchor: claim.anchor,
    });
  else if (!raisedHere && claim.anchor.verified) finding.anchor = claim.anchor;
  if (!isReproduced(finding))
    finding.reproduction = raisedHere ? (finding.reproduction ?? claim.reproduction) : claim.reproduction;
  finding.needs_decision ||= claim.needs_decision;
  finding.state = 'open';
  delete finding.fixed_by;
  if (!raisedHere) finding.raised_on.push(subject);
  if (by && !finding.seats.includes(by.seat)) finding.seats.push(by.seat);
  if (by && !finding.reviewers.includes(by.reviewer)) finding.reviewers.push(by.reviewer);
}

/** The same line of code can stand twice in a file, with the same fault in both places. */
function isSecondPlace({ anchor, raised_on }: Finding, claim: Claim, subject: TreeId): boolean {
  const apart = anchor.line_end < claim.anchor.line_start || claim.anchor.line_end < anchor.line_start;
  return raised_on.at(-1) === subject && anchor.verified && claim.anchor.verified && apart;
}

function newId({ anchor, title }: Claim, taken: Finding[]): string {
  const seed = [anchor.path, squeezed(anchor.quote), squeezed(title).toLowerCase()];
  const id = digest(seed).slice(0, 8);
  return taken.some((finding) => finding.id === id) ? digest([seed, anchor.line_start]).slice(0, 8) : id;
}

/** What one snapshot's evidence does to a finding. Running code outranks opinions. */
export function settle(finding: Finding, reviews: ReviewRecord[], subject: TreeId, state: RunState): void {
  if (finding.state !== 'open') return;
  const raisedHere = finding.raised_on.includes(subject);
  const lines = reviews.map((review) => review.lines?.[finding.id]).find(Boolean);
  if (lines && !raisedHere) finding.anchor = { ...finding.anchor, ...lines };
  const result = state.reproductions[subject]?.[finding.id];
  const wasReproduced = isReproduced(finding);
  if (result && !(wasReproduced && result.outcome === 'inconclusive')) finding.reproduction_result = result;
  finding.claim_check = state.claim_checks[subject]?.[finding.id] ?? null;

  if (isReproduced(finding)) return;
  if (!raisedHere && (wasReproduced || isSaidFixed(finding, reviews))) {
    finding.state = 'fixed';
    finding.fixed_by = wasReproduced ? 'test' : 'reviewer';
  } else if (state.contract.review.veto === 'checked' && isRefuted(finding)) finding.state = 'refuted';
}

function isSaidFixed({ id }: Finding, reviews: ReviewRecord[]): boolean {
  const answers = reviews.flatMap(({ resolved, rewritten, outcome }) => {
    const said = resolved.find((answer) => answer.id === id);
    // Covering the finding and accepting, once its quoted code is gone, says the same.
    return said ? [said.fixed] : outcome === 'accept' && rewritten.includes(id) ? [true] : [];
  });
  return answers.length > 0 && answers.every(Boolean);
}

function isRefuted({ claim_check }: Finding): boolean {
  return claim_check?.outcome === 'contradicted' || claim_check?.outcome === 'not_found';
}

export function withDismissal(finding: Finding, { dismissals, contract }: RunState): Finding {
  const { blocking } = contract.review;
  const dismissal = dismissals.findLast(({ id }) => id === finding.id);
  // Waving a note away is no decision about a blocker.
  const outgrown =
    dismissal?.severity && !blocking.includes(dismissal.severity) && blocking.includes(finding.severity);
  return dismissal && !outgrown && finding.state === 'open'
    ? { ...finding, state: 'dismissed', dismissal_reason: dismissal.reason }
    : finding;
}

function rank({ severity }: Pick<Claim, 'severity'>): number {
  return severities.indexOf(severity);
}

export function byWeight(one: Finding, other: Finding): number {
  return (
    Number(other.state === 'open') - Number(one.state === 'open') ||
    rank(one) - rank(other) ||
    one.anchor.path.localeCompare(other.anchor.path, 'en') ||
    one.anchor.line_start - other.anchor.line_start
  );
}
