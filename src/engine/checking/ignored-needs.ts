// Finds out, by trying, which ignored files a tree's tests need.
import { posix } from 'node:path';
import type { CheckRun } from '../../core/gate/check-run';
import type { Mends } from '../../core/gate/mends';
import { copyRules } from '../../core/gate/mends';
import { isAsGood, isBetter } from '../../core/gate/runs';
import { executed, outcomes } from '../../core/gate/test-results';
import type { StepContext } from '../../ports/step-context';
import type { DiskFile } from '../../ports/workspace';
import { complaintsOf, tryMends } from './trials';

const mostTries = 10;
const mostFilesOfAnEntry = 5000;
const mostBytesOfAnEntry = 2 ** 27;
const mostEntries = 200;
/** What served an earlier base is tried without each of its parts only if it has this few. */
const mostRetried = 4;

/** What a text would call the file: `cap` for `lib/cap.x`, `.env` for itself. */
export const nameOf = (file: string): string => posix.basename(file).replace(/(?<=.)\..*/, '');

export interface Search {
  /** The tree's run under the mends so far. */
  bare: CheckRun;
  mends: Mends;
  /** Whether a run leaves nothing to look for. */
  isEnough(run: CheckRun): boolean;
  /** Files that are tried before any others. */
  likely?: string[];
  /** The only files to choose from. */
  among?: string[];
}

/** The fewest ignored files with which the tree does as well as it can. Empty if none helps. */
export async function findNeeded(search: Search, context: StepContext): Promise<string[]> {
  const { bare, mends, among } = search;
  const words = new Set(
    complaintsOf(bare)
      .match(/\.?[\p{L}\p{N}_-]+/gu)
      ?.flatMap((word) => [word, word.replace(/^\./, '')]),
  );
  const isNamed = (file: string): boolean => words.has(nameOf(file));
  const groups = among ? [among] : await candidates(search, isNamed, context);
  const all = groups.flat();
  if (all.length === 0) return [];
  const runWith = (files: string[]): Promise<CheckRun> =>
    tryMends(bare.tree, { ...mends, carry: [...mends.carry, ...files] }, context);

  const known = new Set(search.likely);
  const likely = all.filter((file) => known.has(file));
  for (const guess of [likely, all.filter(isNamed), all]) {
    if (guess.length === 0 || (guess !== all && guess !== likely && guess.length === all.length)) continue;
    const goal = await runWith(guess);
    if (!isBetter(goal, bare) || (guess !== all && !search.isEnough(goal))) continue;
    if (guess === likely && likely.length > mostRetried) return likely;

    let tries = 0;
    const suffices = async (files: string[]): Promise<boolean> =>
      tries++ < mostTries && isAsGood(await runWith(files), goal);
    const entries = guess === all ? await fewest(groups, (some) => suffices(some.flat())) : null;
    const needed =
      entries?.every((files) => files.length === 1) === true
        ? entries.flat()
        : await fewest(entries?.flat() ?? guess, suffices);
    // A flaky test seems to be mended by any file at all.
    const isSure = guess === likely || needed.some(isNamed) || isBetter(goal, await runWith([]));
    return isSure ? needed.sort() : [];
  }
  return [];
}

/** The files of each ignored entry. Of one that is too large to copy, only those that the error names. */
async function candidates(
  { bare, mends }: Search,
  isNamed: (file: string) => boolean,
  { state, workspace }: StepContext,
): Promise<string[][]> {
  const { loose, carried } = await workspace.outside(bare.tree, copyRules({ ...state, mends }));
  // Tests, and set-up that the change hides, would let something outside the commit be its judge.
  const barred = new Set([
    ...carried,
    ...Object.values(state.measures).flatMap((measure) => measure?.hidden_setup?.paths ?? []),
    ...Object.values(state.checks).flatMap((run) =>
      run ? executed(outcomes(run)).map(({ file }) => file) : [],
    ),
  ]);
  const isSmall = (files: DiskFile[]): boolean =>
    files.length <= mostFilesOfAnEntry &&
    files.reduce((sum, { size }) => sum + size, 0) <= mostBytesOfAnEntry;
  const groups: string[][] = [];
  for (const entry of [...loose.filter(isNamed), ...loose.filter((each) => !isNamed(each))].slice(
    0,
    mostEntries,
  )) {
    const files = (await workspace.filesOnDisk([entry])).filter(({ path }) => !barred.has(path));
    const part = [files, files.filter(({ path }) => isNamed(path))].find(isSmall) ?? [];
    if (part.length > 0) groups.push(part.map(({ path }) => path));
  }
  return groups;
}

/** Halves a set that suffices. Where neither half does alone, each is narrowed with the other in place. */
export async function fewest<Item>(
  items: Item[],
  suffices: (some: Item[]) => Promise<boolean>,
  kept: Item[] = [],
): Promise<Item[]> {
  if (items.length <= 1) return items;
  const middle = Math.ceil(items.length / 2);
  const [first, second] = [items.slice(0, middle), items.slice(middle)];
  for (const half of [first, second])
    if (await suffices([...kept, ...half])) return fewest(half, suffices, kept);
  const ofFirst = await fewest(first, suffices, [...kept, ...second]);
  return [...ofFirst, ...(await fewest(second, suffices, [...kept, ...ofFirst]))];
}
