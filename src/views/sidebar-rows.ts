import { severities, type Finding, type Severity } from '../core/findings/finding';
import { clipped } from '../core/wording';
import { findingAbilities, findingTags, raisedBy } from './finding-text';
import { canWriteTests, gapsOf } from './line-text';
import type { Hunk } from './hunks';
import { offeredActions } from './next-actions';
import { phaseProgress } from './phase-progress';
import { costText, usageText } from './phrases';
import type { CandidateView, RunSummary, RunView, SeatView } from './run-view';
import { standing, statusLooks, type EditorState, type Tone } from './status-bar';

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
      description: view.title,
      tooltip: headline,
      icon,
      color: toneColors[tone],
      command: 'showRun',
      children: phases.length > 1 ? phases : [],
    },
    { id: 'next', label: 'Next', children: actions },
    {
      id: 'seats',
      label: 'Seats',
      description: view.usage.calls > 0 ? usageText(view.usage) : undefined,
      children: view.seats.map(seatRow),
    },
  ].filter((row) => row.id.startsWith('run:') || row.children.length > 0);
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

export function findingRows(view: RunView, placeOf: PlaceOf): Row[] {
  const rowOf = (finding: Finding): Row => {
    const key = `finding:${finding.id}`;
    const where = finding.anchor.verified ? [whereNow(key, finding.anchor, placeOf)] : [];
    return {
      ...(finding.state === 'open'
        ? severityLooks[finding.severity]
        : { icon: finding.state === 'dismissed' ? 'eye-closed' : 'pass' }),
      id: key,
      label: finding.title,
      description: [...where, ...findingTags(finding)].join(' · '),
      tooltip: `${finding.title}\n\n${clipped(finding.detail, 600)}\n\nRaised by ${raisedBy(view, finding)}`,
      context: findingAbilities(view, finding).join(' '),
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
  const open = view.findings.filter(({ state }) => state === 'open');
  const hints = view.hints.map(({ id, message, path, line }, index): Row => ({
    ...markRow(`hint:${index}`, message, 'eye', { path, line_start: line }),
    ...(id && view.status !== 'running' && { finding: id, context: 'open' }),
  }));
  const gaps = gapsOf(view).map((gap): Row => ({
    ...markRow(gap.key, gap.text, gap.kind === 'unrun' ? 'circle-slash' : 'circle-large', gap),
    ...(gap.pin && canWriteTests(view) && { finding: gap.key, context: 'untested' }),
  }));
  return [
    ...severities.flatMap((severity) =>
      group(
        severityLooks[severity].label,
        open.filter((finding) => finding.severity === severity).map(rowOf),
        severity === 'nit',
      ),
    ),
    ...group('Hints', hints),
    ...group('Untested', gaps),
    ...group('Closed', view.findings.filter(({ state }) => state !== 'open').map(rowOf), true),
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
  const { label, icon, tone } = statusLooks[run.status];
  const started = new Date(run.started_at);
  const today = started.toDateString() === now.toDateString();
  const when = started.toLocaleString(undefined, today ? { timeStyle: 'short' } : { dateStyle: 'medium' });
  return {
    id: run.id,
    label: run.title,
    description: [label, folder, run.host !== 'editor' && run.host, when].filter(Boolean).join(' · '),
    icon,
    color: toneColors[tone],
    command: 'openRun',
    args: [run.id],
  };
}
