// What is recorded of a snapshot once its tests have passed.
import { z } from 'zod';

/** What one run showed of the changed statements of one file. Each stands for the first of its lines that changed. */
export const fileLinesSchema = z.object({
  path: z.string(),
  /** `tests` are all the test files that reach it, where that is known and they are few. */
  ran: z.array(z.object({ line: z.number(), tests: z.array(z.string()).optional() })),
  unrun: z.array(z.object({ line_start: z.number(), line_end: z.number(), statements: z.number() })),
  /** Why nothing is known of the other statements. */
  why: z.string().optional(),
  /** It takes a run of its own to tell. */
  deferred: z.boolean().optional(),
});
export type FileLines = z.infer<typeof fileLinesSchema>;

/** How the tests that a change adds do on the code without it. */
export const newTestsSchema = z.object({
  added: z.number(),
  failing: z.number(),
  /** A few of those that pass there too. */
  passing: z.array(z.string()),
  /** Tests with old names that fail there and pass now. Where cases go by number, one may be the new one. */
  edited: z.number().optional(),
  /** The failing ones do not load there, which says nothing of what they assert. */
  unloaded: z.boolean(),
  /** Why there is no result. */
  why: z.string().optional(),
});
export type NewTests = z.infer<typeof newTestsSchema>;

/** One of the project's own checks. `old`: it fails at the base too, and shows nothing new. */
export const staticResultSchema = z.object({
  command: z.string(),
  outcome: z.enum(['passed', 'failed', 'old', 'unknown']),
  /** The new complaints, or why the outcome is unknown. */
  detail: z.string(),
  exit_code: z.number().nullable(),
  duration_ms: z.number(),
  log: z.string(),
});
export type StaticResult = z.infer<typeof staticResultSchema>;

/** One small fault put into a changed line. */
const mutantSchema = z.object({
  path: z.string(),
  line: z.number(),
  /** For people. `after` is empty where the code is left out. */
  before: z.string(),
  after: z.string(),
  /** What takes the place of these offsets of the file's text. */
  edit: z.object({ start: z.number(), end: z.number(), code: z.string() }),
});
export type Mutant = z.infer<typeof mutantSchema>;

/** A mutant that does not build counts for nothing. `untried` are those for which the time ran out. */
export const mutationSchema = z.object({
  tried: z.number(),
  caught: z.number(),
  survivors: z.array(mutantSchema),
  untried: z.number(),
});
export type Mutation = z.infer<typeof mutationSchema>;

/** The lines that new tests are to hold, and the fault on which they must fail, if there is a particular one. */
export const pinSchema = z.object({
  path: z.string(),
  line_start: z.number(),
  line_end: z.number(),
  mutant: mutantSchema.optional(),
});
export type Pin = z.infer<typeof pinSchema>;
