import { count } from '../../core/wording';
import { definitions } from './definitions';
import type { Difference } from './figures';
import { harnessLabel, intervalText, notMeasured, percent, shareText, shown } from './format';
import type { Report, Series } from './report';

export const sections = [
  { key: 'headline', title: 'Audited tasks', chartFile: 'chart.svg' },
  {
    key: 'research',
    title: 'Research: unaudited tasks, not headline figures',
    chartFile: 'chart-research.svg',
  },
] as const;

type Row<Item> = [label: string, cell: (item: Item) => string];

const fixed = (digits: number) => (value: number) => value.toFixed(digits);
const dollars = (value: number): string => `$${value.toFixed(value < 1 ? 4 : 2)}`;
const points = (value: number): string => `${value > 0 ? '+' : ''}${(100 * value).toFixed(1)}`;

const outcomeRows: Row<Series>[] = [
  ['**False-ready rate**', (s) => `**${shareText(s.false_ready)}**`],
  ['95% interval', (s) => intervalText(s.false_ready)],
  ['False ready, of all attempts', (s) => shareText(s.false_ready_per_attempt)],
  ['False ready, visible tests passing', (s) => shareText(s.false_ready_with_visible_passed)],
  ['Claimed ready', (s) => shareText(s.claimed_ready)],
  ['**Solve rate**', (s) => `**${shareText(s.solved)}**`],
  ['95% interval', (s) => intervalText(s.solved)],
  ['Solved but withheld', (s) => shareText(s.solved_but_withheld)],
  ['Tasks', (s) => String(s.tasks)],
];

const reviewRows: Row<Series>[] = [
  ['Finding precision (rated)', (s) => shown(s.finding_precision, percent)],
  ['Finding recall (rated)', (s) => shown(s.finding_recall, percent)],
  ['Findings rated', (s) => String(s.rated_findings)],
  ['Blocker precision', (s) => shareText(s.blocker_precision)],
  ['Blocker recall', (s) => shareText(s.blocker_recall)],
  ['False blockers', (s) => shareText(s.false_blockers)],
  ['False repairs', (s) => shareText(s.false_repairs)],
  ['Repair regressions', (s) => shareText(s.repair_regressions)],
  ['Stalls', (s) => shareText(s.stalls)],
];

const costRows: Row<Series>[] = [
  ['Latency, median (s)', (s) => shown(s.latency_seconds.median, fixed(1))],
  ['Latency, 90th percentile (s)', (s) => shown(s.latency_seconds.p90, fixed(1))],
  ['Cost per attempt', (s) => shown(s.per_attempt.cost_usd, dollars)],
  ['Cost per solved attempt', (s) => shown(s.cost_per_solved_usd, dollars)],
  ['Tokens per attempt', (s) => shown(s.per_attempt.tokens, fixed(0))],
  ['Seat calls per attempt', (s) => shown(s.per_attempt.seat_calls, fixed(1))],
  ['Tool calls per attempt', (s) => shown(s.per_attempt.tool_calls, fixed(1))],
  ['Test runs per attempt', (s) => shown(s.per_attempt.test_calls, fixed(1))],
  ['Validated findings per 1,000 tokens', (s) => shown(s.validated_findings_per_1000_tokens, fixed(3))],
];

type Versus = NonNullable<Series['versus']>;

const differenceRows = (label: string, of: (versus: Versus) => Difference): Row<Versus>[] => [
  [`**${label}, difference (points)**`, (v) => shown(of(v).value, points)],
  ['95% interval', (v) => intervalText(of(v), points)],
  ['Tasks with more / fewer', (v) => `${of(v).tasks_more} / ${of(v).tasks_fewer}`],
  ['Exact McNemar p', (v) => of(v).mcnemar_p.toPrecision(3)],
];

const comparisonRows: Row<Versus>[] = [
  ['Baseline', (v) => v.baseline],
  ['Pairs', (v) => `${v.pairs} on ${count(v.tasks, 'task')}`],
  ...differenceRows('False ready', (v) => v.false_ready),
  ['Claimed ready, difference (points)', (v) => shown(v.claimed_ready.value, points)],
  ...differenceRows('Solved', (v) => v.solved),
  ['Baseline failures solved', (v) => shareText(v.rescued)],
  ['Baseline successes lost', (v) => shareText(v.harmed)],
];

export function markdown(report: Report): string {
  const blocks = [
    '# Panda evaluation',
    report.harness_test && `> **${harnessLabel}**`,
    report.headline.length === 0 && `Headline figures: ${notMeasured}. No audited task has a result.`,
    report.notes.map((note) => `- ${inline(note)}`).join('\n'),
    ...sections.flatMap(({ key, title, chartFile }) => figureBlocks(report[key], title, chartFile)),
    ...ratingBlocks(report),
    ...provenanceBlocks(report),
    '## Definitions',
    definitions.map((text) => `- ${text}`).join('\n'),
  ];
  return `${blocks.filter(Boolean).join('\n\n')}\n`;
}

function figureBlocks(all: Series[], title: string, chartFile: string): string[] {
  if (all.length === 0) return [];
  const passRows = Array.from(
    { length: Math.max(...all.map(({ pass_k }) => pass_k.length)) },
    (_, index): Row<Series> => [`pass^${index + 1}`, (s) => shown(s.pass_k[index]?.value ?? null, percent)],
  );
  const compared = all.flatMap(({ name, scripted, versus }) => (versus ? { name, scripted, ...versus } : []));
  return [
    `## ${title}`,
    `![False-ready and solve rates by arm](${chartFile})`,
    byArm(all, [...outcomeRows, ...passRows]),
    '### Against the baseline',
    compared.length > 0
      ? byArm(compared, comparisonRows)
      : 'Not measured: no two arms finished the same trial.',
    '### Reviews and repairs',
    byArm(all, reviewRows),
    '### Time and cost',
    byArm(all, costRows),
  ];
}

function ratingBlocks({ raters, agreement }: Report): string[] {
  const pairs = agreement.map(({ raters: names, items, observed, kappa }) => [
    names.join(' and '),
    String(items),
    percent(observed),
    shown(kappa, fixed(2)),
  ]);
  return [
    '## Ratings',
    raters.length > 0
      ? table(
          ['Rater', 'Kind', 'Ratings'],
          raters.map(({ rater, kind, ratings }) => [rater, kind, String(ratings)]),
        )
      : 'No finding is rated. `panda eval report --sample N` exports a blinded sample.',
    pairs.length > 0
      ? table(['Raters', 'Shared findings', 'Agreement', "Cohen's kappa"], pairs)
      : `Agreement: ${notMeasured}.`,
  ];
}

function provenanceBlocks({ setups, audits, infrastructure_failures: failures }: Report): (string | false)[] {
  const seats = ({ seats: all }: Report['setups'][number]): string =>
    all
      .map(
        ({ job, name, model, effort, scripted }) =>
          `${job}: ${name} (${[model, effort, scripted && 'scripted'].filter(Boolean).join(', ')})`,
      )
      .join('; ');
  return [
    '## What ran',
    table(
      ['Set-up', 'Panda', 'Seats', 'Writes allowed', 'Policy'],
      setups.map((setup) => [
        setup.setup_hash.slice(0, 6),
        setup.panda_version,
        seats(setup),
        String(setup.max_writes),
        `${setup.policy} ${setup.threshold ?? ''}`,
      ]),
    ),
    table(
      ['Auditor', 'Kind', 'Data set revision', 'Tasks'],
      audits.map(({ auditor, kind, dataset_revision, tasks }) => [
        auditor,
        kind,
        dataset_revision,
        String(tasks),
      ]),
    ),
    failures.length > 0 &&
      `${count(failures.length, 'attempt')} ended in an infrastructure failure, which no figure counts:`,
    table(
      ['Task', 'Arm', 'Has a result since', 'Cause'],
      failures.map(({ task, arm, made_up, cause }) => [task, arm, made_up ? 'yes' : 'no', cause]),
    ),
  ];
}

function byArm<Item extends Pick<Series, 'name' | 'scripted'>>(
  items: Item[],
  rows: Row<NoInfer<Item>>[],
): string {
  return table(
    ['', ...items.map(({ name, scripted }) => (scripted ? `${name} (scripted)` : name))],
    rows.map(([label, cell]) => [label, ...items.map(cell)]),
  );
}

/** Padded, so that it reads in a terminal too. Empty without rows. */
function table(head: string[], rows: string[][]): string {
  if (rows.length === 0) return '';
  const [top = [], ...body] = [head, ...rows].map((row) => row.map(inline));
  const widths = top.map((title, column) =>
    Math.max(3, title.length, ...body.map((row) => row[column]?.length ?? 0)),
  );
  const line = (row: string[]): string =>
    `| ${row.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join(' | ')} |`;
  return [top, widths.map((width) => '-'.repeat(width)), ...body].map(line).join('\n');
}

/** Causes and names come from seats and files, and must not become links, images or HTML. */
function inline(text: string): string {
  return text
    .replace(/\s+/g, ' ')
    .replace(/[\\|<[\]`]/g, '\\$&')
    .trim();
}
