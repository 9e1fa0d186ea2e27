import type { Contract } from '../contract';
import type { Finding } from '../findings/finding';
import { isReproduced } from '../findings/ledger';
import type { Review } from '../findings/review';
import type { Reason } from '../reasons';
import { clipped, count, listed } from '../wording';
import type { Judgement } from './judgement';

type Rules = Contract['review'];

/** Open findings that veto under these rules. A reproduced one always does. */
export function blockers(rules: Rules, findings: Finding[]): Finding[] {
  return findings.filter(
    (finding) =>
      finding.state === 'open' &&
      finding.seats.length > 0 &&
      (isReproduced(finding) || (rules.veto !== 'reproduced' && rules.blocking.includes(finding.severity))),
  );
}

/** Whether enough reviewers gave a usable answer. Silence is not approval. */
export function judgeQuorum(rules: Rules, reviews: Review[]): Judgement {
  const asked = reviews.filter(({ reviewer }) => rules.reviewers.some(({ id }) => id === reviewer));
  const silent = asked.filter((review) => !isValid(review));
  const said = silent.map(({ reviewer, outcome, summary }) =>
    outcome === 'abstain' ? `${reviewer} abstained: ${clipped(summary, 300)}` : summary,
  );
  const causes = [...new Set(said)];
  const valid = asked.length - silent.length;
  const lead = `${valid} of ${count(rules.reviewers.length, 'reviewer')} answered`;
  if (valid >= rules.reviews_needed) {
    return {
      steps: [],
      reasons: [],
      notes: silent.length > 0 ? [`Partial panel: ${lead}. ${causes.join(' ')}`] : [],
    };
  }
  const needed = `${lead}, and ${rules.reviews_needed} ${rules.reviews_needed === 1 ? 'is' : 'are'} needed.`;
  // With no answer at all, the count adds nothing to the causes.
  const message = [...causes, ...(valid > 0 || causes.length === 0 ? [needed] : [])].join(' ');
  return { steps: [], reasons: [{ code: 'review_incomplete', message }], notes: [] };
}

/** Applies the policy to one snapshot's reviews and the findings so far. Scores play no part. */
export function tally(rules: Rules, reviews: Review[], findings: Finding[]): Judgement {
  const quorum = judgeQuorum(rules, reviews);
  const vetoes = blockerReasons(rules, blockers(rules, findings));
  const voters = reviews.filter(
    (review) => isValid(review) && rules.reviewers.some(({ id }) => id === review.reviewer),
  );
  const dissenters = voters.filter((review) => !accepts(rules, review, findings));
  const dissent = dissenters.map(
    ({ reviewer, summary }) => `${reviewer} asks for changes: ${clipped(summary, 300)}`,
  );
  const accepted = voters.length - dissenters.length;

  if (quorum.reasons.length + vetoes.length > 0)
    return { ...quorum, reasons: [...vetoes, ...quorum.reasons] };
  if (accepted >= rules.accepts_needed) return { ...quorum, notes: [...quorum.notes, ...dissent] };
  const message = `${accepted} of ${count(rules.reviewers.length, 'reviewer')} accepted, and ${rules.accepts_needed} must. ${[...dissent, ...quorum.notes].join(' ')}`;
  const grounds = findings.filter(
    ({ state, anchor, reviewers, severity }) =>
      state === 'open' &&
      anchor.verified &&
      severity !== 'nit' &&
      dissenters.some(({ reviewer }) => reviewers.includes(reviewer)),
  );
  const serious = grounds.filter(({ severity }) => rules.blocking.includes(severity));
  const dangling = findings.filter(
    ({ state, anchor, severity }) =>
      state === 'open' && !anchor.verified && rules.blocking.includes(severity),
  );
  return {
    steps: [],
    reasons: [
      {
        code: 'below_threshold',
        message,
        findings: (serious.length > 0 ? serious : grounds).map(({ id }) => id),
      },
      ...blockerReasons(rules, dangling),
    ],
    notes: [],
  };
}

function isValid({ outcome }: Review): boolean {
  return outcome === 'accept' || outcome === 'revise';
}

/** A vote against that rests on findings falls with them, once the user has dismissed them all. */
function accepts(rules: Rules, { outcome, reviewer }: Review, findings: Finding[]): boolean {
  if (outcome === 'accept') return true;
  const own = findings.filter(({ reviewers, state }) => reviewers.includes(reviewer) && state !== 'fixed');
  const serious = own.filter(({ severity }) => rules.blocking.includes(severity));
  const grounds = serious.length > 0 ? serious : own;
  return grounds.length > 0 && grounds.every(({ state }) => state === 'dismissed');
}

function blockerReasons(rules: Rules, vetoes: Finding[]): Reason[] {
  const leads = {
    blocking_finding: (many: string) => `${many} open`,
    unanchored_blocker: (many: string) => `${many} whose quote is not in the code, so you must judge`,
    decision_needed: (many: string) => `${many} that only you can decide`,
    unconfirmed_blocker: (many: string) => `${many} that the claim check could neither confirm nor refute`,
    review_incomplete: (many: string) => `${many} left without a claim check`,
  };
  const codeOf = (finding: Finding): keyof typeof leads => {
    if (isReproduced(finding)) return 'blocking_finding';
    if (!finding.anchor.verified) return 'unanchored_blocker';
    if (finding.needs_decision) return 'decision_needed';
    if (rules.veto !== 'checked' || finding.claim_check?.outcome === 'confirmed') return 'blocking_finding';
    return finding.claim_check?.outcome === 'unverifiable' ? 'unconfirmed_blocker' : 'review_incomplete';
  };
  return (Object.keys(leads) as (keyof typeof leads)[]).flatMap((code) => {
    const found = vetoes.filter((finding) => codeOf(finding) === code);
    if (found.length === 0) return [];
    const titles = listed(
      found.map(
        (finding) => `"${clipped(finding.title, 120)}"${isReproduced(finding) ? ' (reproduced)' : ''}`,
      ),
    );
    const cause = code === 'review_incomplete' ? ` ${found[0]?.claim_check?.explanation ?? ''}` : '';
    return [
      {
        code,
        cause: `${leads[code](count(found.length, 'blocking finding'))}: ${titles}`,
        message: `${leads[code](count(found.length, 'blocking finding'))}: ${titles}.${cause}`,
        findings: found.map(({ id }) => id),
      },
    ];
  });
}
