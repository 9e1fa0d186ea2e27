import { z } from 'zod';
import { kindSchema } from '../core/contract';
import { severitySchema } from '../core/findings/finding';
import type { Edit } from '../ports/workspace';
import { type ReplyFormat, wireSchema } from './reply';

const texts = z.array(z.string());

/** A field with a default is asked for, and may be missing: a pointer without its parts simply dangles. */
const pointerSchema = z.object({
  path: z.string().default(''),
  line_start: z.number().default(0),
  line_end: z.number().default(0),
  quote: z.string().default(''),
  side: z.enum(['new', 'base', 'plan']).optional(),
});
export type Pointer = z.infer<typeof pointerSchema>;

const findingSchema = z.object({
  severity: severitySchema,
  title: z.string().trim().min(1),
  detail: z.string().default(''),
  ...pointerSchema.shape,
  reproduction: z.object({ path: z.string(), content: z.string() }).optional(),
  needs_decision: z.boolean().optional(),
  same_as: z.string().optional(),
});
export type RawFinding = z.infer<typeof findingSchema>;

const resolutionSchema = z.object({ id: z.string(), fixed: z.boolean() });
const adviceFields = {
  recommendation: z.string().optional(),
  alternatives: texts.optional(),
  risks: texts.optional(),
  verification: texts.optional(),
};

// Findings come before the verdict, so that a model which writes in order decides last.
const reviewWire = z.object({
  findings: z.array(findingSchema),
  covered: texts,
  summary: z.string(),
  verdict: z.enum(['accept', 'revise', 'abstain']),
  criteria: z
    .array(z.object({ criterion: z.string(), met: z.boolean(), why: z.string().default('') }))
    .optional(),
  resolved: z.array(resolutionSchema).optional(),
  changed_tests: z
    .array(z.object({ id: z.string(), asked_for: z.boolean(), why: z.string().default('') }))
    .optional(),
  missing_checks: texts.optional(),
  score: z.number().optional(),
});
const reviewReader = reviewWire.extend({
  ...adviceFields,
  resolved: z.array(z.union([z.string(), resolutionSchema])).optional(),
  score: z.unknown().optional(),
});
export type ReviewReply = z.infer<typeof reviewReader>;

export const reviewFormat: ReplyFormat<ReviewReply> = {
  wire: wireSchema(reviewWire),
  reader: reviewReader,
  mend: true,
};

export const planReviewFormat: ReplyFormat<ReviewReply> = {
  ...reviewFormat,
  wire: wireSchema(reviewWire.omit({ criteria: true, changed_tests: true }).extend(adviceFields)),
};

const answerWire = z.object({
  answer: z.string().trim().min(1),
  ...adviceFields,
  findings: z.array(findingSchema).optional(),
});

/** Also takes a review's shape, so that one small program can serve both roles. */
export const answerFormat: ReplyFormat<ReviewReply> = {
  wire: wireSchema(answerWire),
  reader: z.preprocess(
    (input) =>
      typeof input === 'object' && input !== null && 'verdict' in input && 'summary' in input
        ? { answer: input.summary, ...input }
        : input,
    answerWire
      .extend({ verdict: reviewWire.shape.verdict.default('accept') })
      .transform(({ answer, findings = [], ...rest }) => ({
        ...rest,
        summary: answer,
        findings,
        covered: [],
      })),
  ),
  mend: true,
};

const researchSchema = z.object({
  kind: kindSchema.optional(),
  acceptance_criteria: texts,
  anchors: z.array(pointerSchema.omit({ side: true }).extend({ why: z.string().default('') })),
});
export type ResearchReply = z.infer<typeof researchSchema>;
export const researchFormat = { wire: wireSchema(researchSchema), reader: researchSchema, mend: true };

const verdictsSchema = z.object({
  claims: z.array(
    z.object({
      id: z.string(),
      explanation: z.string(),
      outcome: z.enum(['confirmed', 'contradicted', 'unverifiable', 'not_found']),
      anchor: pointerSchema.optional(),
      searched: texts.optional(),
    }),
  ),
});
export type ClaimVerdict = z.infer<typeof verdictsSchema>['claims'][number];
export const falsifyFormat = { wire: wireSchema(verdictsSchema), reader: verdictsSchema, mend: true };

const editSchema = z.union(
  [
    z.object({ path: z.string(), old_text: z.string(), new_text: z.string() }),
    z.object({ path: z.string(), content: z.string() }),
    z.object({ path: z.string(), delete: z.literal(true) }),
  ],
  { error: 'expected {path, old_text, new_text}, {path, content} or {path, delete: true}' },
);
const unambiguousEdit = z
  .looseObject({})
  .refine(
    (edit) => ['old_text' in edit, 'content' in edit, edit.delete === true].filter(Boolean).length < 2,
    {
      error: 'give only one of old_text, content and delete',
    },
  )
  .pipe(editSchema);

export const editsFormat: ReplyFormat<{ summary: string; edits: Edit[] }> = {
  wire: wireSchema(z.object({ summary: z.string(), edits: z.array(editSchema) })),
  reader: z.object({ summary: z.string(), edits: z.array(unambiguousEdit) }),
  mend: false,
};

const workSchema = z.object({ summary: z.string() });
/** For a seat that edits its own copy. */
export const workFormat = { wire: wireSchema(workSchema), reader: workSchema, mend: true };

/** Models copy a finding's id with or without its evidence prefix. */
export function findingId(given: string): string {
  return given.trim().replace(/^finding:\s*/, '');
}
