import { setImmediate } from 'node:timers/promises';

const turn = 5000;

/** Filters a repository's paths a few thousand at a time, so that the editor's event loop can turn. */
export async function filterInTurns(
  paths: readonly string[],
  keeps: (path: string) => boolean,
): Promise<string[]> {
  const kept: string[] = [];
  for (let start = 0; start < paths.length; start += turn) {
    if (start > 0) await setImmediate();
    kept.push(...paths.slice(start, start + turn).filter((path) => keeps(path)));
  }
  return kept;
}
