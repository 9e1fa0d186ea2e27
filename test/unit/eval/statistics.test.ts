// The expected values are scipy 1.17.1's. Each test names the call that gave them.
import { expect, test } from 'vitest';
import {
  agreement,
  bootstrap,
  exactMcNemar,
  passPowerK,
  quantile,
  rateInterval,
  sum,
} from '../../../src/eval/report/statistics';

const zip = (one, other) => [...one].map((value, index) => [value, other[index]] as const);

// stats.binomtest(b, b + c).pvalue
test.each([
  [0, 5, 0.0625],
  [1, 9, 0.021484375],
  [12, 3, 0.03515625],
  [7, 7, 1],
  [10, 11, 1],
  [520, 600, 0.018207019279300136],
])('the exact McNemar test of %i against %i', (b, c, p) => expect(exactMcNemar(b, c)).toBeCloseTo(p, 10));

test('no discordant pair is no evidence', () => expect(exactMcNemar(0, 0)).toBe(1));

// stats.bootstrap((events, among), lambda e, n, axis: e.sum(axis) / n.sum(axis),
//                 paired=True, method='percentile', n_resamples=200000, rng=1)
test('a rate is resampled by task', () => {
  const events = [0, 1, 3, 0, 2, 0, 0, 5, 1, 0, 4, 0, 1, 2, 0, 0, 3, 1, 0, 2];
  const among = [5, 4, 5, 3, 5, 5, 2, 5, 4, 5, 4, 0, 3, 5, 5, 4, 5, 2, 5, 3];
  // The draws differ from scipy's, so the ends agree only to half a point.
  expect(rateInterval(zip(events, among))).toEqual([expect.closeTo(0.16667, 2), expect.closeTo(0.48052, 2)]);
});

// stats.bootstrap((a, b), lambda a, b, axis: (a - b).mean(axis) / 3,
//                 paired=True, method='percentile', n_resamples=200000, rng=1)
test('a difference is resampled by task, in pairs', () => {
  const a = [3, 2, 0, 3, 1, 3, 2, 3, 0, 3, 2, 1, 3, 3, 2, 0, 3, 1, 2, 3];
  const b = [2, 2, 0, 1, 1, 3, 0, 3, 1, 2, 2, 0, 3, 1, 2, 0, 3, 2, 0, 3];
  const interval = bootstrap(zip(a, b), (sample) => sum(sample.map(([one, other]) => one - other)) / 60);
  expect(interval).toEqual([expect.closeTo(0.01667, 2), expect.closeTo(0.28333, 2)]);
});

// stats.binomtest(0, 10).proportion_ci() and stats.binomtest(7, 7).proportion_ci()
test('a rate of none or all is not passed off as certain, however often the tasks were repeated', () => {
  expect(rateInterval([...Array(10).fill([0, 50]), [0, 0]])).toEqual([
    0,
    expect.closeTo(0.30849710781876294, 10),
  ]);
  expect(rateInterval(Array(7).fill([3, 3]))).toEqual([expect.closeTo(0.5903836027749514, 10), 1]);
});

test('one task, or none, gives no interval', () => {
  expect([rateInterval([[1, 2]]), rateInterval([[0, 0]]), rateInterval([])]).toEqual([null, null, null]);
});

// stats.hypergeom.pmf(k, attempts, solved, k).mean()
test.each([
  [1, 0.49333333333333335],
  [2, 0.34],
  [3, 0.26],
  [4, 0.21333333333333332],
])('pass^%i', (k, value) =>
  expect(passPowerK(zip([5, 3, 0, 4, 1], [5, 5, 4, 6, 5]), k)).toBeCloseTo(value, 12),
);

test('pass^k needs k attempts at every task', () => expect(passPowerK(zip([3, 2], [3, 2]), 3)).toBeNull());

// t = stats.contingency.crosstab(x, y).count; e = stats.contingency.expected_freq(t)
// t.trace() / t.sum() and (t.trace() - e.trace()) / (t.sum() - e.trace()), which sklearn's cohen_kappa_score equals
test("agreement and Cohen's kappa", () => {
  expect(agreement(zip('vvvviiivuvivviu', 'vviviivvuviuvii'))).toEqual({
    observed: expect.closeTo(0.7333333333333333, 12),
    kappa: expect.closeTo(0.5555555555555556, 12),
  });
  expect(agreement(zip('vv', 'vv'))).toEqual({ observed: 1, kappa: null });
});

// stats.scoreatpercentile(values, [50, 90])
test('percentiles', () => {
  expect([0.5, 0.9].map((level) => quantile([12, 3, 7, 40, 9, 5], level))).toEqual([
    8,
    expect.closeTo(26, 10),
  ]);
});
