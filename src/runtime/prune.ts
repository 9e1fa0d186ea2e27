import { stat, writeFile } from 'node:fs/promises';
import path from 'node:path';
import type { RunState } from '../core/run/state';
import type { TreeId } from '../core/snapshot';
import { listRuns, pruneRuns, readFindings } from '../journal';
import { pruneWorkspace } from '../workspace';
import { pruneWatches } from './agent/watch-record';
import { readDirectory } from './read-run';
import type { Site } from './site';

const intervalMs = 60 * 60_000;

/** Keeps the state directory bounded. It reads every journal, so it runs at most once an hour. */
export async function prune({ home, host }: Site): Promise<void> {
  const marker = path.join(home, 'pruned');
  const last = await stat(marker).catch(() => null);
  if (last && Date.now() - last.mtimeMs < intervalMs) return;
  try {
    await writeFile(marker, '');
    const open = (await readFindings(home)).filter(({ ended }) => !ended);
    await pruneRuns(home, async (directory) => {
      const { state } = await readDirectory(directory);
      return awaitsUser(state) || open.some(({ run }) => run === state.id);
    });
    const trees = [...(await pruneWatches(home)), ...open.map(({ tree }) => tree)];
    for (const { directory } of await listRuns(home)) {
      const run = await readDirectory(directory).catch(() => null);
      if (run) trees.push(...treesOf(run.state));
    }
    await pruneWorkspace(home, trees, { env: host.env });
  } catch {
    // Housekeeping never takes a verdict away. The next run tries again.
  }
}

function awaitsUser({ rest, applying }: RunState): boolean {
  return rest?.type === 'waiting' || applying !== null;
}

function treesOf({ base, start, rounds, measures, apply_request }: RunState): TreeId[] {
  const splits = Object.values(measures).flatMap((measure) =>
    measure ? [measure.split.base_tests_tree, measure.split.new_tests_tree] : [],
  );
  return [
    base.tree,
    start.tree,
    ...rounds.map(({ snapshot }) => snapshot),
    ...splits,
    ...(apply_request ? [apply_request.kept] : []),
  ];
}
