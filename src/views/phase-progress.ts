import { mayWrite } from '../core/contract';
import { anyReason } from '../core/reasons';
import type { Phase } from '../core/run/events';
import type { RunView } from './run-view';
import type { Tone } from './status-bar';

export interface PhaseProgress {
  phase: Phase;
  label: string;
  state: 'done' | 'active' | 'waiting' | 'failed' | 'pending';
  icon: string;
  tone: Tone;
}

const labels = {
  research: 'Research',
  contract: 'Contract',
  write: 'Write',
  checks: 'Checks',
  review: 'Review',
  apply: 'Apply',
};
type ShownPhase = keyof typeof labels;

const looks = {
  done: { icon: 'check', tone: 'good' },
  active: { icon: 'loading~spin', tone: 'busy' },
  waiting: { icon: 'circle-filled', tone: 'attention' },
  failed: { icon: 'close', tone: 'bad' },
  pending: { icon: 'circle', tone: 'plain' },
} as const;

/** The phases that this run's contract calls for, and how far each has come. */
export function phaseProgress(view: RunView): PhaseProgress[] {
  const { contract } = view;
  const judges = view.goal === 'verdict';
  const expected: Record<ShownPhase, boolean> = {
    research: contract.researcher !== null,
    contract: contract.needs_approval || view.goal === 'contract',
    write: judges && contract.write.first_draft,
    checks: judges,
    review: view.goal !== 'contract' && contract.review.reviewers.length > 0,
    apply: judges && mayWrite(contract),
  };
  return (Object.keys(labels) as ShownPhase[])
    .filter((phase) => expected[phase] || view.timeline.some((step) => step.phase === phase))
    .map((phase) => {
      const state = stateOf(phase, view);
      return { phase, label: labels[phase], state, ...looks[state] };
    });
}

function stateOf(phase: ShownPhase, view: RunView): PhaseProgress['state'] {
  const steps = view.timeline.filter((step) => step.phase === phase);
  if (view.status === 'running' && view.phase === phase) return 'active';
  if (view.waiting_on === 'approval' && phase === 'contract') return 'waiting';
  if (view.waiting_on === 'apply' && phase === 'apply') return 'waiting';
  if (!steps.at(-1)?.finished_at || steps.at(-1)?.interrupted) return 'pending';
  switch (phase) {
    case 'research':
      return view.anchors.length === 0 || anyReason(view.reasons, 'fails', 'research') ? 'failed' : 'done';
    case 'contract':
      return ['aborted', 'revise_required'].includes(view.status) && !view.approval.approved
        ? 'failed'
        : 'done';
    case 'checks':
      if (!view.gate) return 'pending';
      return Object.values(view.gate.cells).some((cell) => cell.good === false) ? 'failed' : 'done';
    case 'review':
      return reviewState(view);
    case 'apply':
      return view.applied.length > 0 ? 'done' : 'pending';
    case 'write':
      return view.rounds.length > 0 ? 'done' : 'failed';
  }
}

function reviewState(view: RunView): PhaseProgress['state'] {
  if (view.reviews.length === 0) return 'pending';
  return anyReason(view.reasons, 'fails', 'review') ? 'failed' : 'done';
}
