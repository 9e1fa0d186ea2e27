import type { NextAction, RunView } from './run-view';

interface ActionLook {
  label: string;
  icon: string;
  /** The editor's command, without its `panda.` prefix. */
  command: string;
}

const looks = {
  consent: { label: 'Allow Sending Code…', icon: 'send', command: 'consent' },
  approve: { label: 'Approve', icon: 'check', command: 'approve' },
  edit_contract: { label: 'Edit Contract', icon: 'edit', command: 'showRun' },
  apply: { label: 'Accept', icon: 'check', command: 'accept' },
  send_back: { label: 'Send Back…', icon: 'reply', command: 'sendBack' },
  reject: { label: 'Reject', icon: 'close', command: 'reject' },
  accept_tests: { label: 'Accept Changed Tests…', icon: 'verified', command: 'acceptTests' },
  accept_flaky_tests: { label: 'Accept Flaky Tests', icon: 'check', command: 'acceptFlakyTests' },
  accept_baseline_failures: {
    label: 'Tolerate Old Failures',
    icon: 'check',
    command: 'acceptBaselineFailures',
  },
  waive_weak_evidence: { label: 'Waive Weak Evidence…', icon: 'check', command: 'waiveWeakEvidence' },
  fix_findings: { label: 'Fix Findings…', icon: 'wand', command: 'fixFindings' },
  draft_contract: { label: 'Draft Contract', icon: 'law', command: 'draftContract' },
  resume: { label: 'Resume', icon: 'debug-continue', command: 'resume' },
  recheck: { label: 'Check Again', icon: 'refresh', command: 'recheck' },
  undo: { label: 'Undo', icon: 'discard', command: 'undo' },
  stop: { label: 'Stop', icon: 'debug-stop', command: 'stop' },
} as const satisfies Record<NextAction, ActionLook>;

export type ActionCommand = (typeof looks)[NextAction]['command'];

export interface OfferedAction extends ActionLook {
  id: NextAction;
  command: ActionCommand;
}

export const allActions = Object.keys(looks) as NextAction[];

export function offeredActions(view: RunView): OfferedAction[] {
  const risky = view.candidate !== null && view.candidate.standing !== 'passed';
  return view.next.map((id) => ({
    id,
    ...looks[id],
    ...(id === 'apply' && risky ? { label: 'Apply Anyway' } : {}),
    ...(id === 'reject' && view.status === 'stopped' ? { label: 'End Run' } : {}),
  }));
}
