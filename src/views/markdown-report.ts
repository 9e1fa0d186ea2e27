import type { Finding } from '../core/findings/finding';
import { rangeText } from '../core/gate/tested-lines';
import { count, listed } from '../core/wording';
import { standingOf, testRows } from './changed-tests';
import { crossCheckStatements } from './cross-check-text';
import { findingMarkdown, findingTags, inertMarkdown, raisedBy } from './finding-text';
import { gapsOf, linesSummary } from './line-text';
import { cellText, costText, placeOf, usageText } from './phrases';
import type { GateView, ReviewView, RoundView, RunView } from './run-view';
import type { Redacted } from '../core/secrets';

/** A whole run as Markdown. No text from a model or a test can add a link, an image or HTML to it. */
export function markdownReport(view: Redacted<RunView>): string {
  const [nits, findings] = [
    view.findings.filter(({ severity }) => severity === 'nit'),
    view.findings.filter(({ severity }) => severity !== 'nit'),
  ];
  const blocks = [
    `# ${inline(view.headline)}`,
    `${inline(view.title)}\n\nStatus \`${view.status}\`, run \`${view.id}\`, snapshot \`${view.snapshot.slice(0, 12)}\`, against ${inline(view.base.label)}.`,
    ...section('Reasons', list(view.reasons.map(({ code, message }) => `\`${code}\`: ${inline(message)}`))),
    ...section(
      'Changed tests',
      list(
        testRows(view.changed_tests).map((row) =>
          inline(
            `${row.path}:${row.line}: ${row.sentence} (${row.title}, ${standingOf(row)}.) ${row.advice.join(' ')}`,
          ),
        ),
      ),
    ),
    ...section('Your notes to the writer', list(view.standing_notes.map(inline))),
    ...section('Notes', list(view.notes.map(inline))),
    ...section(
      'Checks',
      view.gate
        ? [...list(crossCheckStatements(view.gate).map(({ text }) => inline(text))), ...gateBlocks(view.gate)]
        : [],
    ),
    ...section(
      'Findings',
      findings.flatMap((finding) => findingBlocks(view, finding)),
    ),
    ...section('Nits', list(nits.map((nit) => `${inline(placeOf(nit.anchor))}: ${inline(nit.title)}`))),
    ...section(
      'Hints from code',
      list(view.hints.map(({ path, line, message }) => `${inline(`${path}:${line}`)}: ${inline(message)}`)),
    ),
    ...section('Tested lines', [
      ...linesSummary(view).map(inline),
      ...list(
        gapsOf(view)
          .slice(0, 100)
          .map((gap) => `${inline(rangeText(gap))}: ${inline(gap.text)}`),
      ),
    ]),
    ...section('Where the reviewers agree', list(view.consensus.agree.map(inline))),
    ...section('Where they differ', list(view.consensus.differ.map(inline))),
    ...section('Reviews', [
      ...(view.mean_score === null ? [] : [`Mean score: ${view.mean_score} of 10.`]),
      ...view.reviews.flatMap(reviewBlocks),
    ]),
    ...section(
      'Anchors',
      list(view.anchors.map((anchor) => `${inline(placeOf(anchor))}: ${inline(anchor.why)}`)),
    ),
    ...(view.rounds.length > 1 || view.reviews.length > 1 ? view.rounds.flatMap(roundBlocks) : []),
    ...section(
      'Seats',
      view.seats.length > 0 ? [seatTable(view), `In all: ${inline(usageText(view.usage))}.`] : [],
    ),
  ];
  return `${blocks.join('\n\n')}\n`;
}

function inline(text: string): string {
  return inertMarkdown(text.replace(/\s+/g, ' ').trim());
}

function section(title: string, blocks: string[]): string[] {
  return blocks.length > 0 ? [`## ${title}`, ...blocks] : [];
}

function list(items: string[]): string[] {
  return items.length > 0 ? [items.map((item) => `- ${item}`).join('\n')] : [];
}

function table(head: string[], rows: string[][]): string {
  // A bar ends a cell even inside a code span.
  const row = (cells: string[]): string =>
    `| ${cells.map((cell) => inline(cell.replaceAll('`', "'"))).join(' | ')} |`;
  return [row(head), `|${' --- |'.repeat(head.length)}`, ...rows.map(row)].join('\n');
}

function gateBlocks({ commands, cells, state, red_to_green }: GateView): string[] {
  if (commands.length === 0) return [];
  return [
    table(
      ['Command', 'Exit', 'Passed', 'Failed', 'Skipped'],
      commands.map(({ command, exit_code, passed, failed, skipped }) =>
        [command, exit_code ?? 'none', passed, failed, skipped].map(String),
      ),
    ),
    table(
      [`Cross-check (${state})`, 'Old tests', 'New tests'],
      [
        ['Old code', cellText(cells.baseline), cellText(cells.red_proof)],
        ['New code', cellText(cells.base_tests), cellText(cells.current)],
      ],
    ),
    ...(red_to_green.length > 0
      ? ['Red without the change, green with it:', ...list(red_to_green.slice(0, 50).map(inline))]
      : []),
  ];
}

function findingBlocks(view: RunView, finding: Finding): string[] {
  const facts = [
    `\`${finding.id}\``,
    ...findingTags(finding),
    `raised by ${inline(raisedBy(view, finding))}`,
  ];
  return [
    `### ${finding.severity}: ${inline(placeOf(finding.anchor))}`,
    facts.join(', '),
    findingMarkdown(finding),
  ];
}

function reviewBlocks({
  label,
  outcome,
  summary,
  advice,
  missing_checks,
  criteria,
  score,
}: ReviewView): string[] {
  const titled = (title: string, items: string[] = []): string[] =>
    items.length > 0 ? [`**${title}**`, ...list(items.map(inline))] : [];
  return [
    `### ${inline(label)}: ${outcome}${score === null ? '' : `, ${score} of 10`}`,
    inertMarkdown(summary),
    ...(advice?.recommendation ? [`**Recommendation:** ${inline(advice.recommendation)}`] : []),
    ...titled('Alternatives', advice?.alternatives),
    ...titled('Risks', advice?.risks),
    ...titled('Verification', advice?.verification),
    ...titled(
      'Criteria',
      criteria.map(({ criterion, met, why }) => `${met ? 'Met' : 'Not met'}: ${criterion} ${why}`),
    ),
    ...titled('Missing checks', missing_checks),
  ];
}

function roundBlocks(round: RoundView, index: number): string[] {
  const { cycle, place, summary, reasons, reviews, consensus, changes, tests } = round;
  const files = changes.map(({ path, added, removed }) => `${path} (+${added} -${removed})`);
  const facts = [
    `Changes: ${listed(files, 30) || 'none'}.`,
    ...(tests?.commands ?? []).map(
      ({ command, exit_code, passed, failed, skipped }) =>
        `${command}: exit ${exit_code ?? 'none'}, ${passed} passed, ${failed} failed, ${skipped} skipped.`,
    ),
    tests
      ? `Cross-check: ${tests.cross_check}, ${count(tests.red_to_green.length, 'test')} red without the change.`
      : 'No test was run.',
    ...reviews.map(
      ({ label, outcome, findings }) => `${label}: ${outcome}, ${count(findings.length, 'finding')}`,
    ),
    ...consensus.agree.map((point) => `Agreed: ${point}`),
    ...consensus.differ.map((point) => `Disputed: ${point}`),
  ];
  return [
    `## Round ${index + 1}: attempt ${cycle}, in the ${place === 'scratch' ? 'scratch copy' : 'workspace'}`,
    `Snapshot \`${round.snapshot.slice(0, 12)}\`. Preset: ${inline(round.preset)}.`,
    ...(summary ? [inline(summary)] : []),
    ...list([...reasons.map(({ code, message }) => `\`${code}\`: ${inline(message)}`), ...facts.map(inline)]),
  ];
}

function seatTable({ seats }: RunView): string {
  return table(
    ['Seat', 'Model', 'Sent to', 'Files sent', 'Calls', 'Tokens', 'Cost', 'Seconds'],
    seats.map((seat) =>
      [
        seat.label,
        seat.answered_by.join(', ') || seat.model,
        seat.destination,
        seat.sent_paths.length,
        seat.calls,
        seat.input_tokens + seat.output_tokens,
        costText(seat),
        (seat.duration_ms / 1000).toFixed(1),
      ].map(String),
    ),
  );
}
