import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { XMLValidator } from 'fast-xml-parser';
import { expect, test } from 'vitest';
import { markdown } from '../../../src/eval/report/markdown';
import { blindedSample, unitsOf } from '../../../src/eval/report/ratings';
import { buildReport } from '../../../src/eval/report/report';
import { merge } from '../../../src/eval/report/results';
import { writeReport } from '../../../src/eval/report/write-report';
import { temporaryFolder, writeFiles } from '../../support/repository';

const [single, loop] = ['strong_single_agent', 'full_bounded_loop'];
const seat = {
  job: 'implementer',
  name: 'writer',
  backend: 'openai',
  model: 'm',
  effort: null,
  scripted: false,
};
const setup = { panda_version: '1', seats: [seat], max_writes: 3, policy: 'unanimous', threshold: null };
const usage = {
  seat_calls: 2,
  input_tokens: 1500,
  output_tokens: 500,
  cost_usd: 0.5,
  tool_calls: 4,
  test_calls: 3,
  wall_ms: 2000,
};
const audit = {
  ...{
    schema_version: 1,
    task_hash: 'h',
    dataset_revision: 'r1',
    audited_at: '',
    auditor: 'm',
    auditor_kind: 'model',
  },
  ...{
    prompt_alignment: 'aligned',
    coverage: 'adequate',
    notes: '',
    problem: null,
    passing_with_reference: 2,
    failing_at_base: 1,
  },
};
let clock = 1000;

/** `outcome` holds "ready" if the arm claimed that, and "solved" if the hidden tests passed. */
function attempt(arm, task, outcome, { repeat = 1, candidates = [], ...fields }: any = {}) {
  return {
    ...{
      schema_version: 1,
      attempt_id: `a${++clock}`,
      started_at: String(clock),
      parent_id: null,
      shard: '1/1',
    },
    ...{
      trial_id: [arm, task, repeat, fields.setup_hash].join(),
      pair_id: [task, repeat].join(),
      arm,
      task,
      repeat,
    },
    ...{
      task_hash: 'h',
      prompt: 'Mend it',
      prompt_hash: '',
      setup,
      setup_hash: 'first',
      base_commit: null,
      audit,
    },
    ...{ exposure_count: 0, runs: [], usage, infrastructure_failure: null },
    result: {
      claimed_ready: outcome.includes('ready'),
      visible_passed: !outcome.includes('failing'),
      solved: outcome.includes('solved'),
      stalled: outcome.includes('stalled'),
      snapshot: null,
      candidates,
    },
    ...fields,
  };
}

const candidate = (solved, titles, { blocked = titles.length > 0, repair = null } = {}) => ({
  ...{ run_id: 'r', cycle: ++clock, snapshot: 's', diff: '+x', solved, missed: [], repair },
  review: {
    blocked,
    findings: titles.map((title) => ({
      id: title,
      severity: 'major',
      title,
      detail: '',
      path: 'x',
      line: 1,
      quote: 'x',
      repeated: false,
    })),
  },
});

const merged = (attempts) => merge([{ attempts, unreadable: [] }]);
const reportOf = (attempts, ratings = []) => buildReport(merged(attempts), ratings);
const jsonl = (values) => values.map((value) => `${JSON.stringify(value)}\n`).join('');

test('false ready is a share of claims, and the comparison holds baseline successes and failures alike', () => {
  const outcomes = {
    a: ['ready', 'ready solved'],
    b: ['ready failing', 'stalled'],
    c: ['ready solved', 'solved'],
    d: ['ready solved', 'ready'],
  };
  const { headline } = reportOf(
    Object.entries(outcomes).flatMap(([task, [one, other]]) => [
      attempt(single, task, one),
      attempt(loop, task, other),
    ]),
  );
  expect(headline[0]).toMatchObject({
    false_ready: { events: 2, among: 4 },
    false_ready_with_visible_passed: { events: 1, among: 3 },
    versus: null,
  });
  expect(headline[1]).toMatchObject({
    false_ready: { events: 1, among: 2 },
    false_ready_per_attempt: { events: 1, among: 4 },
    solved_but_withheld: { events: 1, among: 2 },
    stalls: { events: 1, among: 4 },
    per_attempt: { tokens: 2000, cost_usd: 0.5, tool_calls: 4, test_calls: 3 },
    cost_per_solved_usd: 1,
    versus: {
      baseline: single,
      false_ready: { value: 0, tasks_more: 1, tasks_fewer: 2 },
      claimed_ready: { value: -0.5 },
      rescued: { events: 1, among: 2 },
      harmed: { events: 1, among: 2 },
    },
  });
});

test('repeating one task does not make a difference significant', () => {
  const attempts = [1, 2, 3, 4, 5, 6, 7, 8].flatMap((repeat) => [
    attempt(single, 'a', 'ready', { repeat }),
    attempt(loop, 'a', 'ready solved', { repeat }),
  ]);
  expect(reportOf(attempts).headline[1].versus).toMatchObject({
    pairs: 8,
    solved: { value: 1, mcnemar_p: 1, interval: null },
  });
});

test('an arm that never claims has no false-ready rate, and an unknown cost is not zero', () => {
  const report = reportOf([
    attempt(loop, 'a', ''),
    attempt(loop, 'b', '', { usage: { ...usage, cost_usd: null } }),
  ]);
  for (const row of [
    '\\*\\*False-ready rate\\*\\*',
    'Cost per attempt',
    'Finding precision \\(rated\\)',
    'False repairs',
  ])
    expect(markdown(report)).toMatch(new RegExp(`\\| ${row} +\\| \\**not measured`));
  expect(markdown(report)).not.toContain('harness');
});

test('blockers and repairs are judged by the hidden tests', () => {
  const candidates = [
    candidate(true, ['wrong']),
    candidate(false, ['right'], { repair: { of_solved: true, regressed: true } }),
    candidate(false, [], { repair: { of_solved: false, regressed: false } }),
    candidate(false, []),
  ];
  expect(reportOf([attempt(loop, 'a', 'ready', { candidates })]).headline[0]).toMatchObject({
    blocker_precision: { events: 1, among: 2 },
    blocker_recall: { events: 1, among: 3 },
    false_blockers: { events: 1, among: 1 },
    false_repairs: { events: 1, among: 2 },
    repair_regressions: { events: 1, among: 2 },
  });
});

test('failures, reruns, old versions of a task and unaudited tasks stay out of the headline', () => {
  const report = reportOf([
    attempt(loop, 'a', '', { result: null, infrastructure_failure: 'Down. ![x](http://a.invalid) | <b>' }),
    attempt(loop, 'a', 'ready'),
    attempt(loop, 'a', 'ready solved'),
    attempt(loop, 'b', 'ready solved', { task_hash: 'old', trial_id: 'old' }),
    attempt(loop, 'b', 'ready'),
    attempt(loop, 'c', 'ready solved', { audit: null }),
  ]);
  expect(report).toMatchObject({
    headline: [{ solved: { events: 0, among: 2 } }],
    research: [{ solved: { events: 1, among: 1 } }],
  });
  expect(report.notes).toEqual([
    expect.stringContaining('1 further result'),
    expect.stringContaining('earlier version'),
  ]);
  expect(markdown(report)).toContain('!\\[x\\](http://a.invalid) \\| \\<b>');
});

test('two panels are compared, never pooled', () => {
  const { headline } = reportOf([
    attempt(loop, 'a', 'ready'),
    attempt(loop, 'a', 'ready solved', { setup_hash: 'second' }),
  ]);
  expect(headline).toMatchObject([
    { attempts: 1 },
    { name: `${loop} (second)`, versus: { baseline: `${loop} (first)`, solved: { value: 1 } } },
  ]);
});

const reviewed = () =>
  merged([
    ...['a', 'b', 'c'].map((task) => attempt(loop, task, '', { candidates: [candidate(false, ['right'])] })),
    attempt(loop, 'd', 'ready', { candidates: [candidate(false, [])] }),
    attempt(loop, 'e', 'solved', { candidates: [candidate(true, ['wrong'])] }),
  ]);

test('a sample takes from every stratum, and shows no arm, seat, severity or outcome', () => {
  const sample: any[] = blindedSample(reviewed().finished, 2);
  expect(sample.map(({ findings }) => findings[0].title).sort()).toEqual(['right', 'wrong']);
  expect(JSON.stringify(sample)).not.toMatch(/loop|writer|major|solved|blocked/);
});

test('ratings are weighted by stratum, and give nothing while a stratum has none', () => {
  const results = reviewed();
  const items = unitsOf(results.finished).flatMap((unit) => unit.items);
  const rate = (index, label, rater = 'one') => ({
    item_id: items[index].item_id,
    rater,
    rater_kind: 'model',
    label,
  });
  expect(buildReport(results, [rate(0, 'valid')]).headline[0]).toMatchObject({
    rated_findings: 1,
    finding_precision: null,
  });
  expect(
    buildReport(results, [
      rate(0, 'valid'),
      rate(3, 'invalid'),
      rate(0, 'valid', 'two'),
      rate(3, 'unsure', 'two'),
    ]),
  ).toMatchObject({
    headline: [
      { finding_precision: 3 / 4, finding_recall: 3 / 4, validated_findings_per_1000_tokens: 3 / 10 },
    ],
    raters: [{ rater: 'one', kind: 'model', ratings: 2 }, { rater: 'two' }],
    agreement: [{ raters: ['one', 'two'], items: 2, observed: 0.5 }],
  });
});

test('shards are merged past a torn line, a missing one is named, and scripted seats are labelled', async () => {
  const folder = temporaryFolder('results');
  const scripted = { ...setup, seats: [{ ...seat, scripted: true }] };
  writeFiles(folder, {
    'one/attempts.jsonl': `${jsonl([attempt(loop, 'a', 'ready', { shard: '1/3', setup: scripted })])}{"schema_ver`,
    'two/attempts.jsonl': jsonl([attempt(loop, 'b', 'ready solved', { shard: '2/3', setup: scripted })]),
  });
  const { report } = await writeReport([folder, path.join(folder, 'one')], folder, undefined);
  expect(report.headline[0].false_ready).toMatchObject({ events: 1, among: 2 });
  expect(report.notes).toEqual([expect.stringContaining('shard 3/3'), expect.stringContaining('line 2')]);
  const [text, svg] = ['report.md', 'chart.svg'].map((name) => readFileSync(path.join(folder, name), 'utf8'));
  for (const content of [text, svg]) expect(content).toContain('Test of the harness');
  expect(XMLValidator.validate(svg)).toBe(true);
});

test.each([
  [{}, /No attempt is recorded/],
  [{ 'attempts.jsonl': '{"schema_version":2}\n' }, /newer Panda/],
  [
    {
      'attempts.jsonl': jsonl([attempt(loop, 'a', '')]),
      'semantic_ratings.jsonl': '\n{"item_id":"x","label":"valid"}',
    },
    /line 2 is not a rating/,
  ],
])('bad input writes no report (%#)', async (files, message) => {
  const folder = temporaryFolder('results');
  writeFiles(folder, files);
  await expect(writeReport([folder], folder, undefined)).rejects.toThrow(message);
  expect(existsSync(path.join(folder, 'report.md'))).toBe(false);
});
