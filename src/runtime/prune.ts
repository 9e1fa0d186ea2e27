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

/** Keeps one workspace's state bounded. It reads every journal, so it runs at most once an hour. */
export async function prune({ home, host }: Site): Promise<void> {
  const marker = path.join(home, 'pruned');
  const last = await stat(marker).catch(() => null);
  if (last && Date.now() - last.mtimeMs < intervalMs) return;
  await writeFile(marker, '');
  await pruneHome(home, host.env);
}

export async function pruneHome(
  home: string,
  env: NodeJS.ProcessEnv,
  limits?: Parameters<typeof pruneRuns>[2],
): Promise<void> {
  const open = (await readFindings(home)).filter(({ ended }) => !ended);
  const keep = async (directory: string): Promise<boolean> => {
    const { state } = await readDirectory(directory);
    return isPrecious(state) || open.some(({ run }) => run === state.id);
  };
  await pruneRuns(home, keep, limits);
  const trees = [...(await pruneWatches(home)), ...open.map(({ tree }) => tree)];
  for (const { directory } of await listRuns(home)) {
    const run = await readDirectory(directory).catch(() => null);
    if (run) trees.push(...treesOf(run.state));
  }
  await pruneWorkspace(home, trees, { env });
}

/** It waits for the user, or holds what an undo needs. */
export function isPrecious({ rest, applying, applied }: RunState): boolean {
  return rest?.type === 'waiting' || applying !== null || applied.length > 0;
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
