import { anyReason, causeOf } from '../core/reasons';
import { isPass, type RunStatus } from '../core/run/status-rules';
import { clipped, count, listed } from '../core/wording';
import type { RunView } from './run-view';

type Known = Omit<RunView, 'headline' | 'next'>;

const leads: Partial<Record<RunStatus, string>> = {
  ready: 'Ready',
  checks_passed: 'Checks passed',
  revise_required: 'The contract needs changes',
  incomplete: 'Incomplete',
  stale: 'Out of date',
  aborted: 'Aborted',
  repair_required: 'Not ready',
  escalate: 'Not ready',
};

/** One line: is it ready, and if not, why not? */
export function headline(view: Known): string {
  const isReview = view.status === 'advised' && view.contract.subject.type !== 'question';
  const lead = isReview ? 'Reviewed' : leads[view.status];
  if (view.granted && isPass(view.status))
    return `${view.status === 'ready' ? 'Ready' : 'Passed'}. ${headlineDetail(view)}`;
  return lead ? `${lead}: ${headlineDetail(view)}` : headlineDetail(view);
}

/** The headline for a place that shows the status beside it. */
export function headlineDetail(view: Known): string {
  const detail = outcomeOf(view);
  if (!view.granted || !isPass(view.status)) return detail;
  return `${view.granted} ${detail.charAt(0).toUpperCase()}${detail.slice(1)}`;
}

function outcomeOf(view: Known): string {
  const open = view.findings.filter(({ state }) => state === 'open').length;
  const accepted = view.reviews.filter(({ outcome }) => outcome === 'accept').length;
  const passed = view.gate?.cells.current.passed ?? 0;
  const checks =
    passed > 0
      ? count(passed, 'test passes', 'tests pass')
      : view.gate?.commands.length
        ? 'the checks pass'
        : 'no check was needed';
  const unseen =
    view.unseen_files.length > 0 && `The reviewers were not shown ${listed(view.unseen_files, 3)}`;
  switch (view.status) {
    case 'running':
      return view.timeline.findLast(({ finished_at }) => finished_at === null)?.label ?? 'Working';
    case 'awaiting_approval':
      return waiting(view);
    case 'stopped':
      return 'Stopped before a verdict. It can be resumed';
    case 'ready':
      if (accepted === 0) return `${checks}, and no finding of a reviewer blocks it`;
      return `${checks}, and ${accepted} of ${count(view.contract.review.reviewers.length, 'reviewer')} accepted${view.contract.privacy_mode === 'advisory-summary' ? ' a summary' : ''}`;
    case 'checks_passed':
      if (view.unanswered_blockers > 0)
        return `${checks}. ${count(view.unanswered_blockers, 'earlier finding is', 'earlier findings are')} still open`;
      return `${checks}. ${unseen || 'No independent reviewer was asked'}`;
    case 'advised': {
      if (view.contract.subject.type === 'question')
        return count(view.reviews.filter(({ outcome }) => outcome !== 'failed').length, 'answer');
      const found = open === 0 ? 'no findings' : count(open, 'finding');
      return unseen ? `${found}. ${unseen}` : found;
    }
    case 'approvable':
      return 'The contract can be approved';
    case 'revise_required':
    case 'incomplete':
    case 'stale':
    case 'aborted':
    case 'repair_required':
    case 'escalate':
      return clipped(failure(view), 160) + ofAttempt(view);
  }
}

function failure({ reasons, trouble }: Known): string {
  const [first] = reasons;
  if (!first) return '';
  return trouble && anyReason([first], 'retry', 'resume')
    ? trouble.cause
    : causeOf({ ...first, message: first.statement });
}

function ofAttempt({ attempts }: Known): string {
  const shown = attempts.length > 1 ? attempts.find((attempt) => attempt.shown) : undefined;
  return shown ? ` (${shown.label.toLowerCase()})` : '';
}

function waiting(view: Known): string {
  const { waiting_on, candidate } = view;
  if (waiting_on === 'consent') return 'Waiting for your consent to send code';
  if (waiting_on === 'approval') return 'The contract waits for your approval';
  if (candidate?.standing === 'passed') return 'A change has passed its checks in a copy, and waits for you';
  return candidate?.standing === 'untried'
    ? 'An untested change waits for you'
    : `An earlier attempt is shown: ${failure(view)}${ofAttempt(view)}`;
}
