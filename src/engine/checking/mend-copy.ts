// Gives the copy what the tests need and the snapshot lacks. Files and builds are granted only on the base's need.
import { z } from 'zod';
import { digest } from '../../core/digest';
import type { CheckRun } from '../../core/gate/check-run';
import type { Mends } from '../../core/gate/mends';
import { copyRules, mendsSchema, noMends } from '../../core/gate/mends';
import { checkOf, findRun, isAsGood, isBetter } from '../../core/gate/runs';
import { isGreen, outcomes, skipped, subtract } from '../../core/gate/test-results';
import type { TreeId } from '../../core/snapshot';
import type { StepContext } from '../../ports/step-context';
import { findNeeded } from './ignored-needs';
import { helpfulBuild, preferBuilding } from './own-builds';
import { baseUnder, complaintsOf, tryMends } from './trials';

/** How systems refuse a socket's or a file's path. */
const badPath = /(path|name)( is)? too long|ENAMETOOLONG|EINVAL.*\.sock|\.sock.*invalid argument|SUN_LEN/i;

const memorySchema = z.object({ needs: mendsSchema, provedFor: z.string() });

const memoryKey = ({ state }: StepContext): string =>
  `copy-needs:${digest([state.folder, state.contract.checks.commands])}`;

/** Needs hold for one base, with the same files still ignored and unchanged. After that they are only a hint. */
async function conditionsOf(needs: Mends, { state, workspace }: StepContext): Promise<string> {
  const { base, contract } = state;
  const { loose } = await workspace.outside(base.tree, contract.checks);
  const ignored = needs.carry.every((file) =>
    loose.some((entry) => (entry.endsWith('/') ? file.startsWith(entry) : file === entry)),
  );
  const environment = await workspace.environment(base.tree, copyRules({ contract, mends: needs }));
  return digest([base.tree, { ...contract.checks, timeout_seconds: null }, ignored, environment]);
}

const isNothing = (needs: Mends): boolean => digest(needs) === digest(noMends);

/** Remembers the needs, and has the run's copy meet them from now on. */
export async function adopt(needs: Mends, tree: TreeId, context: StepContext): Promise<void> {
  const memory = isNothing(needs) ? null : { needs, provedFor: await conditionsOf(needs, context) };
  await context.cache.put(memoryKey(context), memory);
  const mends = await preferBuilding(needs, tree, context);
  if (digest(mends) !== digest(context.state.mends)) await context.record({ type: 'copy_mended', mends });
}

/** What the copy needed last time, for a run that is no evidence. */
export async function rememberedNeeds(context: StepContext): Promise<Mends> {
  return memorySchema.safeParse(await context.cache.get(memoryKey(context))).data?.needs ?? noMends;
}

/** What the base needs in order to run in the copy. `proved` says that a copy with no mends has been proved before. */
export async function needsOfBase(tree: TreeId, proved: boolean, context: StepContext): Promise<Mends> {
  const { state, workspace, cache } = context;
  const memory = memorySchema.safeParse(state.fresh ? null : await cache.get(memoryKey(context))).data;
  if (memory && memory.provedFor === (await conditionsOf(memory.needs, context))) return memory.needs;
  const { loose } = await workspace.outside(tree, state.contract.checks);
  if (state.base.empty || (!proved && !memory && loose.length === 0)) return noMends;

  const real = findRun(state, checkOf(tree, { place: 'workspace' }));
  // A test may skip itself for want of a file, and not fail.
  const isEnough = (run: CheckRun): boolean =>
    isGreen(run) && (!real || subtract(skipped(outcomes(run)), skipped(outcomes(real))).length === 0);
  let needs = noMends;
  let bare = await baseUnder(needs, context, proved);
  const earlier = memory?.needs ?? noMends;
  const tryAlso = async (more: Partial<Mends>): Promise<void> => {
    const run = await baseUnder({ ...needs, ...more }, context);
    if (isBetter(run, bare)) [needs, bare] = [{ ...needs, ...more }, run];
  };
  if (!isEnough(bare) && earlier.build.length > 0) await tryAlso({ build: earlier.build });
  if (!isEnough(bare) && (earlier.short_path || badPath.test(complaintsOf(bare))))
    await tryAlso({ short_path: true });
  if (isEnough(bare)) return needs;
  return {
    ...needs,
    carry: await findNeeded({ bare, mends: needs, isEnough, likely: earlier.carry }, context),
  };
}

/** More that would help a snapshot which does worse in the copy, or the ignored files that only the change needs. */
export async function furtherNeeds(
  needs: Mends,
  { real, copied }: { real: CheckRun; copied: CheckRun },
  context: StepContext,
): Promise<{ needs: Mends } | { ofChange: string[] } | null> {
  const { mends } = context.state;
  const shorterHelps = async (): Promise<boolean> =>
    !mends.short_path &&
    isBetter(await tryMends(copied.tree, { ...mends, short_path: true }, context), copied);
  const blamesPath = badPath.test(complaintsOf(copied));
  if (blamesPath && (await shorterHelps())) return { needs: { ...needs, short_path: true } };

  const among = await findNeeded({ bare: copied, mends, isEnough: (run) => isAsGood(run, real) }, context);
  const baseline = await baseUnder(mends, context);
  const ofBase =
    among.length === 0 || copied.tree === baseline.tree
      ? among
      : await findNeeded({ bare: baseline, mends, among, isEnough: () => false }, context);
  if (ofBase.length > 0) return { needs: { ...needs, carry: [...needs.carry, ...ofBase].sort() } };

  const command = isGreen(baseline) ? null : await helpfulBuild(baseline, context);
  if (command !== null) return { needs: { ...needs, build: [...needs.build, command] } };
  if (among.length > 0) return { ofChange: among };
  return !blamesPath && (await shorterHelps()) ? { needs: { ...needs, short_path: true } } : null;
}
