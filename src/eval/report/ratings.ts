import { z } from 'zod';
import { InputError } from '../../core/errors';
import type { Candidate } from '../attempts/record';
import { shortDigest } from '../attempts/schedule';
import { judgeKindSchema } from '../context';
import { parseLine, readLines } from '../json-lines';
import { groupBy, type Finished } from './results';
import { agreement, sum } from './statistics';

export const ratingsFile = 'semantic_ratings.jsonl';

const ratingSchema = z.object({
  item_id: z.string(),
  rater: z.string().trim().min(1),
  rater_kind: judgeKindSchema,
  label: z.enum(['valid', 'invalid', 'unsure']),
});
export type Rating = z.infer<typeof ratingSchema>;

type Finding = NonNullable<Candidate['review']>['findings'][number];

/** A reviewed candidate. It is sampled with all its findings, since recall asks whether any of them is right. */
interface Unit {
  id: string;
  attempt: Finished;
  candidate: Candidate;
  items: (Finding & { item_id: string })[];
}

/** A rater's last word on an item counts. */
export async function readRatings(files: string[]): Promise<Rating[]> {
  const ratings = new Map<string, Rating>();
  for (const file of files) {
    for (const { text, place } of (await readLines(file)) ?? []) {
      const { data } = ratingSchema.safeParse(parseLine(text));
      if (!data) {
        throw new InputError(
          'bad_file',
          `${place} is not a rating. It needs item_id, rater, rater_kind (human, model or program) and label (valid, invalid or unsure).`,
        );
      }
      ratings.set(JSON.stringify([data.item_id, data.rater]), data);
    }
  }
  return [...ratings.values()];
}

export function unitsOf(attempts: Finished[]): Unit[] {
  return attempts.flatMap((attempt) =>
    attempt.result.candidates.flatMap((candidate) => {
      if (!candidate.review) return [];
      const id = shortDigest([attempt.attempt_id, candidate.run_id, candidate.cycle]);
      const items = candidate.review.findings.map((finding) => ({
        ...finding,
        item_id: shortDigest([id, finding.id]),
      }));
      return { id, attempt, candidate, items };
    }),
  );
}

function strataOf(units: Unit[]): Unit[][] {
  const stratum = ({ attempt, candidate }: Unit): string =>
    JSON.stringify([attempt.setup_hash, attempt.arm, attempt.audit === null, candidate.solved]);
  return [
    ...groupBy(
      units.filter(({ items }) => items.length > 0),
      stratum,
    ).values(),
  ];
}

/** Equal shares from each stratum, in an order that shows nothing. It names no arm, seat, severity or outcome. */
export function blindedSample(attempts: Finished[], size: number): object[] {
  const byId = (a: { id: string }, b: { id: string }): number => (a.id < b.id ? -1 : 1);
  const dealt = strataOf(unitsOf(attempts))
    .flatMap((stratum) => stratum.sort(byId).map((unit, turn) => ({ ...unit, turn })))
    .sort((a, b) => a.turn - b.turn || byId(a, b));
  return dealt
    .slice(0, size)
    .sort(byId)
    .map(({ attempt, candidate, items }) => ({
      prompt: attempt.prompt,
      diff: candidate.diff,
      findings: items
        .map(({ item_id, title, detail, path, line, quote }) => ({
          item_id,
          title,
          detail,
          path,
          line,
          quote,
        }))
        .sort((a, b) => (a.item_id < b.item_id ? -1 : 1)),
    }));
}

interface RatedFigures {
  rated_findings: number;
  precision: number | null;
  recall: number | null;
  /** Estimated over all candidates. A finding that is raised again counts once. */
  validated: number | null;
}

/** Each stratum's fully rated candidates stand for all of it. While a stratum has none, nothing is estimated. */
export function ratedFigures(attempts: Finished[], ratings: Rating[]): RatedFigures {
  const byItem = groupBy(ratings, ({ item_id }) => item_id);
  const lead = ({ item_id }: Unit['items'][number]): number =>
    sum((byItem.get(item_id) ?? []).map(({ label }) => ({ valid: 1, invalid: -1, unsure: 0 })[label]));
  const units = unitsOf(attempts);
  const strata = strataOf(units).map((all) => ({
    all,
    rated: all.filter(({ items }) => items.every(({ item_id }) => byItem.has(item_id))),
  }));
  const rated_findings = sum(strata.flatMap(({ rated }) => rated.map(({ items }) => items.length)));
  if (rated_findings === 0 || strata.some(({ rated }) => rated.length === 0))
    return { rated_findings, precision: null, recall: null, validated: null };

  const estimate = (amount: (unit: Unit) => number): number =>
    sum(strata.map(({ all, rated }) => (sum(rated.map(amount)) * all.length) / rated.length));
  const valid = ({ items }: Unit): Unit['items'] => items.filter((item) => lead(item) > 0);
  const decided = estimate(({ items }) => items.filter((item) => lead(item) !== 0).length);
  const faulty = units.filter(({ candidate }) => !candidate.solved).length;
  const caught = estimate((unit) => Number(!unit.candidate.solved && valid(unit).length > 0));
  return {
    rated_findings,
    precision: decided > 0 ? estimate((unit) => valid(unit).length) / decided : null,
    recall: faulty > 0 ? caught / faulty : null,
    validated: estimate((unit) => valid(unit).filter(({ repeated }) => !repeated).length),
  };
}

export interface Raters {
  raters: { rater: string; kind: string; ratings: number }[];
  agreement: { raters: [string, string]; items: number; observed: number; kappa: number | null }[];
}

export function ratersOf(ratings: Rating[]): Raters {
  const raters = [...groupBy(ratings, ({ rater }) => rater)].sort(([a], [b]) => (a < b ? -1 : 1));
  return {
    raters: raters.map(([rater, own]) => ({
      rater,
      kind: [...new Set(own.map(({ rater_kind }) => rater_kind))].join(', '),
      ratings: own.length,
    })),
    agreement: raters.flatMap(([one, own], index) =>
      raters.slice(index + 1).flatMap(([other, theirs]) => {
        const labels = new Map(theirs.map(({ item_id, label }) => [item_id, label]));
        const pairs = own.flatMap(({ item_id, label }) => {
          const second = labels.get(item_id);
          return second ? [[label, second] as const] : [];
        });
        if (pairs.length === 0) return [];
        return { raters: [one, other] as [string, string], items: pairs.length, ...agreement(pairs) };
      }),
    ),
  };
}
