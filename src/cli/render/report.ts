import path from 'node:path';
import { rangeText } from '../../core/gate/tested-lines';
import { reportFiles } from '../../core/run/report-files';
import { statusRules } from '../../core/run/status-rules';
import { clipped, count, firstSentence, listed } from '../../core/wording';
import { crossCheckStatements } from '../../views/cross-check-text';
import { gapsOf, linesSummary } from '../../views/line-text';
import { placeOf, usageText } from '../../views/phrases';
import type { GateView, NextAction, ReviewView, RunView } from '../../views/run-view';
import { changedTestLines } from './changed-tests';
import { contractText } from './contract';
import { findingBlocks } from './findings';
import type { Style } from './style';
import { indented, plain } from './style';
import type { Redacted } from '../../core/secrets';

/** A run for a person at a terminal. The verdict comes last, where the eye is. */
export function reportText(view: Redacted<RunView>, style: Style): string {
  const section = (title: string, lines: string[], gap = '\n'): string[] =>
    lines.length > 0 ? [`${style.bold(title)}\n${indented(lines.join(gap))}`] : [];
  const showsContract =
    view.approval.preview !== null && !view.approval.approved && view.status !== 'aborted';
  const advice = view.goal === 'advice' && view.contract.subject.type !== 'change';
  const others = view.rounds.filter(
    ({ snapshot, reasons }) => snapshot !== view.snapshot && reasons.length > 0,
  );
  return [
    ...(showsContract ? [contractText(view, style)] : []),
    ...section(
      'Anchors',
      advice
        ? view.anchors.map((anchor) => `${style.accent(plain(placeOf(anchor)))}  ${plain(anchor.why)}`)
        : [],
    ),
    ...section(
      'Other attempts',
      others.flatMap(({ cycle, reasons }) =>
        reasons.map(({ message }) => plain(`Attempt ${cycle}: ${message}`)),
      ),
    ),
    ...section('Your notes to the writer', view.standing_notes.map(plain)),
    ...section('Checks', view.gate ? gateLines(view.gate, view.reasons, style) : []),
    ...section('Changed tests', changedTestLines(view, style)),
    ...section(
      'Reviews',
      view.reviews.map((review) => reviewText(review, style)),
      advice ? '\n\n' : '\n',
    ),
    ...section('They agree', advice ? view.consensus.agree.map(plain) : []),
    ...section('They differ', advice ? view.consensus.differ.map(plain) : []),
    ...section('Findings', findingBlocks(view, style), '\n\n'),
    ...section(
      'Hints from code',
      view.hints.map(
        ({ id, path: file, line, message }) =>
          `${style.accent(plain(`${file}:${line}`))}  ${plain(message)}${id ? style.dim(` (${id})`) : ''}`,
      ),
    ),
    ...section('Tested lines', [...linesSummary(view).map(plain), ...gapLines(view, style)]),
    ...section('Notes', [
      ...view.notes.map(plain),
      ...(view.mean_score === null ? [] : [`Mean score: ${view.mean_score} of 10.`]),
    ]),
    verdictText(view, style),
    ...section('Next', nextLines(view, style)),
    style.dim(
      plain(
        [
          `Run ${view.id}`,
          ...(view.usage.calls > 0 ? [usageText(view.usage)] : []),
          path.join(view.directory, reportFiles.summary),
        ].join(' · '),
      ),
    ),
  ].join('\n\n');
}

const shownGaps = 15;

function gapLines(view: RunView, style: Style): string[] {
  const gaps = gapsOf(view);
  const more =
    gaps.length > shownGaps ? [style.dim(`${gaps.length - shownGaps} more are in the report.`)] : [];
  return [
    ...gaps.slice(0, shownGaps).map((gap) => `${style.accent(plain(rangeText(gap)))}  ${plain(gap.text)}`),
    ...more,
  ];
}

export function verdictText(view: RunView, style: Style): string {
  const colours = { pass: style.good, answered: style.good, open: style.warn, failed: style.bad };
  const colour = colours[statusRules[view.status].outcome];
  const against =
    view.contract.subject.type === 'change' && view.goal !== 'contract' ? `, against ${view.base.label}` : '';
  const change = view.candidate?.files.map((file) => file.path);
  const lines = [
    ...view.reasons.map((reason) =>
      `${colour(reason.code)}  ${plain(beyond(view.headline, reason))}`.trimEnd(),
    ),
    ...(change
      ? [
          plain(
            `${view.candidate?.standing === 'not_ready' ? `Attempt ${view.candidate.attempt}, not ready,` : 'The change'} touches ${listed(change)}. It has not been applied.`,
          ),
        ]
      : []),
    ...(view.applied.length > 0 ? [plain(`Applied: ${listed(view.applied, 10)}.`)] : []),
  ];
  return [
    `${colour(style.bold(plain(view.headline)))} ${style.dim(plain(`(${view.status}${against})`))}`,
    ...lines.map((line) => indented(line)),
  ].join('\n');
}

/** What a reason adds to the headline. */
function beyond(headline: string, { statement, message }: RunView['reasons'][number]): string {
  const said = [statement, firstSentence(statement)].find((part) => headline.includes(part.slice(1, -1)));
  return message.slice(said?.length ?? 0).trim();
}

function gateLines(gate: GateView, reasons: RunView['reasons'], style: Style): string[] {
  const { commands, tests } = gate;
  if (commands.length === 0) return [];
  const failures = tests.filter(({ status, message }) => status === 'failed' && message).slice(0, 3);
  const lines = commands.flatMap(({ command, exit_code, fault, passed, failed, skipped, excerpt }) => {
    const good = exit_code === 0 && !fault && failed === 0;
    const counts =
      passed + failed + skipped > 0
        ? `${passed} passed, ${failed} failed, ${skipped} skipped`
        : `exit code ${exit_code ?? 'none'}`;
    const output =
      !good && failures.length === 0 && excerpt.trim()
        ? [indented(style.dim(plain(excerpt.trim().split('\n').slice(-15).join('\n'))))]
        : [];
    return [`${good ? style.good('✓') : style.bad('✗')} ${plain(command)}  ${style.dim(counts)}`, ...output];
  });
  // These failed in another run than the commands above, which may all have passed.
  const originals = new Set(reasons.find(({ code }) => code === 'original_tests_fail')?.tests);
  for (const { id, file, line, message = '' } of failures) {
    const version = originals.has(id) ? style.dim(' (as it was before the change)') : '';
    const place =
      file && (line || !id.includes(file)) ? ` ${style.accent(plain(line ? `${file}:${line}` : file))}` : '';
    lines.push(
      `${style.bad('✗')} ${plain(id)}${place}${version}`,
      indented(style.dim(plain(clipped(message.trim().split('\n').slice(0, 8).join('\n'), 600)))),
    );
  }
  const colour = (good: boolean | null): Style['dim'] =>
    good === null ? style.dim : good ? style.good : style.bad;
  return [...lines, '', ...crossCheckStatements(gate).map(({ text, good }) => colour(good)(plain(text)))];
}

function reviewText(
  { label, outcome, summary, advice, missing_checks, criteria, score, findings }: ReviewView,
  style: Style,
): string {
  const colour = outcome === 'accept' ? style.good : outcome === 'revise' ? style.warn : style.bad;
  const titled = (title: string, items: string[] = []): string[] =>
    items.map((item) => `${style.dim(`${title}:`)} ${plain(item)}`);
  const facts = [
    ...(findings.length > 0 ? [count(findings.length, 'finding')] : []),
    ...(score === null ? [] : [`${score} of 10`]),
  ];
  const body = [
    plain(summary),
    ...titled('Recommends', advice?.recommendation ? [advice.recommendation] : []),
    ...titled('Alternative', advice?.alternatives),
    ...titled('Risk', advice?.risks),
    ...titled('Verify', advice?.verification),
    ...titled(
      'Not met',
      criteria.filter(({ met }) => !met).map(({ criterion, why }) => `${criterion} ${why}`),
    ),
    ...titled('Missing check', missing_checks),
  ];
  return [
    `${plain(label)}: ${[colour(outcome), ...facts].join(', ')}`,
    ...body.filter(Boolean).map((line) => indented(line)),
  ].join('\n');
}

/** The plan's file as the next command must name it. */
function planArgument({ contract: { subject }, folder }: RunView): string | null {
  if (subject.type !== 'plan' || subject.plan.path === null) return null;
  if (subject.plan.outside) return 'FILE';
  const file = path.posix.relative(`/${folder}`, `/${subject.plan.path}`);
  return /^[\p{L}\p{N}_@./-]+$/u.test(file) ? file : `'${file.replaceAll("'", String.raw`'\''`)}'`;
}

function nextLines(view: RunView, style: Style): string[] {
  const { id, next, candidate, status } = view;
  const plan = planArgument(view);
  const shown = view.attempts.find((each) => each.shown);
  const attempt = shown && !shown.best ? ` --attempt ${shown.number}` : '';
  const commands: Partial<Record<NextAction, [string, string]>> = {
    consent: [`resume ${id} --privacy-mode full-context`, 'let the seats see the code'],
    approve: [`resume ${id}`, 'approve the contract (add --yes where there is no terminal)'],
    apply: [
      `apply ${id}${attempt}`,
      `apply ${candidate?.standing === 'passed' ? 'the change' : 'it anyway'} ("panda inspect ${id}${attempt} --diff" shows it)`,
    ],
    send_back: [`resume ${id}${attempt} --send-back "…"`, 'get another attempt, with a hint'],
    widen: [
      `resume ${id} --widen`,
      `approve a contract that allows it ("panda inspect ${id} --attempt ${view.wanted?.attempt ?? 1} --diff" shows it)`,
    ],
    keep_within: [`resume ${id} --keep-within`, 'have the writer try again without it'],
    check_last_commit: ['check --base HEAD~1', 'check the last commit'],
    check_branch: ['check --fork-point', 'check this branch'],
    accept_tests: [
      `resume ${id} --accept-test-changes`,
      'accept all the changed tests (--accept-test ID accepts one)',
    ],
    accept_flaky_tests: [`resume ${id} --accept-flaky-tests`, 'accept the flaky tests for this project'],
    accept_baseline_failures: [
      `resume ${id} --allow-baseline-failures`,
      'tolerate what already failed before the change',
    ],
    waive_weak_evidence: [`resume ${id} --allow-weak-evidence`, 'waive this cause for this project'],
    fix_findings: [`dismiss FINDING ${id} --reason "…"`, 'dismiss a finding that is wrong'],
    resume: [`resume ${id}`, status === 'stopped' ? 'carry on' : 'try again once the cause is mended'],
    undo: [`undo ${id}`, 'take the change back'],
    stop: [`abort ${id}`, 'end the run'],
    ...(status === 'stale' && { recheck: [`resume ${id}`, 'check the workspace as it is now'] }),
    ...(plan && { draft_contract: [`run --plan ${plan}`, 'draft a contract from the plan'] }),
    ...(status === 'awaiting_approval' && { reject: [`abort ${id}`, 'reject it'] }),
  };
  const lines = next.flatMap((action) => (commands[action] ? [commands[action]] : []));
  const width = Math.max(0, ...lines.map(([command]) => command.length));
  return lines.map(([command, effect]) => `${plain(`panda ${command.padEnd(width)}`)}  ${style.dim(effect)}`);
}
