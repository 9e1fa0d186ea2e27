import { z } from 'zod';
import { severitySchema } from '../findings/finding';
import { pinSchema } from '../gate/line-record';

const texts = z.array(z.string());

export const kindSchema = z.enum(['fix', 'feature', 'refactor']);
export const policySchema = z.enum(['unanimous', 'specialists', 'panel', 'threshold']);
export const privacyModeSchema = z.enum(['full-context', 'advisory-summary']);
export const askRoleSchema = z.enum(['research', 'planning', 'debugging', 'brainstorm', 'test-plan']);
export const backendSchema = z.enum([
  'openai',
  'anthropic',
  'claude',
  'codex',
  'opencode',
  'acp',
  'vscode-lm',
  'command',
]);

/** What the user approves about a seat. Its keys and other settings stay in the profile. */
const seatIdentitySchema = z.object({
  name: z.string(),
  backend: backendSchema,
  model: z.string(),
  family: z.string(),
  /** Where code goes, for people: "api.openai.com", "the local program node seat.mjs". */
  destination: z.string(),
  /** Not a model. Labelled wherever the seat shows. */
  scripted: z.boolean(),
  /** The digest of the seat's whole entry in the profile. */
  settings: z.string(),
});
export type SeatIdentity = z.infer<typeof seatIdentitySchema>;

/** A plan as the user saw it, saved or not. `first_line` is where a selection starts in its file. */
export const planSchema = z.object({
  text: z.string(),
  path: z.string().nullable(),
  first_line: z.number(),
  /** The file is not in the repository, and `path` is only its name. */
  outside: z.boolean().optional(),
});
export type Plan = z.infer<typeof planSchema>;

const subjectSchema = z.discriminatedUnion('type', [
  /** The difference from the base; with a plan, also how well it follows that plan. */
  z.object({
    type: z.literal('change'),
    plan: planSchema.nullable(),
    /** What its author says that it does, where the user gave no task: commit messages, or a request's description. */
    messages: texts.optional(),
    /** The change is this pull request, so none of its code may run. */
    pull_request: z.number().optional(),
  }),
  z.object({ type: z.literal('plan'), plan: planSchema }),
  z.object({
    type: z.literal('question'),
    question: z.string(),
    role: askRoleSchema,
    /** Earlier turns, with each seat's answer by its name. A seat sees only its own. */
    history: z.array(z.object({ question: z.string(), answers: z.record(z.string(), z.string()) })),
  }),
]);
export type Subject = z.infer<typeof subjectSchema>;

const checkRulesSchema = z.object({
  commands: texts,
  setup_commands: texts,
  build_commands: texts,
  /** The project's own type check, linter and build, of which only new failures count. */
  static_commands: texts.optional(),
  carry_files: texts,
  junit_xml: texts,
  /** Test set-up beyond the general rules. */
  test_paths: texts,
  no_check_paths: texts,
  /** For one command. Null leaves it to the run's wall time. */
  timeout_seconds: z.number().nullable(),
  /** Where the commands were detected in several folders: those whose tests they run, and the others. */
  projects: z.object({ ran: texts, left_out: texts }).optional(),
});
export type CheckRules = z.infer<typeof checkRulesSchema>;

/** One call of the panel. A seat that serves two axes is two reviewers. */
const reviewerSchema = z.object({
  id: z.string(),
  seat: z.string(),
  axis: z.string().nullable(),
  /** What the user means by the axis. */
  focus: z.string().optional(),
  /** The seat's own, from the profile. */
  instructions: z.string().optional(),
  /** Counts from 1, for a seat that is called several times to fill a panel. */
  call: z.number().optional(),
});
export type Reviewer = z.infer<typeof reviewerSchema>;

const reviewRulesSchema = z.object({
  /** A label for the fields below. */
  policy: policySchema,
  reviewers: z.array(reviewerSchema),
  reviews_needed: z.number(),
  accepts_needed: z.number(),
  /** Which blockers veto: all open ones, those that survive the claim check, or only reproduced ones. */
  veto: z.enum(['open', 'checked', 'reproduced']),
  /** Later rounds try to break the repair, and the run stops on growing scope or a repeated concern. */
  adversarial: z.boolean(),
  blocking: z.array(severitySchema),
  instructions: z.string(),
  scores: z.boolean(),
  score_threshold: z.number(),
  /** Stand-in seats (`--offline`) only test the wiring, so they can never make a run ready. */
  stand_in: z.boolean(),
});

export const implementationSummarySchema = z.object({
  schema_version: z.literal(1),
  artifact_kind: z.literal('implementation_summary'),
  objective: z.string(),
  behavior_changes: texts,
  changed_files: texts,
  tests: texts,
  risks: texts,
  no_code_change_reason: z.string().optional(),
});
export type ImplementationSummary = z.infer<typeof implementationSummarySchema>;

/** Task and policy, normalised. Every workflow is a setting of these fields. */
export const contractSchema = z.object({
  /** Advice never edits and never says ready; `contract` ends with the preflight; `verdict` is the loop. */
  goal: z.enum(['advice', 'contract', 'verdict']),
  subject: subjectSchema,
  objective: z.string(),
  non_goals: texts,
  constraints: texts,
  plan_reminders: texts,
  acceptance_criteria: texts,
  kind: kindSchema.nullable(),
  required_files: texts,
  checks: checkRulesSchema,
  /** Never shown to a seat. */
  excluded_paths: texts,
  /** Patterns of untracked files that are never part of the change: reports, the output folder, the task file. */
  by_products: texts.default([]),
  /** The digest of the task as the user gave it, before any default or draft. */
  task_digest: z.string().nullable().default(null),
  /** `test_changes` holds path patterns; the next two hold test ids or parts of them. `*` stands for all. */
  accept: z.object({
    test_changes: texts,
    baseline_failures: texts,
    flaky_tests: texts,
    weak_evidence: z.boolean(),
  }),
  privacy_mode: privacyModeSchema,
  /** Every seat that the run may call, and no other. The fields below name them. */
  seats: z.array(seatIdentitySchema),
  researcher: z.string().nullable(),
  write: z.object({
    seat: z.string().nullable(),
    /** Panda writes the change itself; otherwise the user's work is the first cycle. */
    first_draft: z.boolean(),
    repair_checks: z.boolean(),
    repair_findings: z.boolean(),
    steps: z.array(z.object({ command: z.string(), report_artifact: z.string().nullable() })),
  }),
  review: reviewRulesSchema,
  /** Whether the reviewers criticise the contract before it can be approved. */
  review_contract: z.boolean(),
  falsifier: z.object({
    mode: z.enum(['off', 'on_blocking_findings', 'after_repair']),
    /** In order of preference. */
    seats: texts,
    max_runs_per_evidence: z.number(),
  }),
  proof: z.object({
    run_reproductions: z.boolean(),
    probe: z.boolean(),
    /** A contract of version 0.1 has none of these three. */
    try_new_tests: z.boolean().optional(),
    measure_lines: z.boolean().optional(),
    require_tested_lines: z.boolean().optional(),
    try_candidates: z.boolean(),
    sandbox: z.enum(['auto', 'required', 'off']),
    allow_ports: z.array(z.number()),
  }),
  /** It judges a commit, or what is staged, that the working files differ from. That runs in the copy alone. */
  in_copy: z.boolean().optional(),
  /** The run may only add tests, which must hold these lines. */
  pin: pinSchema.optional(),
  /** A summary that the user supplied, already checked against its hash. */
  summary: z
    .object({
      path: z.string(),
      sha256: z.string(),
      provenance_mode: z.enum(['scratch', 'tracked']),
      content: implementationSummarySchema,
    })
    .nullable(),
  mutation_policy: z.object({
    /** Null until drafting derives them. */
    allowed_paths: texts.nullable(),
    max_changed_files: z.number(),
    max_changed_lines: z.number(),
    allow_binary_changes: z.boolean(),
    allow_symlink_changes: z.boolean(),
  }),
  limits: z.object({
    cycles: z.number(),
    wall_seconds: z.number(),
    cost_usd: z.number().nullable(),
    tokens: z.number().nullable(),
  }),
  needs_approval: z.boolean(),
  /** Commit the result to this new branch. */
  branch: z.string().nullable(),
});
export type Contract = z.infer<typeof contractSchema>;

export function isPullRequest({ subject }: Pick<Contract, 'subject'>): boolean {
  return subject.type === 'change' && subject.pull_request !== undefined;
}

/** A router puts the maker's name before the model's, and each client has a default of its own. */
export function modelOf({ model, backend, family }: SeatIdentity): string {
  return model === 'default' ? `${backend} ${family}` : model.slice(model.lastIndexOf('/') + 1).toLowerCase();
}

export function mayWrite({ write }: Contract): boolean {
  return write.first_draft || write.repair_checks || write.repair_findings;
}

/** A seat as people see it. One that is no model says so. */
export function seatLabel({ name, scripted }: Pick<SeatIdentity, 'name' | 'scripted'>): string {
  return scripted ? `${name} (scripted)` : name;
}

/** Whether the run shows source to anyone, which takes the user's consent. */
export function sendsCode({ privacy_mode, seats, review }: Contract): boolean {
  return privacy_mode === 'full-context' && seats.length > 0 && !review.stand_in;
}

/** Other seats sign in by themselves. */
export function takesKey({ backend }: Pick<SeatIdentity, 'backend'>): boolean {
  return backend === 'openai' || backend === 'anthropic';
}
