// Carrying a file does not put it in the commit, so one that only the change needs is still its fault.
import { posix } from 'node:path';
import type { CheckRun } from '../../core/gate/check-run';
import { copyRules } from '../../core/gate/mends';
import { checkOf, isBetter } from '../../core/gate/runs';
import type { TreeId } from '../../core/snapshot';
import type { StepContext } from '../../ports/step-context';
import { recordCheck } from './evidence';
import { executeCheck } from './execute';
import { nameOf } from './ignored-needs';

const mostSuspects = 20;

/** Carried files that the change names, and that nothing at the base does but the rules that ignore and carry them. */
export async function newlyNamedCarried(tree: TreeId, { state, workspace }: StepContext): Promise<string[]> {
  const rules = copyRules(state);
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

/** The suspects, if the change needs them and the base does not. */
export async function carriedForChange(
  copied: CheckRun,
  suspects: string[],
  context: StepContext,
): Promise<string[]> {
  const { state, workspace } = context;
  const { carried } = await workspace.outside(copied.tree, copyRules(state));
  const rules = { carry_files: carried.filter((file) => !suspects.includes(file)) };
  const misses = async (run: CheckRun): Promise<boolean> =>
    isBetter(run, await executeCheck(checkOf(run.tree), { confined: false, rules }, context));
  if (!(await misses(copied))) return [];
  return (await misses(await recordCheck(checkOf(state.base.tree), context))) ? [] : suspects;
}

/** Whether a run in a clean copy leaves these files behind, as with a bug that only a cold start shows. */
export async function madeByChecks(tree: TreeId, files: string[], context: StepContext): Promise<boolean> {
  let present: boolean[] = [];
  await executeCheck(
    checkOf(tree, { tests_only: true }),
    {
      confined: false,
      afterwards: async (copy) => {
        present = await Promise.all(files.slice(0, mostSuspects).map((file) => copy.has(file)));
      },
    },
    context,
  );
  return present.every(Boolean);
}
