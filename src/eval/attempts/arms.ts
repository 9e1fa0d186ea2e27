import type { TaskFile } from '../../runtime/config/task-file';
import type { Task } from '../tasks/task';
import type { Setup } from './setup';

export const armNames = [
  'strong_single_agent',
  'fresh_clean_retry',
  'panda_v2',
  'evidence_gated_falsifier',
  'full_bounded_loop',
] as const;
export type ArmName = (typeof armNames)[number];

/** What the others are compared with. */
export const baselineArm: ArmName = 'strong_single_agent';

export interface Arm {
  /** Who says "ready": the agent, by handing in a change as done, or Panda's verdict. */
  claimant: 'agent' | 'panda';
  /** Every arm may write equally often: in one run that hears what went wrong, or once in each of several. */
  writes: 'repairs' | 'restarts';
  /** The reviewers advise before the agent starts. */
  consults: boolean;
  reviewersNeeded: number;
  settings: Pick<TaskFile, 'review' | 'proof'>;
}

const agent: Arm = {
  claimant: 'agent',
  writes: 'repairs',
  consults: false,
  reviewersNeeded: 0,
  settings: {},
};

export const arms: Record<ArmName, Arm> = {
  strong_single_agent: agent,
  fresh_clean_retry: { ...agent, writes: 'restarts' },
  panda_v2: { ...agent, consults: true, reviewersNeeded: 1 },
  // Under the panel policy a blocker counts only once the falsifier has confirmed it.
  evidence_gated_falsifier: {
    ...agent,
    claimant: 'panda',
    reviewersNeeded: 2,
    settings: { review: { policy: 'panel' } },
  },
  full_bounded_loop: {
    ...agent,
    claimant: 'panda',
    reviewersNeeded: 1,
    settings: { proof: { run_reproductions: true } },
  },
};

/** The arm as a task file. It names every field that tells arms apart, so a project's defaults cannot blur them. */
export function presetFor(arm: Arm, task: Task, setup: Setup, advice: string[]): TaskFile {
  const { verification_commands, setup_commands, build_commands, junit_xml, timeout_seconds, sandbox } = task;
  // An agent answers to nobody for the tests that it changes.
  const free = arm.claimant === 'agent';
  return {
    schema_version: 2,
    objective: task.prompt,
    kind: task.kind,
    plan_reminders: advice,
    ...{ verification_commands, setup_commands, build_commands, junit_xml, timeout_seconds },
    implement: { enabled: true, max_attempts: arm.writes === 'repairs' ? setup.max_writes : 1 },
    accept: { test_changes: free ? ['*'] : [], weak_evidence: free, baseline_failures: [], flaky_tests: [] },
    review: { policy: setup.policy, threshold: setup.threshold ?? undefined, ...arm.settings.review },
    falsifier: { mode: 'off' },
    proof: { try_candidates: true, run_reproductions: false, probe: false, sandbox, ...arm.settings.proof },
    mutation_policy: { allowed_paths: ['.'], max_changed_files: 50, max_changed_lines: 3000 },
  };
}
