// A carried file stays as it was made, whatever becomes of its source. So the copy makes its own where it can.
import { digest } from '../../core/digest';
import type { CheckRun } from '../../core/gate/check-run';
import type { Mends } from '../../core/gate/mends';
import { copyRules, mendsSchema } from '../../core/gate/mends';
import { checkOf, isAsGood, isBetter } from '../../core/gate/runs';
import type { TreeId } from '../../core/snapshot';
import type { StepContext } from '../../ports/step-context';
import { executeCheck } from './execute';
import { baseUnder } from './trials';

const mostCommands = 4;

/** They come from the base, since a change cannot choose its judge. */
async function commandsFor(outputs: string[], { state, workspace, checks }: StepContext): Promise<string[]> {
  const { base, folder, contract } = state;
  const found = await checks.makersOf(outputs, {
    trees: workspace,
    tree: base.tree,
    folder,
    rules: contract.checks,
  });
  return found.slice(0, mostCommands);
}

/** Puts the project's own commands in the place of the carried files that they make. */
export async function preferBuilding(needs: Mends, tree: TreeId, context: StepContext): Promise<Mends> {
  const { state, checks, workspace, cache } = context;
  const changed = checks.builtFrom(state.measures[tree]?.changes ?? [], [], needs.carry);
  const outdated = new Set(changed.flatMap(({ outputs }) => outputs));
  // A compiler takes long, so its work is used for as long as the change leaves its source alone.
  const wanted = needs.carry.filter((file) => outdated.has(file) || checks.originOf(file) === 'unknown');
  const commands = wanted.length > 0 ? await commandsFor(wanted, context) : [];
  if (commands.length === 0) return needs;

  const rules = copyRules({ ...state, mends: needs });
  const environment = await workspace.environment(state.base.tree, rules);
  const key = `own-builds:${digest([state.base.tree, state.folder, rules, environment, wanted])}`;
  const remembered = mendsSchema.safeParse(state.fresh ? null : await cache.get(key));
  if (remembered.success) return remembered.data;

  let mends = needs;
  for (const command of commands) {
    const missing = new Set(wanted.filter((file) => mends.carry.includes(file)));
    if (missing.size === 0) break;
    const build = [...mends.build, command];
    const carry = mends.carry.filter((file) => !missing.has(file));
    const made = await madeUnder({ ...mends, build, carry }, [...missing], context);
    if (made.size > 0) mends = { ...mends, build, carry: mends.carry.filter((file) => !made.has(file)) };
  }
  if (mends !== needs && !isAsGood(await baseUnder(mends, context), await baseUnder(needs, context)))
    mends = needs;
  await cache.put(key, mends);
  return mends;
}

/** Those of the files that the builds leave in a copy of the base. No test is run. */
async function madeUnder(mends: Mends, files: string[], context: StepContext): Promise<Set<string>> {
  const made = new Set<string>();
  const { results } = await executeCheck(
    checkOf(context.state.base.tree),
    {
      confined: false,
      mends,
      rules: { commands: [], build_commands: mends.build },
      afterwards: async (copy) => {
        for (const file of files) if (await copy.has(file)) made.add(file);
      },
    },
    context,
  );
  return results.every(({ exit_code }) => exit_code === 0) ? made : new Set();
}

/** For a base that no carried file helps, as when what it needs is too large, or was built for the change. */
export async function helpfulBuild(baseline: CheckRun, context: StepContext): Promise<string | null> {
  const { state, workspace } = context;
  const { loose } = await workspace.outside(baseline.tree, copyRules(state));
  for (const command of loose.length > 0 ? await commandsFor(loose, context) : []) {
    if (state.mends.build.includes(command)) continue;
    const run = await baseUnder({ ...state.mends, build: [...state.mends.build, command] }, context);
    if (isBetter(run, baseline) && run.results.some(({ role }) => role === 'test')) return command;
  }
  return null;
}
