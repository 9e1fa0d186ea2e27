import { z } from 'zod';
import type { Measure } from './check-run';

/** Something that the evidence leaves open. */
const gapSchema = z.object({
  /** What a waiver must name to cover it. They say what the cause is, and not how it was worded. */
  keys: z.array(z.string()),
  /** The cause, then the remedy. */
  message: z.string(),
  /** Changed files that may hold a bent test. Going on takes the user's acceptance of them. */
  unread: z.array(z.string()).optional(),
  /** A part of the change reached no test at all, which no waiver makes up for. */
  untested: z.boolean().optional(),
});
export type Gap = z.infer<typeof gapSchema>;

/** A package that tests could not import, and what shows it to be a dependency. */
const missingPackageSchema = z.object({
  name: z.string(),
  tests: z.array(z.string()),
  installed_in: z.string().nullable(),
  declared_in: z.string().nullable(),
});
export type MissingPackage = z.infer<typeof missingPackageSchema>;

/** What the runs of a snapshot and of its base show, once they are laid beside the changed files. */
export const traceSchema = z.object({
  gaps: z.array(gapSchema),
  /** New or changed test files that no command ran. */
  not_run: z.array(z.string()),
  /** Changed files whose new dependencies, or whose build, the base had to run with. */
  borrowed: z.array(z.string()),
  /** Installed packages that the change begins to import, and that no manifest asks for. */
  undeclared: z.array(z.object({ name: z.string(), path: z.string() })),
  missing: z.array(missingPackageSchema).optional(),
});
export type Trace = z.infer<typeof traceSchema>;

export const copyProofSchema = z.object({
  /** What differs in the copy, and which setting would mend it. */
  fault: z.string().nullable(),
  /** The fault lies in the change, or keeps the tests from it, so no waiver covers it. */
  untested: z.boolean().optional(),
  /** Ignored files that the snapshot needs and its base does not, each with the rule that ignores it. */
  ignored: z
    .object({ snapshot: z.string(), files: z.array(z.object({ path: z.string(), rule: z.string() })) })
    .optional(),
});
export type CopyProof = z.infer<typeof copyProofSchema>;

/** Journals of version 0.1 hold no trace, and their runs are read by the rules that they were judged by. */
export function predatesTracing({ conflicts }: Measure): boolean {
  return conflicts === undefined;
}
