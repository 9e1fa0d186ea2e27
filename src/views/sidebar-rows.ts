import { severities, type Severity } from '../core/findings/finding';
import { clipped } from '../core/wording';
import type { ListedFinding } from './listed-findings';
import { canWriteTests, gapsOf } from './line-text';
import type { Hunk } from './hunks';
import { offeredActions } from './next-actions';
import { phaseProgress } from './phase-progress';
import { costText, usageText } from './phrases';
import type { AttemptView, CandidateView, RunSummary, RunView, SeatView } from './run-view';
import { standing, lookOf, type EditorState, type Tone } from './status-bar';

export interface Row {
  id: string;
  label: string;
  description?: string;
  tooltip?: string;
  /** A codicon and a theme colour. */
  icon?: string;
  color?: string;
  /** Gives the row this file's icon. */
  file?: string;
  /** What a click runs, without the `panda.` prefix. */
  command?: string;
  args?: unknown[];
  context?: string;
  checked?: boolean;
  folded?: boolean;
  children?: Row[];
  finding?: string;
  part?: { path: string; hunk: number | null };
}

export type ProposedFile = CandidateView['files'][number] & {
  kept: boolean;
  conflict: boolean;
  hunks: (Hunk & { kept: boolean })[];
};

/** Where a mark is now, by its key. Null once its code has gone; undefined while that is not known. */
export type PlaceOf = (key: string) => { path: string; line: number } | null | undefined;

const toneColors: Record<Tone, string | undefined> = {
  good: 'testing.iconPassed',
  bad: 'testing.iconFailed',
  attention: 'problemsWarningIcon.foreground',
  busy: undefined,
  plain: undefined,
};

const severityLooks: Record<Severity, Pick<Row, 'label' | 'icon' | 'color'>> = {
  critical: { label: 'Critical', icon: 'error', color: 'problemsErrorIcon.foreground' },
  major: { label: 'Major', icon: 'warning', color: 'problemsWarningIcon.foreground' },
  minor: { label: 'Minor', icon: 'info', color: 'problemsInfoIcon.foreground' },
  nit: { label: 'Nits', icon: 'circle-small-filled', color: 'descriptionForeground' },
};

export function runRows(view: RunView, editor: EditorState): Row[] {
  const { label, icon, tone, headline } = standing(view, editor);
  const phases = phaseProgress(view).map(({ phase, label, state, icon, tone }) => ({
    id: `phase:${phase}`,
    label,
    icon,
    color: toneColors[tone],
    description: { waiting: 'waiting for you', failed: 'failed' }[state as string],
    tooltip: `${label}: ${state}`,
  }));
  const running = view.status === 'running';
  const actions = offeredActions(view)
    .filter(({ id }) => id !== 'stop' && id !== 'edit_contract')
    .map(({ id, label, icon, command }) => ({ id: `next:${id}`, label, icon, command }));
  return [
    {
      id: running ? 'run:working' : 'run:resting',
      folded: !running,
      label,
      description: view.about,
      tooltip: headline,
      icon,
      color: toneColors[tone],
      command: 'showRun',
      children: phases.length > 1 ? phases : [],
    },
    { id: 'next', label: 'Next', children: actions },
    {
      id: 'attempts',
      label: 'Attempts',
      children: view.attempts.length > 1 ? view.attempts.map(attemptRow) : [],
    },
    {
      id: 'seats',
      label: 'Seats',
      description: view.usage.calls > 0 ? usageText(view.usage) : undefined,
      children: view.seats.map(seatRow),
    },
  ].filter((row) => row.id.startsWith('run:') || row.children.length > 0);
}

function attemptRow({ number, label, outcome, passed, shown }: AttemptView): Row {
  return {
    id: `attempt:${number}`,
    label,
    description: shown ? `shown · ${outcome}` : outcome,
    icon: passed ? 'pass' : 'error',
    color: toneColors[passed ? 'good' : 'bad'],
    command: 'showAttempt',
    args: [number],
  };
}

function seatRow(seat: SeatView): Row {
  const icon = { idle: 'circle', working: 'loading~spin', done: 'check', failed: 'close' }[seat.state];
  const cost = (seat.cost_usd !== null || seat.billing === 'subscription') && costText(seat);
  const facts = [seat.state, seat.calls > 0 && `${(seat.duration_ms / 1000).toFixed(1)} s`, cost];
  return {
    id: `seat:${seat.name}`,
    label: seat.label,
    description: facts.filter(Boolean).join(' · '),
    tooltip: `${seat.label}: ${seat.roles.join(', ')}\nModel: ${seat.model}\nCode goes to ${seat.destination}`,
    icon,
    color: toneColors[seat.state === 'failed' ? 'bad' : seat.state === 'done' ? 'good' : 'plain'],
  };
}

function whereNow(
  key: string,
  { path, line_start }: { path: string; line_start: number },
  placeOf: PlaceOf,
): string {
  const place = placeOf(key);
  const name = (place?.path ?? path).split('/').at(-1) ?? '';
  return place === null ? `${name} (outdated)` : `${name}:${place?.line ?? line_start}`;
}

export function findingRows(findings: ListedFinding[], view: RunView | undefined, placeOf: PlaceOf): Row[] {
  const rowOf = ({ finding, open, tags, raised_by, abilities, run }: ListedFinding): Row => {
    const key = `finding:${finding.id}`;
    const where = finding.anchor.verified ? [whereNow(key, finding.anchor, placeOf)] : [];
    const closedIcon =
      finding.state === 'fixed' ? 'pass' : finding.state === 'open' ? 'history' : 'eye-closed';
    return {
      ...(open ? severityLooks[finding.severity] : { icon: closedIcon }),
      id: key,
      label: finding.title,
      description: (open ? [...where, ...tags] : [...tags, ...where]).join(' · '),
      tooltip: [
        finding.title,
        tags.join(' · '),
        clipped(finding.detail, 600),
        `Raised by ${raised_by} in run ${run}`,
      ]
        .filter(Boolean)
        .join('\n\n'),
      context: abilities.join(' '),
      finding: finding.id,
      command: 'openMark',
      args: [key],
    };
  };
  const markRow = (
    key: string,
    label: string,
    icon: string,
    at: { path: string; line_start: number },
  ): Row => {
    return {
      id: key,
      label,
      icon,
      description: whereNow(key, at, placeOf),
      command: 'openMark',
      args: [key],
    };
  };
  const group = (label: string, children: Row[], folded = false): Row[] =>
    children.length > 0 ? [{ id: label, label, description: String(children.length), children, folded }] : [];
  const open = findings.filter((listed) => listed.open);
  const closed = findings.filter((listed) => !listed.open);
  const hints = (view?.hints ?? []).map(({ id, message, path, line }, index): Row => ({
    ...markRow(`hint:${index}`, message, 'eye', { path, line_start: line }),
    ...(id && view?.status !== 'running' && { finding: id, context: 'open' }),
  }));
  const gaps = (view ? gapsOf(view) : []).map((gap): Row => ({
    ...markRow(gap.key, gap.text, gap.kind === 'unrun' ? 'circle-slash' : 'circle-large', gap),
    ...(gap.pin && view && canWriteTests(view) && { finding: gap.key, context: 'untested' }),
  }));
  return [
    ...severities.flatMap((severity) =>
      group(
        severityLooks[severity].label,
        open.filter(({ finding }) => finding.severity === severity).map(rowOf),
        severity === 'nit',
      ),
    ),
    ...group('Hints', hints),
    ...group('Untested', gaps),
    ...group('Closed', closed.map(rowOf), closed.length > 3),
  ];
}

export function anchorRows(view: RunView, placeOf: PlaceOf): Row[] {
  return view.anchors.map((anchor, index) => {
    const key = `anchor:${index}`;
    const label = whereNow(key, anchor, placeOf);
    return { id: key, label, description: anchor.why, icon: 'bookmark', command: 'openMark', args: [key] };
  });
}

export function changeRows(files: ProposedFile[]): Row[] {
  return files.map(({ path, hunks, kept, conflict, status, added, removed }) => {
    const folder = path.split('/').slice(0, -1).join('/');
    const size = status === 'modified' ? `+${added} −${removed}` : status;
    const children = hunks.map((hunk, index): Row => {
      const text = [...hunk.added, ...hunk.removed].find((line) => line.trim() !== '') ?? '';
      return {
        id: `${path}#${index}`,
        label: `Line ${hunk.newStart + 1}`,
        description: clipped(text.trim(), 80),
        checked: hunk.kept,
        part: { path, hunk: index },
        command: 'showFileDiff',
        args: [path, hunk.newStart + 1],
      };
    });
    return {
      // The hunks are read later, and a row that the tree already knows would stay folded over them.
      id: `${path} ${hunks.length}`,
      label: path.split('/').at(-1) ?? path,
      description: [conflict && 'out of date', folder, size].filter(Boolean).join(' · '),
      ...(conflict ? { icon: 'warning', color: toneColors.attention } : {}),
      file: path,
      checked: kept,
      part: { path, hunk: null },
      command: 'showFileDiff',
      args: [path],
      folded: files.length > 5,
      children: children.length > 1 ? children : [],
    };
  });
}

/** `folder` is given where the window has several. */
export function historyRow(run: RunSummary, folder: string | null, now: Date): Row {
  const { icon, tone } = lookOf(run);
  const started = new Date(run.started_at);
  const day =
    started.toDateString() === now.toDateString() ? {} : ({ month: 'short', day: 'numeric' } as const);
  const when = started.toLocaleString(undefined, {
    ...day,
    hour: '2-digit',
    minute: '2-digit',
    hourCycle: 'h23',
  });
  const description = [run.result, when, run.host, folder].filter(Boolean).join(' · ');
  return {
    id: run.id,
    // A long label would push the result out of a narrow sidebar.
    label: clipped(run.about, 26),
    description,
    tooltip: `${run.about}\n${description}\nRun ${run.id}`,
    icon,
    color: toneColors[tone],
    command: 'openRun',
    args: [run.id],
  };
}
