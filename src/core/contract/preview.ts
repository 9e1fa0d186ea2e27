import { z } from 'zod';
import { kindSchema } from './index';

/** A change to the contract's editable fields, in the task file's words. */
export const contractEditSchema = z
  .object({
    objective: z.string(),
    non_goals: z.array(z.string()),
    constraints: z.array(z.string()),
    acceptance_criteria: z.array(z.string()),
    kind: kindSchema.nullable(),
    verification_commands: z.array(z.string()),
    setup_commands: z.array(z.string()),
    build_commands: z.array(z.string()),
    carry_files: z.array(z.string()),
    allowed_paths: z.array(z.string()),
    max_changed_files: z.number(),
    max_changed_lines: z.number(),
    max_cycles: z.number(),
    max_wall_seconds: z.number(),
    max_cost_usd: z.number().nullable(),
    max_tokens: z.number().nullable(),
    try_candidates: z.boolean(),
    run_reproductions: z.boolean(),
    probe: z.boolean(),
    review_contract: z.boolean(),
  })
  .partial();
export type ContractEdit = z.infer<typeof contractEditSchema>;

const guardrailSchema = z.object({
  level: z.enum(['block', 'warn']),
  code: z.string(),
  message: z.string(),
  field: contractEditSchema.keyof().nullable(),
});
export type Guardrail = z.infer<typeof guardrailSchema>;

const coachNoteSchema = z.object({
  topic: z.enum([
    'scope',
    'boundaries',
    'verifiers',
    'repair_bounds',
    'stop_rules',
    'privacy',
    'maintainability',
  ]),
  rating: z.enum(['good', 'fair', 'weak']),
  suggestion: z.string(),
  /** Applies the suggestion, where code can. */
  edit: contractEditSchema.nullable(),
});
export type CoachNote = z.infer<typeof coachNoteSchema>;

/** What the user reads beside a contract before approving it. */
export const previewSchema = z.object({
  guardrails: z.array(guardrailSchema),
  coach: z.array(coachNoteSchema),
  /** Full runs of the suite if the first attempt passes, and their time when an earlier run tells. */
  expected_runs: z.number(),
  expected_minutes: z.number().nullable(),
  /** Whether unread code will run confined, and by what or why not. */
  sandbox: z.object({ on: z.boolean(), detail: z.string() }),
});
export type Preview = z.infer<typeof previewSchema>;
