import { isPullRequest } from '../core/contract';
import type { Finding } from '../core/findings/finding';
import { plain } from './plain-text';
import type { RunView } from './run-view';

export function labelOfSeat(view: Pick<RunView, 'seats'>, name: string): string {
  return view.seats.find((seat) => seat.name === name)?.label ?? name;
}

export function raisedBy(view: Pick<RunView, 'seats'>, { seats }: Finding): string {
  return seats.length > 0
    ? seats.map((name) => labelOfSeat(view, name)).join(', ')
    : 'Panda, without a model';
}

/** What has been established about a finding, in a word or two each. */
export function findingTags(finding: Finding): string[] {
  const { state, anchor, reproduction_result: result, claim_check: check } = finding;
  const reproduction = {
    reproduced: 'reproduced',
    not_reproduced: 'not reproduced',
    inconclusive: 'test did not run',
  };
  return [
    state !== 'open' && state,
    finding.fixed_by &&
      { test: 'its test now passes', reviewer: 'a reviewer looked again' }[finding.fixed_by],
    !anchor.verified && 'unverified',
    result && finding.fixed_by !== 'test' && reproduction[result.outcome],
    result?.outcome === 'reproduced' && result.fails_at_base && 'fails without the change too',
    check?.outcome === 'confirmed' && 'confirmed',
    check?.outcome === 'contradicted' && 'disputed',
    finding.needs_decision && 'your decision',
  ].filter((tag) => typeof tag === 'string');
}

/** What came of asking for a finding's test to be run. */
export function reproductionNews(
  { title, reproduction_result: result }: Finding,
  { headline }: RunView,
): string {
  if (result?.outcome === 'reproduced') return `Reproduced: the reviewer's test for "${title}" fails.`;
  if (result?.outcome === 'not_reproduced')
    return `Not reproduced: the reviewer's test for "${title}" passes.`;
  return `The reviewer's test for "${title}" gave no result. ${result?.output ?? headline}`;
}

export type FindingAbility = 'open' | 'dismissed' | 'fixable' | 'reproducible';

/** What the user can do with a finding. A pointer that was not verified never drives a repair. */
export function findingAbilities(view: RunView, finding: Finding): FindingAbility[] {
  if (view.status === 'running') return [];
  const mayRun =
    view.contract.subject.type === 'change' && !isPullRequest(view.contract) && view.status !== 'aborted';
  return abilitiesOf(finding, { mayFix: view.contract.subject.type !== 'plan', mayRun });
}

export function abilitiesOf(
  finding: Finding,
  { mayFix, mayRun }: Record<'mayFix' | 'mayRun', boolean>,
): FindingAbility[] {
  if (finding.state !== 'open') return finding.state === 'dismissed' ? ['dismissed'] : [];
  const untried =
    finding.reproduction !== null &&
    (finding.reproduction_result?.outcome ?? 'inconclusive') === 'inconclusive';
  return [
    'open',
    ...(mayFix && finding.anchor.verified ? ['fixable' as const] : []),
    ...(mayRun && untried ? ['reproducible' as const] : []),
  ];
}

/** Only what can mean something is escaped, since reports are also read as plain text. */
const activePunctuation = new RegExp(
  [
    /[\\`*[\]<>&|~#$@]/,
    /(?<![a-z\d])_|_(?![a-z\d])/,
    // Bare addresses, and what starts a list or underlines a heading.
    /:(?=\/\/)|(?<=www)\./,
    /^[-+=:]|(?<=^\d+)[.)]/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'gim',
);

/** Markdown that shows a model's text as it is: no link, image or HTML, and only its code spans set as code. */
export function inertMarkdown(text: string): string {
  const escaped = (part: string): string => part.replace(activePunctuation, '\\$&').replace(/\r?\n/g, '  \n');
  // A span must stand apart, or its backticks would join a neighbour's and open something else.
  return plain(text)
    .replace(/^[ \t]+/gm, (indent) => '\u00a0'.repeat(indent.length))
    .split(/((?<!`)`[^`\r\n]+`(?!`))/)
    .map((part, index) => (index % 2 === 1 ? part : escaped(part)))
    .join('');
}

function fenced(text: string, language: string): string {
  const code = plain(text);
  const longest = (code.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = '`'.repeat(longest + 1);
  return `${fence}${language}\n${code.trimEnd()}\n${fence}`;
}

/** For a comment thread. */
export function findingMarkdown(finding: Finding): string {
  const {
    title,
    detail,
    reproduction,
    reproduction_result: result,
    claim_check: check,
    dismissal_reason,
  } = finding;
  const language = /\.(\w+)$/.exec(reproduction?.path ?? '')?.[1] ?? '';
  return [
    `**${inertMarkdown(plain(title).replace(/\s+/g, ' ').trim() || 'Untitled')}**`,
    inertMarkdown(detail),
    check && `*A second look:* ${inertMarkdown(check.explanation)}`,
    reproduction && `*Reproduction,* ${inertMarkdown(reproduction.path)}:`,
    reproduction && fenced(reproduction.content, language),
    result?.output && fenced(result.output, 'text'),
    dismissal_reason && `*Dismissed:* ${inertMarkdown(dismissal_reason)}`,
  ]
    .filter(Boolean)
    .join('\n\n');
}
