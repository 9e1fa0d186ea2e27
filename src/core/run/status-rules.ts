import type { Status } from '../reasons';

/** `stopped` is also a run whose process died. */
export type RunStatus = Status | 'running' | 'awaiting_approval' | 'stopped';

interface StatusRule {
  /** A `pass` is about the workspace, and turns stale with it. What is `open` has no answer for now. */
  outcome: 'pass' | 'answered' | 'failed' | 'open';
  exit: 0 | 1 | 3;
  /** Whether the run did all its work, whatever it found. */
  complete: boolean;
}

export const statusRules: Record<RunStatus, StatusRule> = {
  ready: { outcome: 'pass', exit: 0, complete: true },
  checks_passed: { outcome: 'pass', exit: 0, complete: true },
  advised: { outcome: 'answered', exit: 0, complete: true },
  approvable: { outcome: 'answered', exit: 0, complete: true },
  repair_required: { outcome: 'failed', exit: 1, complete: true },
  escalate: { outcome: 'failed', exit: 1, complete: true },
  revise_required: { outcome: 'failed', exit: 1, complete: true },
  incomplete: { outcome: 'failed', exit: 1, complete: false },
  aborted: { outcome: 'failed', exit: 1, complete: false },
  stale: { outcome: 'open', exit: 1, complete: true },
  running: { outcome: 'open', exit: 1, complete: false },
  stopped: { outcome: 'open', exit: 1, complete: false },
  awaiting_approval: { outcome: 'open', exit: 3, complete: false },
};

export function isPass(status: RunStatus): boolean {
  return statusRules[status].outcome === 'pass';
}
