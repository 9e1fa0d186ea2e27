import type { CheckRun } from '../../core/check-run';
import { digest } from '../../core/digest';
import { checkOf, findRun, recovered } from '../../core/gate/runs';
import type { Outcome } from '../../core/gate/test-results';
import { executed, failed, faults, ids, outcomes, passed, subtract } from '../../core/gate/test-results';
import type { TreeId } from '../../core/snapshot';
import type { StepOf } from '../../core/step';
import { clipped, listed } from '../../core/wording';
import { recordCheck } from '../checking/evidence';
import { executeCheck } from '../checking/execute';
import { importedSource } from '../checking/imported-source';
import type { StepContext } from '../ports/step-context';

const mend =
  'If the tests need ignored files, list them in carry_files; if they need build output or installed packages, set build_commands or setup_commands (in .panda/config.json or the task file).';

/** A snapshot must give the same results in the copy as in the workspace, from the copy's own source. */
export async function proveCopy(_step: StepOf<'prove_copy'>, context: StepContext): Promise<void> {
  const { state, workspace, cache } = context;
  const rules = state.contract.checks;
  const tree = await workspaceTree(context);
  const hidden = await workspace.hidden(state.base.tree);
  const key = `copy-proof:${digest([{ ...rules, timeout_seconds: null }, state.folder, hidden, await workspace.environment(tree, rules)])}`;
  if (!state.fresh && (await cache.get(key)) === true) {
    await context.record({ type: 'copy_proved', fault: null });
    return;
  }

  const real = await recordCheck(checkOf(tree, { place: 'workspace' }), context);
  const copied = await recordCheck(checkOf(tree), context);
  const comparable = real.moved.length === 0 && faults(real).length === 0;
  const difference = comparable ? await differenceBetween(real, copied, context) : null;
  const hiding =
    hidden.length > 0 ? ` The change hides these files from the snapshot: ${listed(hidden)}.` : '';
  const fault = difference ? `${difference}${hiding} ${mend}` : await foreignSource(copied, context);
  // A suite in which nothing passes agrees with any copy, so it proves nothing for later runs.
  if (!fault && comparable && passed(outcomes(copied)).length > 0) await cache.put(key, true);
  await context.record({ type: 'copy_proved', fault });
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
    const why = clipped(
      (first.message ?? first.command.excerpt).trim().split('\n').slice(0, 3).join(' '),
      300,
    );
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
  const own = subtract(failed(outcomes(run)), failed(outcomes(other)));
  if (own.length === 0) return [];
  const again = await recordCheck(checkOf(run.tree, { place: run.place, rerun: true }), context);
  return subtract(own, recovered(own, outcomes(again)));
}

/** Breaks the source in the copy. Tests that still pass have run some other copy of it. */
async function foreignSource(copied: CheckRun, context: StepContext): Promise<string | null> {
  const { workspace, state } = context;
  const leaks = await workspace.exclusively(async () =>
    (await workspace.checkCopy(copied.tree, state.contract.checks)).leaks(),
  );
  if (leaks.length > 0) {
    return `The scratch copy still leads to the workspace's source through ${listed(leaks)}. Reinstall inside the copy with setup_commands.`;
  }

  const green = passed(outcomes(copied)).filter(({ command }) => command.role === 'test');
  const source = green.length > 0 ? await importedSource(copied.tree, context) : [];
  if (source.length === 0) return null;
  const text = ') Panda broke this file on purpose, in its scratch copy (\n';
  const broken = await workspace.compose(
    copied.tree,
    source.map((path) => ({ path, text })),
  );
  const run = await executeCheck(
    checkOf(broken, { tests_only: true }),
    { confined: false, rememberFailure: false },
    context,
  );
  if (subtract(green, passed(outcomes(run))).length > 0) return null;
  return `The tests pass in a scratch copy even with ${listed(source, 3)} broken, so they run an installed or built copy of the source. Set build_commands or setup_commands to make it from the source.`;
}
