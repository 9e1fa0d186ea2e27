import { z } from 'zod';

/** What may be done about each reason. `decide` reads this table and nothing else about a code. */
export const remedies = {
  tests_failed: 'repair',
  regression: 'repair',
  tests_vanished: 'repair',
  tests_skipped: 'repair',
  no_red_proof: 'repair',
  empty_change: 'repair',
  missing_file: 'repair',

  blocking_finding: 'repair_finding',
  below_threshold: 'repair_finding',

  original_tests_fail: 'repair_once',

  no_tests_ran: 'user',
  report_missing: 'user',
  check_timeout: 'user',
  check_error: 'user',
  flaky_test: 'user',
  weak_evidence: 'user',
  review_incomplete: 'user',
  unanchored_blocker: 'user',
  research_failed: 'user',
  test_changes_unaccepted: 'user',
  unconfirmed_blocker: 'user',
  decision_needed: 'user',
  guardrail: 'user',

  drift: 'user',
  mutation_limit: 'user',
  no_op_repair: 'user',
  oscillation: 'user',
  stalled: 'user',
  budget_exhausted: 'user',
  interrupted_repair: 'user',
  interrupted_apply: 'user',
  write_failed: 'user',
  report_mismatch: 'user',
  scope_growth: 'user',
  reverts_user_change: 'user',
  delivery_failed: 'user',
  stale: 'user',
  aborted: 'user',
} as const;

export type ReasonCode = keyof typeof remedies;

export const reasonSchema = z.object({
  code: z.enum(Object.keys(remedies) as [ReasonCode, ...ReasonCode[]]),
  message: z.string(),
  /** What stands behind the reason, for a host to link to. */
  tests: z.array(z.string()).optional(),
  paths: z.array(z.string()).optional(),
  findings: z.array(z.string()).optional(),
  /** The blob that holds a command's output. */
  log: z.string().optional(),
});
export type Reason = z.infer<typeof reasonSchema>;

export const statusSchema = z.enum([
  'ready',
  'checks_passed',
  'advised',
  'approvable',
  'repair_required',
  'escalate',
  'stale',
  'aborted',
  'revise_required',
  'incomplete',
]);
export type Status = z.infer<typeof statusSchema>;
