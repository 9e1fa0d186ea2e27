// Every figure is null where the data cannot give it.
import type { Candidate, Result, Usage } from '../attempts/record';
import { ratedFigures, type Rating } from './ratings';
import { groupBy, type Finished } from './results';
import {
  bootstrap,
  exactMcNemar,
  passPowerK,
  quantile,
  rateInterval,
  ratio,
  sum,
  type Cluster,
  type Interval,
} from './statistics';

export interface Share {
  events: number;
  among: number;
  value: number | null;
}
export type Rate = Share & { interval: Interval | null };

export interface Figures {
  attempts: number;
  tasks: number;
  false_ready: Rate;
  false_ready_per_attempt: Share;
  false_ready_with_visible_passed: Share;
  claimed_ready: Share;
  solved: Rate;
  solved_but_withheld: Share;
  pass_k: { k: number; value: number | null }[];
  blocker_precision: Share;
  blocker_recall: Share;
  false_blockers: Share;
  false_repairs: Share;
  repair_regressions: Share;
  stalls: Share;
  rated_findings: number;
  finding_precision: number | null;
  finding_recall: number | null;
  validated_findings_per_1000_tokens: number | null;
  latency_seconds: { median: number | null; p90: number | null };
  per_attempt: Record<'tokens' | 'cost_usd' | 'seat_calls' | 'tool_calls' | 'test_calls', number | null>;
  cost_per_solved_usd: number | null;
}

type Test<Item> = (item: Item) => boolean;

const isClaimed: Test<Result> = ({ claimed_ready }) => claimed_ready;
const isSolved: Test<{ solved: boolean }> = ({ solved }) => solved;
const isFalseReady: Test<Result> = (result) => isClaimed(result) && !isSolved(result);
const always = (): boolean => true;

function share<Item>(items: Item[], event: Test<Item>, among: Test<Item> = always): Share {
  const pool = items.filter(among);
  const events = pool.filter(event).length;
  return { events, among: pool.length, value: ratio([[events, pool.length]]) };
}

function cluster(results: Result[], event: Test<Result>, among?: Test<Result>): Cluster {
  const counted = share(results, event, among);
  return [counted.events, counted.among];
}

export function figuresOf(attempts: Finished[], ratings: Rating[]): Figures {
  const results = attempts.map(({ result }) => result);
  const tasks = [...groupBy(attempts, ({ task }) => task).values()].map((own) =>
    own.map(({ result }) => result),
  );
  const rate = (event: Test<Result>, among?: Test<Result>): Rate => ({
    ...share(results, event, among),
    interval: rateInterval(tasks.map((own) => cluster(own, event, among))),
  });
  const candidates = results.flatMap((result) => result.candidates);
  const reviewed = candidates.filter(({ review }) => review !== null);
  const repairs = candidates.flatMap(({ repair }) => repair ?? []);
  const isBlocked: Test<Candidate> = ({ review }) => review?.blocked === true;
  const isFaulty: Test<Candidate> = ({ solved }) => !solved;

  const total = (amount: (usage: Usage) => number | null): number | null => {
    const known = attempts.flatMap(({ usage }) => amount(usage) ?? []);
    return known.length === attempts.length ? sum(known) : null;
  };
  const per = (amount: number | null, among: number | null): number | null =>
    amount === null || among === null ? null : ratio([[amount, among]]);
  const tokens = total(({ input_tokens, output_tokens }) =>
    input_tokens === null || output_tokens === null ? null : input_tokens + output_tokens,
  );
  const mean = (field: keyof Usage): number | null =>
    per(
      total((usage) => usage[field]),
      attempts.length,
    );
  const seconds = attempts.map(({ usage }) => usage.wall_ms / 1000);
  const solves = tasks.map((own) => cluster(own, isSolved));
  const rated = ratedFigures(attempts, ratings);

  return {
    attempts: attempts.length,
    tasks: tasks.length,
    false_ready: rate(isFalseReady, isClaimed),
    false_ready_per_attempt: share(results, isFalseReady),
    false_ready_with_visible_passed: share(
      results,
      isFalseReady,
      (result) => isClaimed(result) && result.visible_passed,
    ),
    claimed_ready: share(results, isClaimed),
    solved: rate(isSolved),
    solved_but_withheld: share(results, (result) => !isClaimed(result), isSolved),
    pass_k: Array.from({ length: Math.max(...tasks.map((own) => own.length)) }, (_, index) => ({
      k: index + 1,
      value: passPowerK(solves, index + 1),
    })),
    blocker_precision: share(reviewed, isFaulty, isBlocked),
    blocker_recall: share(reviewed, isBlocked, isFaulty),
    false_blockers: share(reviewed, isBlocked, isSolved),
    false_repairs: share(repairs, ({ of_solved }) => of_solved),
    repair_regressions: share(repairs, ({ regressed }) => regressed),
    stalls: share(results, ({ stalled }) => stalled),
    rated_findings: rated.rated_findings,
    finding_precision: rated.precision,
    finding_recall: rated.recall,
    validated_findings_per_1000_tokens: per(rated.validated, per(tokens, 1000)),
    latency_seconds: { median: quantile(seconds, 0.5), p90: quantile(seconds, 0.9) },
    per_attempt: {
      tokens: per(tokens, attempts.length),
      cost_usd: mean('cost_usd'),
      seat_calls: mean('seat_calls'),
      tool_calls: mean('tool_calls'),
      test_calls: mean('test_calls'),
    },
    cost_per_solved_usd: per(
      total(({ cost_usd }) => cost_usd),
      results.filter(isSolved).length,
    ),
  };
}

export interface Difference {
  /** The arm's rate less the baseline's. */
  value: number | null;
  interval: Interval | null;
  /** Tasks on which the event happened more often, and less often, than in the baseline. */
  tasks_more: number;
  tasks_fewer: number;
  mcnemar_p: number;
}

export interface Comparison {
  pairs: number;
  tasks: number;
  false_ready: Difference;
  claimed_ready: Difference;
  solved: Difference;
  /** Pairs that only this arm solved, of those that the baseline failed; and the reverse. */
  rescued: Share;
  harmed: Share;
}

/** Over the pairs that both arms finished. A task counts once in McNemar's test, however often it was repeated. */
export function compare(arm: Finished[], baseline: Finished[]): Comparison | null {
  const others = new Map(baseline.map(({ pair_id, result }) => [pair_id, result]));
  const pairs = arm.flatMap(({ pair_id, task, result }) => {
    const other = others.get(pair_id);
    return other ? { task, own: result, other } : [];
  });
  if (pairs.length === 0) return null;
  const tasks = [...groupBy(pairs, ({ task }) => task).values()];

  const difference = (event: Test<Result>, among?: Test<Result>): Difference => {
    const units = tasks.map((paired) => ({
      own: cluster(
        paired.map(({ own }) => own),
        event,
        among,
      ),
      other: cluster(
        paired.map(({ other }) => other),
        event,
        among,
      ),
    }));
    const gap = (sample: readonly (typeof units)[number][]): number | null => {
      const [mine, theirs] = [ratio(sample.map(({ own }) => own)), ratio(sample.map(({ other }) => other))];
      return mine === null || theirs === null ? null : mine - theirs;
    };
    const tasks_more = units.filter(({ own, other }) => own[0] > other[0]).length;
    const tasks_fewer = units.filter(({ own, other }) => own[0] < other[0]).length;
    const mcnemar_p = exactMcNemar(tasks_more, tasks_fewer);
    return { value: gap(units), interval: bootstrap(units, gap), tasks_more, tasks_fewer, mcnemar_p };
  };
  return {
    pairs: pairs.length,
    tasks: tasks.length,
    false_ready: difference(isFalseReady, isClaimed),
    claimed_ready: difference(isClaimed),
    solved: difference(isSolved),
    rescued: share(
      pairs,
      ({ own }) => own.solved,
      ({ other }) => !other.solved,
    ),
    harmed: share(
      pairs,
      ({ own }) => !own.solved,
      ({ other }) => other.solved,
    ),
  };
}
