// One limit for all of Panda's state. Undo data and runs that wait for the user are never dropped.
import { existsSync } from 'node:fs';
import path from 'node:path';
import { z } from 'zod';
import { listRuns, stateDirectory, workingRuns } from '../journal';
import { namesIn } from '../system/disk';
import { pathInside, readRecord, removeAll, replaceFile, sizeOf, statOf } from '../system/files';
import { copiesFolderOf } from '../workspace/copies/checkout';
import { removeCopies } from '../workspace/prune';
import { isPrecious, pruneHome } from './prune';
import { readDirectory, type ReadRun } from './read-run';

const dayMs = 24 * 3_600_000;
/** A folder may be missing only because its disk is not mounted. */
const goneForGoodMs = 7 * dayMs;
const defaultLimitMb = 10_000;

interface Stored {
  home: string;
  usedAt: number;
  isGone: boolean;
  isPrecious: boolean;
}

/** At most once a day. `own` is the workspace in use, whose copy would only be made again. */
export async function sweep(own: string, env: NodeJS.ProcessEnv, now = Date.now()): Promise<void> {
  const folder = path.join(stateDirectory(env), 'workspaces');
  const marker = path.join(stateDirectory(env), 'swept');
  const others = (await namesIn(folder))
    .map((name) => path.join(folder, name))
    .filter((home) => home !== own);
  if (others.length === 0 || now - ((await statOf(marker))?.mtimeMs ?? 0) < dayMs) return;
  await replaceFile(marker, '');

  const idle: Stored[] = [];
  for (const home of others) {
    const stored = await survey(home).catch(() => null);
    if (!stored) continue;
    if (stored.isGone) await removeCopies(home);
    if (now - (await missingSince(stored, now)) > goneForGoodMs && !stored.isPrecious) await removeAll(home);
    else idle.push(stored);
  }

  const size = async (home: string): Promise<number> =>
    (await sizeOf(home)) +
    (pathInside(home, copiesFolderOf(home)) === null ? await sizeOf(copiesFolderOf(home)) : 0);
  const limit = (Number(env.PANDA_STATE_LIMIT_MB) || defaultLimitMb) * 2 ** 20;
  // One that fills the limit by itself must not cost all the others their history.
  const sizes = new Map([[own, Math.min(await size(own), limit / 2)]]);
  for (const { home } of idle) sizes.set(home, await size(home));
  const nothing = { count: 0, bytes: 0 };
  const removeHistory = (home: string): Promise<void> =>
    pruneHome(home, env, { runs: nothing, cache: nothing });
  // What costs least to lose goes first, from the workspace that was used longest ago.
  for (const shed of [(home: string) => removeCopies(home), removeHistory]) {
    for (const { home } of idle.toSorted((a, b) => a.usedAt - b.usedAt)) {
      if ([...sizes.values()].reduce((sum, each) => sum + each, 0) <= limit) return;
      await shed(home);
      sizes.set(home, await size(home));
    }
  }
}

/** When a sweep first missed the folder. `now` for one that is there. */
async function missingSince({ home, isGone }: Stored, now: number): Promise<number> {
  const marker = path.join(home, 'missing-since');
  const since = isGone ? await readRecord(marker, z.number()) : null;
  if (since === null) await (isGone ? replaceFile(marker, String(now)) : removeAll(marker));
  return since ?? now;
}

/** Null for one that is in use. Throws if a run cannot be read, which may hold undo data. */
async function survey(home: string): Promise<Stored | null> {
  const runs: ReadRun[] = [];
  for (const { directory } of await listRuns(home)) runs.push(await readDirectory(directory));
  if (runs.some(({ live }) => live) || (await workingRuns(home)).length > 0) return null;
  const [root] = runs.map(({ state }) => state.root);
  return {
    home,
    usedAt: (await statOf(path.join(home, 'runs')))?.mtimeMs ?? 0,
    isGone: root !== undefined && !existsSync(root),
    isPrecious: runs.some(({ state }) => isPrecious(state)),
  };
}
