import { createHash } from 'node:crypto';

/** What one task adds to a rate. Its repeats are not independent, so they are resampled together. */
export type Cluster = readonly [events: number, among: number];
export type Interval = [low: number, high: number];

const resamples = 10_000;
const tail = 0.025;

export function sum(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

/** Interpolates linearly between neighbours. */
export function quantile(values: readonly number[], level: number): number | null {
  const sorted = values.toSorted((a, b) => a - b);
  const place = (sorted.length - 1) * level;
  const [below, above] = [sorted[Math.floor(place)], sorted[Math.ceil(place)]];
  return below === undefined || above === undefined ? null : below + (above - below) * (place % 1);
}

export function ratio(clusters: readonly Cluster[]): number | null {
  let [events, among] = [0, 0];
  for (const cluster of clusters) {
    events += cluster[0];
    among += cluster[1];
  }
  return among > 0 ? events / among : null;
}

/** The two-sided p-value for the counts of the two kinds of discordant pair. */
export function exactMcNemar(better: number, worse: number): number {
  const pairs = better + worse;
  // In logarithms, since 2 to the power of a thousand pairs is past a double.
  let term = -pairs * Math.LN2;
  let probability = Math.exp(term);
  for (let k = 1; k <= Math.min(better, worse); k++) {
    term += Math.log((pairs - k + 1) / k);
    probability += Math.exp(term);
  }
  return Math.min(1, 2 * probability);
}

/** The 95% percentile interval. Null where resampling shows no spread, which would pass for certainty. */
export function bootstrap<Unit>(
  units: readonly Unit[],
  statistic: (sample: readonly Unit[]) => number | null,
): Interval | null {
  const values: number[] = [];
  for (let round = 0; round < resamples && units.length > 1; round++) {
    const value = statistic(resample(units, round));
    if (value !== null) values.push(value);
  }
  const [low, high] = [quantile(values, tail), quantile(values, 1 - tail)];
  return low === null || high === null || high - low < 1e-12 ? null : [low, high];
}

/** The draws are a hash of the round's number, so the same data always give the same report. */
function resample<Unit>(units: readonly Unit[], round: number): Unit[] {
  const bytes = createHash('shake128', { outputLength: 4 * units.length })
    .update(String(round))
    .digest();
  return units.map((unit, index) => units[bytes.readUInt32LE(4 * index) % units.length] ?? unit);
}

/** At 0% and 100% the bootstrap is blind, so the exact binomial bound stands in, with each task as one trial. */
export function rateInterval(clusters: readonly Cluster[]): Interval | null {
  const bound = tail ** (1 / clusters.filter(([, among]) => among > 0).length);
  const rate = ratio(clusters);
  if (rate === 0) return [0, 1 - bound];
  return rate === 1 ? [bound, 1] : bootstrap(clusters, ratio);
}

/** The chance that k attempts at a task all succeed, without bias, as a mean over tasks. Null if one has fewer. */
export function passPowerK(tasks: readonly Cluster[], k: number): number | null {
  if (tasks.length === 0 || tasks.some(([, attempts]) => attempts < k)) return null;
  const chances = tasks.map(([solved, attempts]) => {
    let chance = 1;
    for (let drawn = 0; drawn < k; drawn++) chance *= Math.max(0, solved - drawn) / (attempts - drawn);
    return chance;
  });
  return sum(chances) / tasks.length;
}

/** The share of equal labels, and Cohen's kappa, which has no value when both raters only ever use one label. */
export function agreement(pairs: readonly (readonly [string, string])[]): {
  observed: number;
  kappa: number | null;
} {
  const share = (test: (pair: readonly [string, string]) => boolean): number =>
    pairs.filter(test).length / pairs.length;
  const observed = share(([one, other]) => one === other);
  const labels = [...new Set(pairs.flat())];
  const chance = sum(
    labels.map((label) => share(([one]) => one === label) * share(([, other]) => other === label)),
  );
  return { observed, kappa: chance === 1 ? null : (observed - chance) / (1 - chance) };
}
