import { z } from 'zod';
import { kindSchema } from '../contract';
import { anchorSchema, claimSchema } from './finding';

const texts = z.array(z.string());

export const reviewSchema = z.object({
  reviewer: z.string(),
  seat: z.string(),
  /** `failed`: missing, late, malformed, or not covering all the evidence. The summary then says why and what to do. */
  outcome: z.enum(['accept', 'revise', 'abstain', 'failed']),
  /** For a question, the answer. */
  summary: z.string(),
  claims: z.array(claimSchema),
  /** What the reviewer said of each earlier finding, by id. */
  resolved: z.array(z.object({ id: z.string(), fixed: z.boolean() })),
  missing_checks: texts,
  criteria: z.array(z.object({ criterion: z.string(), met: z.boolean(), why: z.string() })),
  /** For each changed test, by its key: whether the task asks for that change. It is advice. */
  changed_tests: z.array(z.object({ key: z.string(), asked_for: z.boolean(), why: z.string() })).optional(),
  score: z.number().nullable(),
  /** For plans and questions. */
  advice: z
    .object({ recommendation: z.string(), alternatives: texts, risks: texts, verification: texts })
    .nullable(),
  /** Changed files whose content the reviewer was not sent, and why. */
  not_sent: z.array(
    z.object({
      path: z.string(),
      why: z.string(),
      /** The name says all that a reviewer could use, as for an image beside the code that shows it. */
      name_suffices: z.boolean().optional(),
    }),
  ),
  /** Disclosures, such as a dropped score or a `latest` alias. */
  notes: texts,
  cached: z.boolean(),
});
export type Review = z.infer<typeof reviewSchema>;

export const briefSchema = z.object({
  kind: kindSchema.nullable(),
  acceptance_criteria: texts,
  /** Verified anchors only. */
  anchors: z.array(anchorSchema.extend({ why: z.string() })),
  /** How many stayed dangling after the last try. */
  dangling: z.number(),
  /** Why the brief cannot be used, and what to do. */
  failure: z.string().nullable(),
});
export type Brief = z.infer<typeof briefSchema>;

export const roleSchema = z.enum(['research', 'review', 'preflight', 'implement', 'ask', 'falsify']);
export type Role = z.infer<typeof roleSchema>;

/** One request to a seat with all its tool turns: what it cost and what went to whom. */
export const seatCallSchema = z.object({
  seat: z.string(),
  role: roleSchema,
  /** The id that answered, where the seat tells. */
  model: z.string().nullable(),
  input_tokens: z.number(),
  output_tokens: z.number(),
  cost_usd: z.number().nullable(),
  billing: z.enum(['known', 'estimated', 'subscription', 'unknown']),
  duration_ms: z.number(),
  /** Files whose content was in the prompt or in a tool result. */
  sent_paths: texts,
  /** The blob that holds the prompt as it was sent. */
  prompt: z.string(),
  /** The blob that holds the answer, and what the seat's copy became. */
  reply: z.object({ blob: z.string(), after: z.string().nullable() }).optional(),
  /** From the length of the exchange, for a seat that reports no tokens. */
  estimated_tokens: z.number().optional(),
  /** Calls of Panda's own tools. What a program does by itself is not known. */
  tool_calls: z.number().optional(),
  /** The seat could not be reached, crashed or ran out of time, which says nothing about its model's work. */
  outage: z.string().optional(),
  /** The outage in a clause, and whether another key would mend it. */
  trouble: z.object({ cause: z.string(), key: z.boolean() }).optional(),
  /** What the seat had to do without, such as file access. */
  notes: texts.optional(),
});
export type SeatCall = z.infer<typeof seatCallSchema>;

/** What counts against the limit on tokens. */
export function tokensUsed(
  calls: Pick<SeatCall, 'input_tokens' | 'output_tokens' | 'estimated_tokens'>[],
): number {
  return calls.reduce(
    (sum, call) => sum + (call.estimated_tokens ?? call.input_tokens + call.output_tokens),
    0,
  );
}
