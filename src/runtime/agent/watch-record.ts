import { readdir, rm, stat } from 'node:fs/promises';
import path from 'node:path';
import { z } from 'zod';
import { pinSchema } from '../../core/agent-change';
import { baseSchema, type TreeId } from '../../core/snapshot';
import { readStored, watchFile, watchFolder, writeWatchFile } from './watch-file';

const idleMs = 30 * 24 * 3_600_000;

const watchSchema = z.object({
  base: baseSchema,
  /** Version 0.1 kept only the base. */
  pin: pinSchema.optional(),
  /** The workspace when the agent last rested. */
  rested: z.string().optional(),
  /** `clear`: nothing is held against the agent. `left`: it was let go with the gate failing, or with no verdict. */
  state: z.enum(['clear', 'working', 'left']),
  /** A snapshot that needs no further word. */
  settled: z.string(),
  /** Finishes blocked in a row. */
  blocks: z.number(),
  /** Objections and advice that go to the agent only once. */
  raised: z.array(z.string()),
  /** The last finish was held up only by advice. */
  advised: z.boolean().optional(),
  /** Stands for the checkout as it was at `rested`. */
  mark: z.string().optional(),
  /** The full check that follows a quick one, and the pin that its pass would earn. */
  pending: z.object({ run: z.string(), pin: pinSchema }).optional(),
  /** What that check found, until a hook can say it. */
  news: z.object({ block: z.string().optional(), notice: z.string(), failed: z.boolean() }).optional(),
  /** The full check has failed, so only the full check can tell whether that is mended. */
  failing: z.boolean().optional(),
  /** Plans sent back in a row. */
  plans: z.number().optional(),
});

/** What the hooks of one agent session hand on to each other, since each is a process of its own. */
export type Watch = z.infer<typeof watchSchema>;

const readWatchFile = (file: string): Watch | null => watchSchema.safeParse(readStored(file)).data ?? null;

export function readWatch(home: string, session: string): Watch | null {
  return readWatchFile(watchFile(home, session));
}

export function writeWatch(home: string, session: string, watch: Watch): void {
  writeWatchFile(watchFile(home, session), watch);
}

/** Takes the word of a failed check that some session ended too soon to hear. */
export async function takeUnheard(home: string): Promise<string[]> {
  const notices: string[] = [];
  for (const name of await readdir(watchFolder(home)).catch(() => [])) {
    const file = path.join(watchFolder(home), name);
    const { news, ...watch } = readWatchFile(file) ?? {};
    if (!news?.failed) continue;
    notices.push(news.notice);
    writeWatchFile(file, watch);
  }
  return notices;
}

/** Forgets the sessions that have long been idle, and returns the trees that the others still need. */
export async function pruneWatches(home: string): Promise<TreeId[]> {
  const trees: TreeId[] = [];
  for (const name of await readdir(watchFolder(home)).catch(() => [])) {
    const file = path.join(watchFolder(home), name);
    if (Date.now() - (await stat(file)).mtimeMs > idleMs) await rm(file, { force: true });
    const watch = readWatchFile(file);
    if (watch)
      trees.push(
        watch.base.tree,
        watch.settled,
        watch.pin?.tree ?? watch.settled,
        watch.rested ?? watch.settled,
        watch.pending?.pin.tree ?? watch.settled,
      );
  }
  return trees;
}
