import { digest } from '../../core/digest';
import type { CheckRun } from '../../core/gate/check-run';
import type { Mends } from '../../core/gate/mends';
import { copyRules, noMends, quoted } from '../../core/gate/mends';
import { checkOf, findRun, isAsGood } from '../../core/gate/runs';
import { executed, faults, filesOf, isGreen, outcomes, passed } from '../../core/gate/test-results';
import type { CopyProof } from '../../core/gate/trace';
import type { StepOf } from '../../core/run/step';
import type { TreeId } from '../../core/snapshot';
import { listed } from '../../core/wording';
import type { StepContext } from '../../ports/step-context';
import { testsNotice } from '../checking/break-files';
import { carriedForChange, madeByChecks, newlyNamedCarried } from '../checking/carried-for-change';
import { differenceBetween } from '../checking/difference';
import { failedInCopy, recordCheck } from '../checking/evidence';
import { revealSetUp } from '../checking/hidden-setup';
import { adopt, furtherNeeds, needsOfBase } from '../checking/mend-copy';
import { outdatedMessage, staleAmong } from '../checking/stale-builds';

const settings =
  'If the tests need build output or installed packages, set build_commands or setup_commands (in .panda/config.json or the task file).';
/** Each lack can hide the next, as when a file that did not load goes on to bind a socket. */
const mostMendings = 4;

/** A snapshot must give the same results in the copy as in the workspace, from the copy's own source. */
export async function proveCopy(_step: StepOf<'prove_copy'>, context: StepContext): Promise<void> {
  const tree = await workspaceTree(context);
  const hidden = await context.workspace.hidden(context.state.base.tree);
  const subject = { tree, hidden };
  let needs = await needsOfBase(tree, await wasProved(subject, noMends, context), context);
  for (let mending = 0; ; mending++) {
    await adopt(needs, tree, context);
    const found = await findProof(subject, mending < mostMendings ? needs : null, context);
    if ('fault' in found)
      return context.record({ type: 'copy_proved', ...(await withStaleness(found, tree, context)) });
    needs = found.needs;
  }
}

interface Subject {
  tree: TreeId;
  hidden: string[];
}

async function proofKey(
  { tree, hidden }: Subject,
  mends: Mends,
  { state, workspace }: StepContext,
): Promise<string> {
  const rules = copyRules({ ...state, mends });
  return `copy-proof:${digest([{ ...rules, timeout_seconds: null }, state.folder, hidden, await workspace.environment(tree, rules)])}`;
}

async function wasProved(subject: Subject, mends: Mends, context: StepContext): Promise<boolean> {
  return !context.state.fresh && (await context.cache.get(await proofKey(subject, mends, context))) === true;
}

/** The proof, or else greater needs with which to try again. With null for `needs`, none are looked for. */
async function findProof(
  subject: Subject,
  needs: Mends | null,
  context: StepContext,
): Promise<CopyProof | { needs: Mends }> {
  const { state, cache } = context;
  const { tree, hidden } = subject;
  const proved = await wasProved(subject, state.mends, context);
  const suspects = await newlyNamedCarried(tree, context);
  if (proved && suspects.length === 0 && !(await mayDiffer(tree, context))) return { fault: null };

  const inWorkspace = (): Promise<CheckRun> => recordCheck(checkOf(tree, { place: 'workspace' }), context);
  await inWorkspace();
  // Hidden set-up is the change's doing, not the copy's fault: the cross-check judges it.
  const revealed = await revealSetUp(tree, hidden, context);
  const copied = await recordCheck(checkOf(revealed?.tree ?? tree), context);
  // Read only now, since the copy's run may have shown that watching disturbed the first.
  const real = await inWorkspace();
  const comparable = real.moved.length === 0 && faults(real).length === 0;
  const difference = comparable ? await differenceBetween(real, copied, context) : null;
  if (difference) {
    const hiding = hidden.length > 0 ? ` The change hides these files from git: ${listed(hidden)}.` : '';
    return explained(`${difference}${hiding}`, { real, copied }, needs, context);
  }
  const smuggled = suspects.length > 0 ? await carriedForChange(copied, suspects, context) : [];
  if (smuggled.length > 0) return ignoredProof(tree, smuggled, context);
  if (proved) return { fault: null };

  const proof = await foreignSource(await underBaseRules(copied, context), context);
  // A suite in which nothing passes agrees with any copy, as does one that the change has narrowed.
  const telling = passed(outcomes(copied)).length > 0 && !state.measures[tree]?.split.rules_changed;
  if (!proof.fault && comparable && telling)
    await cache.put(await proofKey(subject, state.mends, context), true);
  return proof;
}

/** An earlier proof does not speak for a snapshot or a base that fails, nor where there are ignored files to lean on. */
async function mayDiffer(tree: TreeId, context: StepContext): Promise<boolean> {
  const { state, workspace } = context;
  const real = findRun(state, checkOf(tree, { place: 'workspace' }));
  // A cold-start bug passes in the workspace once it has failed there. Only a clean copy can clear such a snapshot.
  if (real && (!isGreen(real) || (await failedInCopy(tree, context)))) return true;
  // A base that fails may only lack something in the copy, and the change would then seem to have mended it.
  const baseline = findRun(state, checkOf(state.base.tree));
  if (baseline && !isGreen(baseline)) return true;
  return (await workspace.outside(tree, copyRules(state))).loose.length > 0;
}

/** Whose fault a difference is: the change's, if it alone needs an ignored file, and otherwise the copy's. */
async function explained(
  difference: string,
  runs: { real: CheckRun; copied: CheckRun },
  needs: Mends | null,
  context: StepContext,
): Promise<CopyProof | { needs: Mends }> {
  const { real, copied } = runs;
  const { build } = context.state.mends;
  const rebuild = `Run ${quoted(build)} in your folder, then check again.`;
  if (isAsGood(copied, real))
    return {
      fault: `${difference} ${build.length > 0 ? rebuild : 'Look for an ignored file or leftover state.'}`,
    };

  const found = needs && (await furtherNeeds(needs, runs, context));
  if (found && 'needs' in found) return found;
  // Old output of the project's own build always mends the copy, and is no file that the commit lacks.
  const replaced = needs?.carry.filter((file) => !context.state.mends.carry.includes(file)) ?? [];
  const isOutput = (file: string): boolean =>
    replaced.includes(file) || context.checks.originOf(file) === 'compiled';
  if (build.length > 0 && (!found || replaced.length === 0 || found.ofChange.some(isOutput))) {
    return { fault: `${outdatedMessage(build)} ${difference}`, untested: true };
  }
  if (!found) return { fault: `${difference} ${settings}` };
  if (!(await madeByChecks(copied.tree, found.ofChange, context)))
    return ignoredProof(real.tree, found.ofChange, context);
  const fault = `The tests pass only once an earlier run has left ${listed(found.ofChange)} behind, which may be an old build. Remove it, and fix what then fails. ${difference}`;
  return { fault, untested: true };
}

/** No waiver for a faulty copy may cover source that was saved after its carried output was built. */
async function withStaleness(proof: CopyProof, tree: TreeId, context: StepContext): Promise<CopyProof> {
  if (!proof.fault || proof.untested) return proof;
  const { state, checks } = context;
  const builds = checks.builtFrom(state.measures[tree]?.changes ?? [], state.mends.carry, []);
  return { ...proof, untested: (await staleAmong(builds, context)).length > 0 };
}

async function ignoredProof(
  snapshot: TreeId,
  paths: string[],
  { workspace }: StepContext,
): Promise<CopyProof> {
  const shown = paths.slice(0, 200);
  const rules = await workspace.ignoreRules(shown);
  const files = shown.map((path, at) => ({
    path,
    rule: rules[at] ?? 'a path that Panda was told to leave out',
  }));
  return { fault: null, ignored: { snapshot, files } };
}

/** The snapshot that has already been run in the workspace, or else the one that can be. */
async function workspaceTree({ state, workspace }: StepContext): Promise<TreeId> {
  const judged = state.rounds.at(-1)?.snapshot;
  if (judged && findRun(state, checkOf(judged, { place: 'workspace' }))?.moved.length === 0) return judged;
  return (await workspace.snapshot()).tree;
}

/** A change to the runner's settings may keep tests from the source. That is for the cross-check to say. */
async function underBaseRules(copied: CheckRun, context: StepContext): Promise<CheckRun> {
  const split = context.state.measures[copied.tree]?.split;
  return split?.rules_changed && split.base_has_tests
    ? recordCheck(checkOf(split.base_tests_tree), context)
    : copied;
}

/** Breaks the source in the copy. Tests that still pass have run some other copy of it. */
async function foreignSource(copied: CheckRun, context: StepContext): Promise<CopyProof> {
  const { workspace, state } = context;
  const leaks = await workspace.exclusively(async () =>
    (await workspace.checkCopy(copied.tree, copyRules(state))).leaks(),
  );
  if (leaks.length > 0) {
    return {
      fault: `The scratch copy still leads to the workspace's source through ${listed(leaks)}. Reinstall inside the copy with setup_commands.`,
    };
  }

  const green = passed(executed(outcomes(copied)));
  const request = { trees: workspace, tree: copied.tree, folder: state.folder, rules: state.contract.checks };
  const source =
    green.length > 0 ? await context.checks.importedSource({ ...request, ran: filesOf(green) }) : [];
  if (source.length === 0 || (await testsNotice(source, copied, context))) return { fault: null };
  const changes = state.measures[state.rounds.at(-1)?.snapshot ?? '']?.changes ?? [];
  const built = state.mends.carry.filter((file) => context.checks.originOf(file) !== 'local');
  const such = built.length > 0 ? `, such as ${listed(built, 3)}` : '';
  return {
    fault: `The tests pass in a scratch copy even with ${listed(source, 3)} broken, so they run an installed or built copy of the source${such}. Set build_commands or setup_commands to make it from the source.`,
    untested: changes.some(({ path }) => source.includes(path)),
  };
}
