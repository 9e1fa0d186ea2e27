// Builds the events of a run by hand, for tests of the pure core.
import type { Contract } from '../../src/core/contract';
import { decide } from '../../src/core/decide';
import type { CheckRequest } from '../../src/core/gate/check-run';
import type { RunEvent } from '../../src/core/run/events';
import { fold } from '../../src/core/run/fold';

export const names = ['a', 'b', 'c'];

const policies = {
  unanimous: { reviews_needed: 3, accepts_needed: 3, veto: 'open' },
  specialists: { reviews_needed: 3, accepts_needed: 0, veto: 'open' },
  panel: { reviews_needed: 2, accepts_needed: 0, veto: 'checked' },
  threshold: { reviews_needed: 2, accepts_needed: 2, veto: 'reproduced' },
} as const;
export type Policy = keyof typeof policies;

/** A `panda check` with three reviewers. */
export function contract(policy: Policy = 'unanimous', more: Partial<Contract> = {}): Contract {
  const none = {
    setup_commands: [],
    build_commands: [],
    carry_files: [],
    junit_xml: [],
    test_paths: [],
    no_check_paths: [],
  };
  return {
    goal: 'verdict',
    subject: { type: 'change', plan: null },
    objective: 'Check the change',
    ...{ non_goals: [], constraints: [], plan_reminders: [], acceptance_criteria: [], required_files: [] },
    ...{
      kind: null,
      researcher: null,
      summary: null,
      branch: null,
      task_digest: null,
      excluded_paths: [],
      by_products: [],
    },
    checks: { commands: ['test'], ...none, timeout_seconds: null },
    accept: { test_changes: [], baseline_failures: [], flaky_tests: [], weak_evidence: false },
    privacy_mode: 'full-context',
    seats: names.map((name) => ({
      name,
      backend: 'command',
      model: name,
      family: name,
      destination: name,
      scripted: true,
      settings: name,
    })),
    write: { seat: null, first_draft: false, repair_checks: false, repair_findings: false, steps: [] },
    review: {
      policy,
      ...policies[policy],
      reviewers: names.map((name) => ({ id: name, seat: name, axis: null })),
      ...{
        adversarial: policy === 'panel',
        blocking: ['critical', 'major'],
        instructions: '',
        scores: false,
        score_threshold: 8,
        stand_in: false,
      },
    },
    review_contract: false,
    falsifier: { mode: 'off', seats: names, max_runs_per_evidence: 1 },
    proof: { run_reproductions: false, probe: false, try_candidates: true, sandbox: 'off', allow_ports: [] },
    mutation_policy: {
      allowed_paths: ['src'],
      max_changed_files: 20,
      max_changed_lines: 1000,
      allow_binary_changes: false,
      allow_symlink_changes: false,
    },
    limits: { cycles: 1, wall_seconds: 3600, cost_usd: null, tokens: null },
    needs_approval: false,
    ...more,
  };
}

export const started = (terms: Contract): RunEvent[] => [
  {
    type: 'run_started',
    ...{ run_id: 'run', root: '/project', folder: '', host: 'test', fresh: false, notes: [] },
    contract: terms,
    base: { tree: 'base', commit: null, label: 'HEAD', empty: false },
    snapshot: { tree: 'new', uncovered: [] },
  },
  { type: 'consent_given' },
];

/** A change to one source file and to no test. */
export const measured = (snapshot = 'new'): RunEvent => ({
  type: 'change_measured',
  snapshot,
  measure: {
    changes: [
      {
        path: 'src/x.js',
        status: 'modified',
        added: 1,
        removed: 1,
        binary: false,
        symlink: false,
        object: snapshot,
      },
    ],
    ...{ written: [], hidden: [], missing_files: [], reverted: [], hints: [] },
    conflicts: { unmerged: [], marked: [] },
    split: {
      ...{ base_tests_tree: snapshot, new_tests_tree: 'base', setup_paths: [], test_files: [], partial: [] },
      ...{ rules_changed: false, isolated: true, base_has_tests: true },
    },
  },
});

export function checked(
  request: Partial<CheckRequest>,
  statuses: string[],
  result: object = {},
  moved: string[] = [],
): RunEvent {
  const tests = statuses.map((status, index) => ({
    id: `test ${index}`,
    file: null,
    status: status as 'passed',
  }));
  const command = {
    command: 'test',
    role: 'test' as const,
    runner: 'node:test',
    fault: null,
    narrowed: false,
    duration_ms: 1,
    excerpt: '',
    log: 'log',
  };
  return {
    type: 'check_finished',
    run: {
      ...{ tree: 'new', place: 'scratch', only: null, tests_only: false, rerun: false, ...request },
      results: [{ ...command, exit_code: statuses.includes('failed') ? 1 : 0, tests, ...result }],
      ...{ moved, cached: false, confined: false },
    },
  };
}

export const claim = ({
  quote = 'return total / count;',
  line = 3,
  verified = true,
  ...fields
}: Record<string, any> = {}) => ({
  severity: 'major' as const,
  title: 'Division by zero on an empty list',
  detail: 'An empty list makes the average divide by zero and return NaN.',
  anchor: { path: 'src/x.js', line_start: line, line_end: line, quote, side: 'new' as const, verified },
  ...{ reproduction: null, needs_decision: false, same_as: null },
  ...fields,
});

export const reviewed = (
  reviewer: string,
  { subject = 'new', rewritten = [], ...fields }: Record<string, any> = {},
): RunEvent => ({
  type: 'review_finished',
  subject,
  rewritten,
  review: {
    ...{
      reviewer,
      seat: reviewer,
      outcome: 'accept',
      summary: 'Read it.',
      score: null,
      advice: null,
      cached: false,
    },
    ...{ claims: [], resolved: [], missing_checks: [], criteria: [], not_sent: [], notes: [] },
    ...fields,
  },
});

export const traced = (snapshot = 'new', place: 'workspace' | 'scratch' = 'workspace'): RunEvent => ({
  type: 'tests_traced',
  snapshot,
  place,
  trace: { gaps: [], not_run: [], borrowed: [], undeclared: [] },
});

/** All that the gate needs to pass the snapshot. */
export const greenGate = (): RunEvent[] => [
  measured(),
  checked({ place: 'workspace' }, ['passed', 'passed']),
  { type: 'copy_proved', fault: null },
  checked({ tree: 'base' }, ['passed', 'passed']),
  traced(),
  { type: 'workspace_observed', snapshot: 'new', changed: [] },
];

export const stateOf = (events: RunEvent[]) =>
  fold(events.map((event) => ({ at: '2026-01-01T00:00:00.000Z', event })));
export const decisionOn = (events: RunEvent[]) => decide(stateOf(events));
