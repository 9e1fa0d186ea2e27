import { clipped, count, listed } from '../core/wording';
import type { RunView } from './run-view';

type Known = Omit<RunView, 'headline' | 'next'>;

/** One line: is it ready, and if not, why not? */
export function headline(view: Known): string {
  const open = view.findings.filter(({ state }) => state === 'open').length;
  const accepted = view.reviews.filter(({ outcome }) => outcome === 'accept').length;
  const passed = view.gate?.cells.current.passed ?? 0;
  const checks =
    passed > 0
      ? count(passed, 'test passes', 'tests pass')
      : view.gate?.commands.length
        ? 'the checks pass'
        : 'no check was needed';
  const why = firstCause(view);
  switch (view.status) {
    case 'running':
      return view.timeline.findLast(({ finished_at }) => finished_at === null)?.label ?? 'Working';
    case 'awaiting_approval':
      return waiting(view);
    case 'stopped':
      return 'Stopped before a verdict. It can be resumed';
    case 'ready':
      return `Ready: ${checks}, and ${accepted} of ${count(view.contract.review.reviewers.length, 'reviewer')} accepted${view.contract.privacy_mode === 'advisory-summary' ? ' a summary' : ''}`;
    case 'checks_passed':
      return view.unseen_files.length > 0
        ? `Checks passed: ${checks}. The reviewers were not shown ${listed(view.unseen_files, 3)}`
        : `Checks passed: ${checks}. No independent reviewer was asked`;
    case 'advised':
      return view.contract.subject.type === 'question'
        ? count(view.reviews.filter(({ outcome }) => outcome !== 'failed').length, 'answer')
        : `Reviewed: ${open === 0 ? 'no findings' : count(open, 'finding')}`;
    case 'approvable':
      return 'The contract can be approved';
    case 'revise_required':
      return `The contract needs changes: ${why}`;
    case 'incomplete':
      return `Incomplete: ${why}`;
    case 'stale':
      return `Stale: ${why}`;
    case 'aborted':
      return `Aborted: ${why}`;
    case 'repair_required':
    case 'escalate':
      return `Not ready: ${why}`;
  }
}

function waiting({ waiting_on, candidate }: Known): string {
  if (waiting_on === 'consent') return 'Waiting for your consent to send code';
  if (waiting_on === 'approval') return 'The contract waits for your approval';
  return candidate?.standing === 'passed'
    ? 'A change has passed its trial and waits for you'
    : 'An untried change waits for you';
}

/** The first reason, up to where its details begin. */
function firstCause({ reasons }: Known): string {
  const lead = reasons[0]?.message.split(/[.:](?:\s|$)/)[0] ?? '';
  return clipped(
    lead.replace(/^[A-Z](?=[a-z ])(?!anda)/, (letter) => letter.toLowerCase()),
    140,
  );
}
