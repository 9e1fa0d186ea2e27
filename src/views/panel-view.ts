import { seatLabel, takesKey } from '../core/contract';
import type { Finding } from '../core/findings/finding';
import type { SeatCall } from '../core/findings/review';
import type { RunState } from '../core/run/state';
import { listed } from '../core/wording';
import type { ReviewView, RunView, SeatView, Usage } from './run-view';

export function usageOf(calls: SeatCall[]): Usage {
  const costs = calls.flatMap(({ cost_usd }) => cost_usd ?? []);
  const sum = (amounts: number[]): number => amounts.reduce((total, amount) => total + amount, 0);
  return {
    calls: calls.length,
    input_tokens: sum(calls.map(({ input_tokens }) => input_tokens)),
    output_tokens: sum(calls.map(({ output_tokens }) => output_tokens)),
    cost_usd: costs.length > 0 ? sum(costs) : null,
  };
}

/** In the contract's order, then reviews that were handed in from outside. */
export function reviewViews(state: RunState, subject: string, findings: Finding[]): ReviewView[] {
  const { seats, review: rules } = state.contract;
  const given = state.reviews[subject] ?? {};
  return [...new Set([...rules.reviewers.map(({ id }) => id), ...Object.keys(given)])].flatMap((id) => {
    const review = given[id];
    if (!review) return [];
    const {
      reviewer,
      seat,
      outcome,
      summary,
      missing_checks,
      criteria,
      score,
      advice,
      not_sent,
      notes,
      cached,
    } = review;
    const name = seatLabel(
      seats.find((identity) => identity.name === seat) ?? { name: seat, scripted: false },
    );
    const { axis, call } = rules.reviewers.find((each) => each.id === id) ?? {};
    const own = findings.filter(
      ({ reviewers, raised_on }) => reviewers.includes(id) && raised_on.includes(subject),
    );
    const label = axis ? `${name}, ${axis}` : call ? `${name} #${call}` : name;
    return [
      {
        reviewer,
        seat,
        label,
        outcome,
        summary,
        missing_checks,
        criteria,
        ...(review.changed_tests && { changed_tests: review.changed_tests }),
        score,
        advice,
        not_sent,
        notes,
        cached,
        findings: own.map((finding) => finding.id),
      },
    ];
  });
}

export function seatViews(
  { contract, calls, steps, write_failure, brief }: RunState,
  reviews: ReviewView[],
  running: boolean,
): SeatView[] {
  return contract.seats.map((identity) => {
    const { name } = identity;
    const own = calls.filter(({ seat }) => seat === name);
    const jobs = {
      researcher: contract.researcher === name,
      implementer: contract.write.seat === name,
      reviewer: contract.review.reviewers.some(({ seat }) => seat === name),
      falsifier: contract.falsifier.mode !== 'off' && contract.falsifier.seats.includes(name),
    };
    const working = running && steps.some(({ seat, finished_at }) => seat === name && finished_at === null);
    const failed =
      reviews.some(({ seat, outcome }) => seat === name && outcome === 'failed') ||
      (jobs.implementer && write_failure?.code === 'write_failed') ||
      (jobs.researcher && Boolean(brief?.failure));
    const answered = own.length > 0 || reviews.some(({ seat }) => seat === name);
    return {
      ...identity,
      ...usageOf(own),
      label: seatLabel(identity),
      takes_key: takesKey(identity),
      roles: Object.entries(jobs).flatMap(([job, held]) => (held ? [job] : [])),
      state: working ? 'working' : failed ? 'failed' : answered ? 'done' : 'idle',
      duration_ms: own.reduce((sum, { duration_ms }) => sum + duration_ms, 0),
      billing: own.findLast(({ billing }) => billing !== 'unknown')?.billing ?? 'unknown',
      answered_by: [...new Set(own.flatMap(({ model }) => model ?? []))],
      sent_paths: [...new Set(own.flatMap(({ sent_paths }) => sent_paths))].sort(),
    };
  });
}

/** Where independent reviewers came to the same thing, and where they did not. */
export function consensus(reviews: ReviewView[], findings: Finding[]): RunView['consensus'] {
  const voters = reviews.filter(({ outcome }) => outcome === 'accept' || outcome === 'revise');
  if (voters.length < 2) return { agree: [], differ: [] };
  const names = (some: ReviewView[]): string =>
    listed(
      some.map(({ label }) => label),
      10,
    );
  const [accepting, revising] = [
    voters.filter(({ outcome }) => outcome === 'accept'),
    voters.filter(({ outcome }) => outcome === 'revise'),
  ];
  const agree: string[] = [];
  const differ: string[] = [];

  if (accepting.length > 0 && revising.length > 0)
    differ.push(`Would go ahead: ${names(accepting)}. Would revise first: ${names(revising)}.`);
  else
    agree.push(
      `${voters.length === 2 ? 'Both' : `All ${voters.length}`} would ${accepting.length > 0 ? 'go ahead' : 'revise first'}.`,
    );
  for (const { id, title, severity } of findings.filter(({ state }) => state === 'open').slice(0, 20)) {
    const raisers = voters.filter((review) => review.findings.includes(id));
    if (raisers.length > 1) agree.push(`"${title}": raised by ${names(raisers)}.`);
    else if (raisers.length === 1 && severity !== 'nit')
      differ.push(`"${title}": raised only by ${names(raisers)}.`);
  }
  for (const { id, title, claim_check: check } of findings) {
    const raisers = voters.filter((review) => review.findings.includes(id));
    if (raisers.length > 0 && (check?.outcome === 'contradicted' || check?.outcome === 'not_found'))
      differ.push(`"${title}": raised by ${names(raisers)}, and disputed by the claim check.`);
  }
  return { agree, differ };
}

type Scored = Pick<ReviewView, 'score' | 'outcome'>;

/** One score is an opinion, not a mean. */
export function exactMeanScore(reviews: Scored[]): number | null {
  const scores = reviews.flatMap(({ score, outcome }) =>
    score === null || outcome === 'failed' || outcome === 'abstain' ? [] : [score],
  );
  return scores.length >= 2 ? scores.reduce((sum, score) => sum + score, 0) / scores.length : null;
}

export function meanScore(reviews: Scored[]): number | null {
  const mean = exactMeanScore(reviews);
  return mean === null ? null : Math.round(10 * mean) / 10;
}
