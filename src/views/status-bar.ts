import { mayWrite } from '../core/contract';
import { undoneText } from '../core/decide/staleness';
import type { Phase } from '../core/run/events';
import { isPass, type RunStatus } from '../core/run/status-rules';
import { listed } from '../core/wording';
import { headlineDetail } from './headline';
import type { RunView } from './run-view';

export type Tone = 'good' | 'bad' | 'attention' | 'busy' | 'plain';

export interface StatusLook {
  label: string;
  /** A codicon. */
  icon: string;
  tone: Tone;
}

export const statusLooks: Record<RunStatus, StatusLook> = {
  running: { label: 'Running', icon: 'loading~spin', tone: 'busy' },
  awaiting_approval: { label: 'Waiting for you', icon: 'bell-dot', tone: 'attention' },
  stopped: { label: 'Stopped', icon: 'debug-pause', tone: 'plain' },
  ready: { label: 'Ready', icon: 'pass-filled', tone: 'good' },
  checks_passed: { label: 'Checks passed', icon: 'pass', tone: 'good' },
  advised: { label: 'Reviewed', icon: 'comment-discussion', tone: 'plain' },
  approvable: { label: 'Approvable', icon: 'law', tone: 'good' },
  repair_required: { label: 'Not ready', icon: 'error', tone: 'bad' },
  escalate: { label: 'Needs you', icon: 'warning', tone: 'attention' },
  stale: { label: 'Out of date', icon: 'history', tone: 'attention' },
  aborted: { label: 'Rejected', icon: 'circle-slash', tone: 'plain' },
  revise_required: { label: 'Contract needs work', icon: 'warning', tone: 'attention' },
  incomplete: { label: 'Incomplete', icon: 'warning', tone: 'attention' },
};

export const nothingToCheck = 'Nothing to check';

export function lookOf({ status, result }: Pick<RunView, 'status' | 'result'>): StatusLook {
  return result === nothingToCheck
    ? { label: result, icon: 'info', tone: 'plain' }
    : { ...statusLooks[status], label: result };
}

const activities: Record<Phase, string> = {
  research: 'Researching',
  contract: 'Drafting contract',
  write: 'Writing',
  checks: 'Checking',
  review: 'Reviewing',
  apply: 'Applying',
  verdict: 'Concluding',
};

const waits = {
  consent: { label: 'Allow sending code', headline: 'Nothing has been sent to a seat yet.' },
  approval: { label: 'Approve contract', headline: 'Nothing is run or written until you approve it.' },
  apply: { label: 'Review change' },
};

/** What the editor knows about the workspace and the journal does not. */
export interface EditorState {
  /** Files with typing that is not on disk, and so not in any snapshot. */
  unsaved: string[];
  /** Files of the candidate that have changed since it was written. */
  conflicts: string[];
}

function asSentence(text: string): string {
  return text.replace(/^[a-z](?=[a-z]* )/, (letter) => letter.toUpperCase()).replace(/[^.…?!]$/, '$&.');
}

/** How a run stands at this moment, for the status bar, the sidebar and the page alike. */
export function standing(view: RunView, editor: EditorState): StatusLook & { headline: string } {
  const look = {
    ...lookOf(view),
    headline: asSentence(headlineDetail(view)),
  };
  if (view.status === 'running') {
    const cycle = view.cycle > 0 && mayWrite(view.contract);
    const progress = cycle
      ? ` · attempt ${view.cycle}/${view.contract.limits.cycles + view.standing_notes.length}`
      : '';
    const working = view.seats.filter(({ state }) => state === 'working').map(({ label }) => label);
    const headline = working.length > 0 ? `Waiting for ${listed(working)}…` : `${view.headline}…`;
    return { ...look, label: activities[view.phase] + progress, headline };
  }
  if (view.status === 'stopped') return { ...look, headline: 'Resume carries on from where it was.' };
  if (view.candidate && editor.conflicts.length > 0) {
    const headline = `The proposed change is out of date: ${listed(editor.conflicts)} changed since it was written.`;
    return { ...statusLooks.stale, headline };
  }
  if (view.waiting_on === 'approval' && view.wanted) {
    const headline = `The contract now also allows ${listed(view.approval.widened)}. Approve it, and the attempt is tested.`;
    return { ...look, ...waits.approval, headline };
  }
  if (view.status === 'awaiting_approval' && view.waiting_on) return { ...look, ...waits[view.waiting_on] };
  if (isPass(view.status) && editor.unsaved.length > 0) {
    const headline = `It passed, but there is unsaved typing in ${listed(editor.unsaved)}. Save it and check again.`;
    return { ...statusLooks.stale, headline };
  }
  if (view.status === 'repair_required' && view.reasons.length > 1)
    return {
      ...look,
      headline: `${look.headline} There ${view.reasons.length > 2 ? 'are more reasons' : 'is one more reason'}.`,
    };
  if (view.undone && view.status === 'stale')
    return { ...look, icon: 'discard', headline: undoneText(view.undone) };
  const isOpen = view.findings.some((finding) => finding.state === 'open');
  return view.status === 'advised' && isOpen
    ? { ...look, headline: 'This is advice. Nothing was changed.' }
    : look;
}
