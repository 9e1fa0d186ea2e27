import { z } from 'zod';

/** Worst first. */
export const severities = ['critical', 'major', 'minor', 'nit'] as const;
export const severitySchema = z.enum(severities);
export type Severity = z.infer<typeof severitySchema>;

/** A pointer after its quote was checked. Lines count from 1 and include the last. */
export const anchorSchema = z.object({
  /** On the `plan` side, the plan's path, or "plan" for typed text. Empty when the model gave none. */
  path: z.string(),
  line_start: z.number(),
  line_end: z.number(),
  quote: z.string(),
  side: z.enum(['new', 'base', 'plan']),
  /** False for a dangling anchor, whose lines mean nothing. */
  verified: z.boolean(),
});
export type Anchor = z.infer<typeof anchorSchema>;

/** What one reviewer said. The ledger merges these into findings. */
export const claimSchema = z.object({
  severity: severitySchema,
  title: z.string(),
  detail: z.string(),
  anchor: anchorSchema,
  /** A new test file that should fail while the fault stands. */
  reproduction: z.object({ path: z.string(), content: z.string() }).nullable(),
  /** Only the user can settle it: a product decision, not a fault with one right fix. */
  needs_decision: z.boolean(),
  /** The id of an open or dismissed finding that the reviewer says this repeats. */
  same_as: z.string().nullable(),
});
export type Claim = z.infer<typeof claimSchema>;

export const claimCheckSchema = z.object({
  /** `failed`: no seat gave a valid answer. */
  outcome: z.enum(['confirmed', 'contradicted', 'unverifiable', 'not_found', 'failed']),
  seat: z.string().nullable(),
  /** The checker is a fresh call to a model that raised the claim, since no other was left. */
  own_model: z.boolean().optional(),
  explanation: z.string(),
  anchor: anchorSchema.nullable(),
});
export type ClaimCheck = z.infer<typeof claimCheckSchema>;

export const reproductionResultSchema = z.object({
  outcome: z.enum(['reproduced', 'not_reproduced', 'inconclusive']),
  fails_at_base: z.boolean().nullable(),
  /** The failure, or why the test is no evidence. */
  output: z.string(),
});
export type ReproductionResult = z.infer<typeof reproductionResultSchema>;

/** Holds enough of the finding to know it again in other words and on other lines. */
export const dismissalSchema = z.object({
  id: z.string(),
  title: z.string(),
  detail: z.string(),
  anchor: anchorSchema,
  /** What the user thought they were dismissing. */
  severity: severitySchema.optional(),
  reason: z.string(),
});
export type Dismissal = z.infer<typeof dismissalSchema>;

export const findingSchema = claimSchema.omit({ same_as: true }).extend({
  id: z.string(),
  /** Who raised it, by seat name. */
  seats: z.array(z.string()),
  /** The same by reviewer id. */
  reviewers: z.array(z.string()),
  state: z.enum(['open', 'fixed', 'refuted', 'dismissed']),
  /** The snapshots on which it was raised, oldest first. The anchor is about the last. */
  raised_on: z.array(z.string()),
  claim_check: claimCheckSchema.nullable(),
  reproduction_result: reproductionResultSchema.nullable(),
  dismissal_reason: z.string().nullable(),
  /** Its test went from red to green, or a reviewer read the new code. */
  fixed_by: z.enum(['test', 'reviewer']).optional(),
});
export type Finding = z.infer<typeof findingSchema>;
