import { z } from 'zod';

/** A git tree id. Every path in Panda is relative to the repository's root and uses forward slashes. */
export type TreeId = string;

export const snapshotSchema = z.object({
  tree: z.string(),
  /** What the tree does not hold (huge files, submodules, nested repositories), and why. */
  uncovered: z.array(z.object({ path: z.string(), why: z.string() })),
});
export type Snapshot = z.infer<typeof snapshotSchema>;

export const baseSchema = z.object({
  tree: z.string(),
  /** Null when the base is not a commit: the starting snapshot, or the empty tree of a folder with no history. */
  commit: z.string().nullable(),
  /** For people: "HEAD (1a2b3c4)", "fork point with origin/trunk (5d6e7f8)". */
  label: z.string(),
  empty: z.boolean(),
});
export type Base = z.infer<typeof baseSchema>;

/** A rename is a deletion and an addition. */
export const fileChangeSchema = z.object({
  path: z.string(),
  status: z.enum(['added', 'modified', 'deleted']),
  added: z.number(),
  removed: z.number(),
  binary: z.boolean(),
  symlink: z.boolean(),
  /** The new side's git object id; null for a deletion. */
  object: z.string().nullable(),
});
export type FileChange = z.infer<typeof fileChangeSchema>;
