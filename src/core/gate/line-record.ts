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
