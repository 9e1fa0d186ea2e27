import { mkdir, readdir, readFile, rm, stat } from 'node:fs/promises';
import path from 'node:path';
import { z } from 'zod';
import { pinSchema } from '../../core/agent-change';
import { sha256 } from '../../core/digest';
import { baseSchema, type TreeId } from '../../core/snapshot';
import { writeWhole } from '../../system/write-whole';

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
});

/** What the hooks of one agent session hand on to each other, since each is a process of its own. */
export type Watch = z.infer<typeof watchSchema>;

const folderOf = (home: string): string => path.join(home, 'agent-sessions');
const fileOf = (home: string, session: string): string => path.join(folderOf(home), sha256(session));

async function readWatchFile(file: string): Promise<Watch | null> {
  try {
    return watchSchema.parse(JSON.parse(await readFile(file, 'utf8')));
  } catch {
    return null;
  }
}

export function readWatch(home: string, session: string): Promise<Watch | null> {
  return readWatchFile(fileOf(home, session));
}

export async function writeWatch(home: string, session: string, watch: Watch): Promise<void> {
  await mkdir(folderOf(home), { recursive: true });
  await writeWhole(fileOf(home, session), JSON.stringify(watch), { fsync: false });
}

/** Forgets the sessions that have long been idle, and returns the trees that the others still need. */
export async function pruneWatches(home: string): Promise<TreeId[]> {
  const trees: TreeId[] = [];
  for (const name of await readdir(folderOf(home)).catch(() => [])) {
    const file = path.join(folderOf(home), name);
    if (Date.now() - (await stat(file)).mtimeMs > idleMs) await rm(file, { force: true });
    const watch = await readWatchFile(file);
    if (watch)
      trees.push(
        watch.base.tree,
        watch.settled,
        watch.pin?.tree ?? watch.settled,
        watch.rested ?? watch.settled,
      );
  }
  return trees;
}
