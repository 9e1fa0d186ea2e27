import { digest } from '../../core/digest';
import type { CheckRun } from '../../core/gate/check-run';
import { checkOf, findRun, recovered } from '../../core/gate/runs';
import type { Outcome } from '../../core/gate/test-results';
import {
  executed,
  failed,
  faults,
  filesOf,
  ids,
  isGreen,
  outcomes,
  passed,
  subtract,
} from '../../core/gate/test-results';
import type { CopyProof } from '../../core/gate/trace';
import type { StepOf } from '../../core/run/step';
import type { TreeId } from '../../core/snapshot';
import { clipped, listed } from '../../core/wording';
import type { StepContext } from '../../ports/step-context';
import { testsNotice } from '../checking/break-files';
import { failedInCopy, recordCheck } from '../checking/evidence';
import { revealSetUp } from '../checking/hidden-setup';
import { carriedForChange, findNeeds, madeByChecks, newlyNamedCarried } from '../checking/ignored-needs';
import { staleAmong } from '../checking/stale-builds';

const mend =
  'If the tests need build output or installed packages, set build_commands or setup_commands (in .panda/config.json or the task file).';

/** A snapshot must give the same results in the copy as in the workspace, from the copy's own source. */
export async function proveCopy(_step: StepOf<'prove_copy'>, context: StepContext): Promise<void> {
  await context.record({ type: 'copy_proved', ...(await findProof(context)) });
}

async function findProof(context: StepContext): Promise<CopyProof> {
  const { state, workspace, cache } = context;
  const rules = state.contract.checks;
  const tree = await workspaceTree(context);
  const hidden = await workspace.hidden(state.base.tree);
  const keyNow = async (): Promise<string> =>
    `copy-proof:${digest([{ ...rules, timeout_seconds: null }, state.folder, hidden, await workspace.environment(tree, rules)])}`;
  const proved = !state.fresh && (await cache.get(await keyNow())) === true;
  const suspects = await newlyNamedCarried(tree, context);
  if (proved && suspects.length === 0 && !(await mayDiffer(tree, context))) return { fault: null };

  const real = await recordCheck(checkOf(tree, { place: 'workspace' }), context);
  // Hidden set-up is the change's doing, not the copy's fault: the cross-check judges it.
  const revealed = await revealSetUp(tree, hidden, context);
  const copied = await recordCheck(checkOf(revealed?.tree ?? tree), context);
  const comparable = real.moved.length === 0 && faults(real).length === 0;
  const difference = comparable ? await differenceBetween(real, copied, context) : null;
  if (difference) {
    const hiding =
      hidden.length > 0 ? ` The change hides these files from the snapshot: ${listed(hidden)}.` : '';
    return explained(`${difference}${hiding}`, real, copied, context);
  }
  const smuggled = suspects.length > 0 ? await carriedForChange(copied, suspects, context) : [];
  if (smuggled.length > 0) return ignoredProof(tree, smuggled, context);
  if (proved) return { fault: null };

  const proof = await foreignSource(await underBaseRules(copied, context), context);
  // A suite in which nothing passes agrees with any copy, as does one that the change has narrowed.
  const telling = passed(outcomes(copied)).length > 0 && !state.measures[tree]?.split.rules_changed;
  if (!proof.fault && comparable && telling) await cache.put(await keyNow(), true);
  return proof;
}

/** An earlier proof does not speak for a snapshot that fails, or that has ignored files to lean on. */
async function mayDiffer(tree: TreeId, context: StepContext): Promise<boolean> {
  const { state, workspace } = context;
  const real = findRun(state, checkOf(tree, { place: 'workspace' }));
  // A cold-start bug passes in the workspace once it has failed there. Only a clean copy can clear such a snapshot.
  if (real && (!isGreen(real) || (await failedInCopy(tree, context)))) return true;
  return (await workspace.outside(tree, state.contract.checks)).loose.length > 0;
}

/** Whose fault a difference is: the change's, if it alone needs an ignored file, and otherwise the copy's. */
async function explained(
  difference: string,
  real: CheckRun,
  copied: CheckRun,
  context: StepContext,
): Promise<CopyProof> {
  const { state, checks } = context;
  const worse = faults(copied).length + subtract(failed(outcomes(copied)), failed(outcomes(real))).length > 0;
  const needs = worse ? await findNeeds(copied, real, context) : null;
  if (!needs)
    return {
      fault: worse ? `${difference} ${mend}` : `${difference} Look for an ignored file or leftover state.`,
    };
  if (needs.ofChange.length > 0) {
    if (!(await madeByChecks(copied.tree, needs.ofChange, context)))
      return ignoredProof(real.tree, needs.ofChange, context);
    const fault = `The tests pass only once an earlier run has left ${listed(needs.ofChange)} behind, which may be an old build. Remove it, and mend what then fails. ${difference}`;
    return { fault, untested: true };
  }

  // Carried output would stay as it was built, whatever became of its source.
  const built = needs.ofBase.some((file) => checks.isBuilt(file));
  const remedy = built
    ? 'Put the command that makes it in build_commands (in .panda/config.json or the task file).'
    : 'If a command makes it, put that in build_commands; if not, list it in carry_files (in .panda/config.json or the task file).';
  const fault = `The tests need ${listed(needs.ofBase)}, which git ignores. ${remedy} ${difference}`;
  const changes = state.measures[real.tree]?.changes ?? [];
  const stale = await staleAmong(checks.builtFrom(changes, needs.ofBase), context);
  return { fault, untested: stale.length > 0 };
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

async function differenceBetween(
  real: CheckRun,
  copied: CheckRun,
  context: StepContext,
): Promise<string | null> {
  const [fault] = faults(copied);
  if (fault) return `The checks run in the workspace but not in a scratch copy. ${fault.message}`;

  const onlyInCopy = await steadyFailures(copied, real, context);
  const [first] = onlyInCopy;
  if (first) {
    const lines = (first.message ?? first.command.excerpt).trim().split('\n');
    // Where a trace comes first, the error that names the cause is further down.
    const start = Math.max(
      0,
      lines.findIndex((line) => /\w(Error|Exception)\b.*:/.test(line)),
    );
    const why = clipped(lines.slice(start, start + 3).join(' '), 300);
    return `These fail in a scratch copy but not in the workspace: ${listed(ids(onlyInCopy))}${why && ` (${why})`}.`;
  }
  const onlyInWorkspace = await steadyFailures(real, copied, context);
  if (onlyInWorkspace.length > 0)
    return `These fail in the workspace but not in a scratch copy: ${listed(ids(onlyInWorkspace))}.`;

  // Names may hold a time or a random value, so only a different number of tests counts.
  const [here, there] = [executed(outcomes(real)), executed(outcomes(copied))];
  const flaked = failed(outcomes(real)).length !== failed(outcomes(copied)).length;
  if (here.length === there.length || flaked) return null;
  return `The workspace runs ${here.length} tests and a scratch copy runs ${there.length}: ${listed(ids([...subtract(here, there), ...subtract(there, here)]))}.`;
}

/** Failures of one place that the other lacks, and that are no flake. */
async function steadyFailures(run: CheckRun, other: CheckRun, context: StepContext): Promise<Outcome[]> {
  let steady = subtract(failed(outcomes(run)), failed(outcomes(other)));
  // The copy goes again first, so that a test which fails every other time does not seem to follow the place.
  for (const side of run.place === 'scratch' ? [run, other] : [other, run]) {
    if (steady.length === 0) break;
    const again = outcomes(
      await recordCheck(checkOf(side.tree, { place: side.place, rerun: true }), context),
    );
    steady = subtract(steady, side === run ? recovered(steady, again) : failed(again));
  }
  return steady;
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
    (await workspace.checkCopy(copied.tree, state.contract.checks)).leaks(),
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
  return {
    fault: `The tests pass in a scratch copy even with ${listed(source, 3)} broken, so they run an installed or built copy of the source. Set build_commands or setup_commands to make it from the source.`,
    untested: changes.some(({ path }) => source.includes(path)),
  };
}
