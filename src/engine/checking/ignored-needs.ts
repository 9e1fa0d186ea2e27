// Finds out, by trying, which ignored files a tree's tests need, and whether the base needs them too.
import { posix } from 'node:path';
import type { CheckRun } from '../../core/gate/check-run';
import { checkOf, recovered } from '../../core/gate/runs';
import type { Outcome } from '../../core/gate/test-results';
import { failed, faults, isGreen, outcomes, subtract } from '../../core/gate/test-results';
import type { TreeId } from '../../core/snapshot';
import type { StepContext } from '../../ports/step-context';
import type { CheckCopy } from '../../ports/workspace';
import { recordCheck } from './evidence';
import { executeCheck } from './execute';

const mostTries = 8;
const mostFilesOfAnEntry = 5000;
const mostBytesOfAnEntry = 2 ** 27;
const mostEntries = 200;
const mostSuspects = 20;

/** An ignored file or folder, with the files that it stands for. */
interface Candidate {
  entry: string;
  files: string[];
}

export interface Needs {
  /** Ignored files without which the base fails too. */
  ofBase: string[];
  /** Those that only the change needs. */
  ofChange: string[];
}

const filesOf = (candidates: Candidate[]): string[] => candidates.flatMap(({ files }) => files);

/** What a text would call the entry: `cap` for `lib/cap.x`, `lib` for `lib/`, `.env` for itself. */
const nameOf = (entry: string): string => posix.basename(entry).replace(/(?<=.)\..*/, '');

function runCarrying(tree: TreeId, carry: string[], context: StepContext): Promise<CheckRun> {
  return executeCheck(checkOf(tree), { confined: false, carry }, context);
}

/** Those that are small enough to copy. */
async function candidatesAmong(loose: string[], { workspace }: StepContext): Promise<Candidate[]> {
  const candidates: Candidate[] = [];
  for (const entry of loose.slice(0, mostEntries)) {
    const files = await workspace.filesOnDisk([entry]);
    const bytes = files.reduce((sum, { size }) => sum + size, 0);
    if (files.length > 0 && files.length <= mostFilesOfAnEntry && bytes <= mostBytesOfAnEntry)
      candidates.push({ entry, files: files.map(({ path }) => path) });
  }
  return candidates;
}

/** For a tree that passes these tests in the workspace and fails them in the copy. Null if no ignored file is why. */
export async function findNeeds(
  copied: CheckRun,
  real: CheckRun,
  context: StepContext,
): Promise<Needs | null> {
  const { state, workspace } = context;
  const rules = state.contract.checks;
  const said = [
    ...copied.results.map(({ excerpt }) => excerpt),
    ...failed(outcomes(copied)).map(({ message }) => message),
  ].join('\n');
  const isNamed = (entry: string): boolean => said.includes(nameOf(entry));
  const { loose } = await workspace.outside(copied.tree, rules);
  const all = await candidatesAmong(
    [...loose.filter(isNamed), ...loose.filter((each) => !isNamed(each))],
    context,
  );

  let tries = 0;
  const matches = (tree: TreeId, goal: CheckRun) => async (some: Candidate[]) => {
    if (tries++ >= mostTries) return false;
    const run = await runCarrying(tree, [...rules.carry_files, ...filesOf(some)], context);
    return faults(run).length === 0 && subtract(failed(outcomes(run)), failed(outcomes(goal))).length === 0;
  };
  const mends = matches(copied.tree, real);
  const named = all.filter(({ entry }) => isNamed(entry));
  const likeliest = named.length > 0 && named.length < all.length && (await mends(named)) ? named : null;
  const enough = likeliest ?? (all.length > 0 && (await mends(all)) ? all : null);
  if (!enough) return null;
  const needed = await fewest(enough, mends);
  if (copied.tree === state.base.tree) return { ofBase: filesOf(needed), ofChange: [] };

  const bare = await recordCheck(checkOf(state.base.tree), context);
  const helped = isGreen(bare)
    ? bare
    : await runCarrying(bare.tree, [...rules.carry_files, ...filesOf(needed)], context);
  if (!isBetter(helped, bare)) return { ofBase: [], ofChange: filesOf(needed) };

  tries = 0;
  const ofBase = await fewest(needed, matches(bare.tree, helped));
  const rest = needed.filter((each) => !ofBase.includes(each));
  return {
    ofBase: filesOf(ofBase),
    ofChange: rest.length > 0 && !(await mends(ofBase)) ? filesOf(rest) : [],
  };
}

function isBetter(run: CheckRun, than: CheckRun): boolean {
  return faults(run).length < faults(than).length || recovered(outcomes(than), outcomes(run)).length > 0;
}

/** Halves a set that suffices for as long as a half does, then tries it without each of the last few. */
async function fewest(
  all: Candidate[],
  suffices: (some: Candidate[]) => Promise<boolean>,
): Promise<Candidate[]> {
  if (all.length === 1) return all;
  const middle = Math.ceil(all.length / 2);
  const smaller =
    all.length === 3
      ? all.map((dropped) => all.filter((each) => each !== dropped)).reverse()
      : [all.slice(0, middle), all.slice(middle)];
  for (const some of smaller) if (await suffices(some)) return fewest(some, suffices);
  return all;
}

/** Carried files that the change needs and the base does not. Carrying them does not put them in the commit. */
export async function carriedForChange(
  copied: CheckRun,
  suspects: string[],
  context: StepContext,
): Promise<string[]> {
  const { state, workspace } = context;
  const { carried } = await workspace.outside(copied.tree, state.contract.checks);
  const others = carried.filter((file) => !suspects.includes(file));
  if (!isBetter(copied, await runCarrying(copied.tree, others, context))) return [];
  const baseline = await recordCheck(checkOf(state.base.tree), context);
  return isBetter(baseline, await runCarrying(baseline.tree, others, context)) ? [] : suspects;
}

/** Carried files that the change names, and that nothing at the base does but the rules that ignore and carry them. */
export async function newlyNamedCarried(tree: TreeId, { state, workspace }: StepContext): Promise<string[]> {
  const rules = state.contract.checks;
  if (rules.carry_files.length === 0 || tree === state.base.tree) return [];
  const isRule = (path: string): boolean => /(^|\/)(\.gitignore$|\.panda\/)/.test(path);
  const diffs = await workspace.diff(state.base.tree, tree, { context: 0 });
  const added = diffs
    .flatMap(({ path, patch }) => (isRule(path) ? [] : (patch?.match(/^\+(?!\+\+ ).*/gm) ?? [])))
    .join('\n');
  const suspects: string[] = [];
  const { carried } = await workspace.outside(tree, rules);
  for (const file of carried.filter((each) => added.includes(nameOf(each))).slice(0, mostSuspects)) {
    // A common word is in any project, so the file counts as known only where its folder is named beside it.
    const folder = posix.basename(posix.dirname(file));
    const hits = await workspace.search(state.base.tree, { text: nameOf(file), word: true, limit: 500 });
    const knows = ({ path, text }: (typeof hits)[number]): boolean =>
      !isRule(path) &&
      (folder === '.' || text.includes(folder) || posix.dirname(path) === posix.dirname(file));
    if (!hits.some(knows)) suspects.push(file);
  }
  return suspects;
}

/** Of the tests that fail at the base in the copy, those that pass there once it has the ignored files. */
export async function passWithIgnored(baseline: CheckRun, context: StepContext): Promise<Outcome[]> {
  const rules = context.state.contract.checks;
  const { loose } = await context.workspace.outside(baseline.tree, rules);
  const files = filesOf(await candidatesAmong(loose, context));
  if (files.length === 0) return [];
  const run = await runCarrying(baseline.tree, [...rules.carry_files, ...files], context);
  return recovered(outcomes(baseline), outcomes(run));
}

/** Whether a run in a clean copy leaves these files behind, as with a bug that only a cold start shows. */
export async function madeByChecks(tree: TreeId, files: string[], context: StepContext): Promise<boolean> {
  let present: boolean[] = [];
  const afterwards = async (copy: CheckCopy): Promise<void> => {
    present = await Promise.all(files.slice(0, mostSuspects).map((file) => copy.has(file)));
  };
  await executeCheck(checkOf(tree, { tests_only: true }), { confined: false, afterwards }, context);
  return present.every(Boolean);
}
