import { z } from 'zod';
import { adviceSchema } from './advice';

export interface ReasonRule {
  /** A few words for someone who has read nothing. */
  title: string;
  /** Whether the loop may send it back to the implementer. Only `repair` ends as `repair_required`. */
  remedy: 'repair' | 'repair_finding' | 'repair_once' | 'user';
  /**
   * Who can mend it when an outside agent wrote the change. `agent_once` may be what the user asked for, so the agent
   * hears of it one time. `machine` means that the checks could not run, which no edit is known to mend.
   */
  owner: 'agent' | 'agent_once' | 'agent_if_base_ran' | 'user' | 'machine';
  /** `resume` asks for the failed step again. `recheck` can end otherwise only after an edit or an answer. */
  retry: 'resume' | 'recheck';
  /** An objection is a reviewer's, a stall is a loop that gets nowhere, and a halt says nothing about the work. */
  kind?: 'objection' | 'stall' | 'halt';
  /** The phase, or the cell of the cross-check, that it marks as failed. */
  fails?: 'research' | 'review' | 'current' | 'base_tests';
  /** The limits that can cause it, by cutting a step off. */
  cutBy?: 'time' | 'time_or_money';
  /** Its cause may lie outside the snapshot, so a resume runs the checks again although no file changed. */
  outside?: true;
  /** The attempt is never offered to the user. */
  unfit?: true;
  /** It says why the run went no further, and so stands beside whichever attempt is shown. */
  ends?: true;
}

type Columns = Pick<ReasonRule, 'title' | 'remedy' | 'owner' | 'retry'>;

const row = (
  title: string,
  remedy: Columns['remedy'],
  owner: Columns['owner'],
  retry: Columns['retry'],
  rest: Omit<ReasonRule, keyof Columns> = {},
): ReasonRule => ({ title, remedy, owner, retry, ...rest });

const objection = { kind: 'objection', fails: 'review' } as const;

/** All policy about a reason code. Nothing else keeps a list of codes. */
// prettier-ignore
export const reasonRules = {
  //                           title                                   remedy            owner                retry
  tests_failed:            row('Tests fail',                           'repair',         'agent',             'recheck', { fails: 'current', outside: true }),
  regression:              row('Something that passed now fails',      'repair',         'agent',             'recheck', { fails: 'current', outside: true }),
  tests_vanished:          row('Tests are gone',                       'repair',         'agent',             'recheck', { fails: 'base_tests' }),
  tests_skipped:           row('Tests are newly skipped',              'repair',         'agent',             'recheck', { fails: 'base_tests' }),
  test_not_run:            row('No command ran a changed test file',   'repair',         'agent',             'recheck'),
  untested_lines:          row('No test runs some changed lines',      'repair',         'agent',             'recheck'),
  no_red_proof:            row('No test fails without the change',     'repair',         'agent',             'recheck'),
  empty_change:            row('Nothing has changed',                  'repair',         'agent',             'recheck'),
  missing_file:            row('A required file is missing',           'repair',         'agent',             'recheck'),
  ignored_dependency:      row('The change needs an ignored file',     'repair',         'agent',             'recheck', { outside: true }),
  unresolved_conflict:     row('A merge conflict is unresolved',       'repair',         'agent',             'recheck', { outside: true }),

  blocking_finding:        row('A reviewer found a fault',             'repair_finding', 'agent',             'recheck', objection),
  below_threshold:         row('Too few reviewers approve',            'repair_finding', 'agent',             'recheck', objection),
  unanchored_blocker:      row("A finding's quote is not in the code", 'user',           'user',              'recheck', objection),
  unconfirmed_blocker:     row('A finding could not be confirmed',     'user',           'user',              'recheck', objection),
  decision_needed:         row('A finding needs your decision',        'user',           'user',              'recheck', objection),
  review_incomplete:       row('A reviewer gave no usable answer',     'user',           'user',              'resume', { fails: 'review', cutBy: 'time_or_money' }),
  research_failed:         row('The research failed',                  'user',           'user',              'resume', { fails: 'research', cutBy: 'time_or_money' }),

  original_tests_fail:     row('A test was changed to pass',           'repair_once',    'agent_once',        'recheck', { fails: 'base_tests' }),
  no_tests_ran:            row('No test ran',                          'user',           'agent_if_base_ran', 'recheck', { fails: 'current' }),
  report_missing:          row('A test report is missing',             'user',           'machine',           'resume'),
  check_timeout:           row('A command did not end in time',        'user',           'machine',           'resume', { cutBy: 'time' }),
  check_error:             row('A command could not do its work',      'user',           'machine',           'resume',  { outside: true }),
  flaky_test:              row('A test both passed and failed',        'user',           'user',              'recheck', { fails: 'current' }),
  weak_evidence:           row('The tests could not be fully checked', 'user',           'user',              'recheck', { cutBy: 'time', outside: true }),
  lines_unmeasured:        row('The tested lines are not known',       'user',           'user',              'recheck'),
  test_changes_unaccepted: row('Edited tests need your acceptance',    'user',           'user',              'recheck'),

  guardrail:               row('The contract is not safe to run',      'user',           'user',              'recheck', { kind: 'halt' }),
  drift:                   row('Files have changed in the meantime',   'user',           'user',              'recheck', { ends: true }),
  mutation_limit:          row('The change goes beyond its limits',    'user',           'user',              'recheck', { unfit: true, ends: true }),
  no_op_repair:            row('A repair changed nothing',             'user',           'user',              'recheck', { kind: 'stall', unfit: true, ends: true }),
  oscillation:             row('A repair went back to earlier code',   'user',           'user',              'recheck', { kind: 'stall', unfit: true, ends: true }),
  stalled:                 row('Repairs make no progress',             'user',           'user',              'recheck', { kind: 'stall', ends: true }),
  scope_growth:            row('Repairs have outgrown the change',     'user',           'user',              'recheck', { ends: true }),
  budget_exhausted:        row('A limit is used up',                   'user',           'user',              'recheck', { ends: true }),
  write_failed:            row('The change could not be written',      'user',           'user',              'resume', { cutBy: 'time_or_money', ends: true }),
  report_mismatch:         row("The repair's report is wrong",         'user',           'user',              'recheck', { ends: true }),
  reverts_user_change:     row('A repair takes back your change',      'user',           'user',              'recheck'),
  interrupted_repair:      row('A repair was interrupted',             'user',           'user',              'recheck', { kind: 'halt', ends: true }),
  interrupted_apply:       row('Applying the change was interrupted',  'user',           'user',              'recheck', { kind: 'halt' }),
  delivery_failed:         row('The branch could not be made',         'user',           'user',              'resume'),
  stale:                   row('Files changed after the check',        'user',           'user',              'recheck'),
  aborted:                 row('The run was ended',                    'user',           'user',              'recheck', { kind: 'halt' }),
};

export type ReasonCode = keyof typeof reasonRules;

/** Whether the row of any of these reasons has this value in this column. */
export function anyReason<Column extends keyof ReasonRule>(
  reasons: { code: ReasonCode }[],
  column: Column,
  value: ReasonRule[Column],
): boolean {
  return reasons.some(({ code }) => reasonRules[code][column] === value);
}

export const reasonSchema = z.object({
  code: z.enum(Object.keys(reasonRules) as [ReasonCode, ...ReasonCode[]]),
  /** Reads the same in every host. */
  message: z.string(),
  /** A clause for the headline that says more than the code's title. */
  cause: z.string().optional(),
  /** The message without its list of tests, for a host that shows them itself. */
  brief: z.string().optional(),
  /** What to do, where each host has its own words for that. */
  advice: adviceSchema.optional(),
  /** What stands behind the reason, for a host to link to. */
  tests: z.array(z.string()).optional(),
  paths: z.array(z.string()).optional(),
  findings: z.array(z.string()).optional(),
  /** The blob that holds a command's output. */
  log: z.string().optional(),
});
export type Reason = z.infer<typeof reasonSchema>;

const longestHeadline = 160;

/** For a headline: its cause, or else all of a short message, or else its title. */
export function causeOf({ code, cause, message }: Reason): string {
  if (cause !== undefined) return cause;
  const text =
    message.length <= longestHeadline && !message.includes('\n') ? message : reasonRules[code].title;
  return text.replace(/\.$/, '').replace(/^[A-Z](?=[a-z ])(?!anda)/, (letter) => letter.toLowerCase());
}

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
