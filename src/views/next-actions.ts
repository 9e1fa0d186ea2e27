import { isPass } from '../core/run/status-rules';
import { count, listed } from '../core/wording';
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
  widen: { label: 'Allow It…', icon: 'unlock', command: 'widen' },
  keep_within: { label: 'Try Again Without It', icon: 'reply', command: 'keepWithin' },
  set_key: { label: 'Set API Key…', icon: 'key', command: 'setKey' },
  check_last_commit: { label: 'Check the Last Commit', icon: 'git-commit', command: 'checkLastCommit' },
  check_branch: { label: 'Check This Branch', icon: 'git-branch', command: 'checkBranch' },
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
  const only = view.wanted?.paths.length === 1 && view.wanted.paths[0]?.split('/').at(-1);
  return view.next.map((id) => ({
    id,
    ...looks[id],
    ...(id === 'apply' && risky ? { label: 'Apply Anyway' } : {}),
    ...(id === 'widen' && only ? { label: `Allow ${only}…` } : {}),
    ...(id === 'resume' && view.status !== 'stopped' ? { label: 'Try Again' } : {}),
    ...(id === 'reject' && view.status === 'stopped' ? { label: 'End Run' } : {}),
  }));
}

const guidance: Partial<Record<NextAction, string>> = {
  apply: 'Your files are unchanged. Read the diff, then accept it or send it back with a note.',
  send_back: 'Your files are unchanged. Send it back with a hint to get another attempt, or reject it.',
  accept_tests:
    'Read the changed tests below. Accept those that you meant. For the others, restore the test and fix the code.',
  set_key: 'Give the right key, and Panda carries on.',
  resume: 'Fix the cause below, then try again.',
  check_last_commit: 'Every change is committed. Panda can check the commits instead.',
  fix_findings: 'Have Panda fix the findings, or dismiss those that are wrong.',
  recheck: 'Fix that in your files, then check again.',
};

/** What to do now, in a sentence. */
export function guidanceOf(view: RunView): string | null {
  const { status, undone, wanted } = view;
  const [first] = view.next;
  if (isPass(status)) return afterPass(view);
  if (status === 'stopped' || !first) return null;
  if (wanted && (first === 'widen' || first === 'keep_within')) {
    const choice =
      first === 'widen'
        ? 'Read that change, then allow it or have the writer do without.'
        : 'No contract can allow that, so have the writer do without.';
    return `Your files are unchanged. The last attempt needs ${listed(wanted.paths, 3)}, which you did not allow. ${choice}`;
  }
  if (status === 'stale' && first === 'recheck')
    return undone?.left.length
      ? 'Open the files that were not restored, and take the change out yourself or keep it. Then check again.'
      : 'Check again to get a verdict on your files as they are now.';
  return guidance[first] ?? null;
}

/** A pass is the moment when people stop reading, so what is still worth a look stands beside it. */
function afterPass({ next, hints, tested_lines: { changed, run } }: RunView): string | null {
  const doubts = [
    ...(run < changed ? [count(changed - run, 'changed line') + ' that no test runs'] : []),
    ...(hints.length > 0 ? [count(hints.length, 'hint')] : []),
  ];
  const sentences = [
    ...(next.includes('undo') ? ['The change is now in your files.'] : []),
    ...(doubts.length > 0 ? [`Worth a look, below: ${doubts.join(', and ')}.`] : []),
  ];
  return sentences.join(' ') || null;
}
