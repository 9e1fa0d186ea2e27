import type { Reviewer } from '../../core/contract';
import { severities } from '../../core/findings/finding';
import type { Review } from '../../core/findings/review';
import { clipped } from '../../core/wording';
import type { StepContext } from '../../ports/step-context';
import { type Opinion, sit, type Sitting } from './sitting';

export async function reviewInOneSitting(
  context: StepContext,
  reviewer: Reviewer,
  sitting: Sitting,
): Promise<Review> {
  const opinion = await sit(context, sitting);
  return 'failure' in opinion
    ? failedReview(reviewer, opinion.failure.message)
    : mergedReview(reviewer, [opinion]);
}

export function failedReview(
  { id, seat }: Reviewer,
  summary: string,
  not_sent: Review['not_sent'] = [],
): Review {
  return {
    reviewer: id,
    seat,
    outcome: 'failed',
    summary,
    claims: [],
    resolved: [],
    missing_checks: [],
    criteria: [],
    score: null,
    advice: null,
    not_sent,
    notes: [],
    cached: false,
  };
}

/** One review from the opinions on its parts. Wherever they differ, the less favourable one stands. */
export function mergedReview(
  { id, seat }: Reviewer,
  opinions: Opinion[],
  not_sent: Review['not_sent'] = [],
): Review {
  const voted = (outcome: Opinion['outcome']): boolean => opinions.some((part) => part.outcome === outcome);
  const outcome = (['abstain', 'revise'] as const).find(voted) ?? 'accept';
  const summaries = opinions.filter((part) => part.outcome === outcome).map(({ summary }) => summary);
  const scores = opinions.flatMap(({ score }) => score ?? []);
  return {
    reviewer: id,
    seat,
    outcome,
    summary: clipped([...new Set(summaries)].join('\n\n'), opinions.length > 1 ? 6000 : Infinity),
    claims: opinions
      .flatMap(({ claims }) => claims)
      .sort((a, b) => severities.indexOf(a.severity) - severities.indexOf(b.severity)),
    resolved: leastFavourable(
      opinions.flatMap(({ resolved }) => resolved),
      (entry) => [entry.id, entry.fixed],
    ),
    missing_checks: [...new Set(opinions.flatMap(({ missing_checks }) => missing_checks))],
    criteria: leastFavourable(
      opinions.flatMap(({ criteria }) => criteria),
      (entry) => [entry.criterion, entry.met],
    ),
    ...(opinions.some(({ changed_tests }) => changed_tests) && {
      changed_tests: opinions.flatMap(({ changed_tests = [] }) => changed_tests),
    }),
    score: scores.length > 0 ? Math.min(...scores) : null,
    advice: opinions.find(({ advice }) => advice)?.advice ?? null,
    not_sent,
    notes: [
      ...(opinions.length > 1
        ? [`The change was too large for one request, and was read in ${opinions.length} parts.`]
        : []),
      ...new Set(opinions.flatMap(({ notes }) => notes)),
    ],
    cached: opinions.every(({ cached }) => cached),
  };
}

function leastFavourable<Entry>(
  entries: Entry[],
  read: (entry: Entry) => [key: string, good: boolean],
): Entry[] {
  const kept = new Map<string, Entry>();
  for (const entry of entries) {
    const [key, good] = read(entry);
    if (!kept.has(key) || !good) kept.set(key, entry);
  }
  return [...kept.values()];
}
