// Hidden tests run only here, in a folder that no seat is given and that is gone before any seat is asked.
import { cp, mkdir, rm, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { messageOf } from '../../core/errors';
import type { CheckRun } from '../../core/gate/check-run';
import { failed, faults, ids, isGreen, outcomes, passed, subtract } from '../../core/gate/test-results';
import { clipped, listed } from '../../core/wording';
import { classify, runChecks, withTemporaryFolder, type WrittenChange } from '../../runtime/evaluation';
import type { Context } from '../context';
import { InfrastructureFailure, prepareBase, setUp, type Checkout } from './checkout';
import { rulesOf, type Task } from './task';

export interface Grade {
  solved: boolean;
  /** Tests that pass with the reference patch and not here, whether they failed, were skipped or never ran. */
  missed: string[];
}

/** The run that every other is held against. It also proves that this machine can run the task. */
export async function runReference(task: Task, context: Context): Promise<CheckRun> {
  const run = await runHiddenTests(task, context, async ({ git, root }) => {
    const typed = await git.typed();
    await typed
      .applyPatch(path.join(task.folder, 'reference.patch'), { '--whitespace': 'nowarn' })
      .catch((error: unknown) => {
        throw new InfrastructureFailure(`The reference patch does not apply. ${messageOf(error)}`);
      });
    const { modified, deleted } = await typed.status();
    await setUpAgain(task, [...modified, ...deleted], root, context);
  });
  if (isGreen(run) && !run.results.some(({ tests }) => tests?.length === 0)) return run;
  const failing = ids(failed(outcomes(run)));
  const cause =
    faults(run)[0]?.message ?? (failing.length > 0 ? `Failing: ${listed(failing)}.` : 'None ran.');
  throw new InfrastructureFailure(`The tests do not pass with the reference patch. ${clipped(cause, 600)}`);
}

/** Only the change's code is graded. Its tests, helpers and runner configuration stay behind. */
export async function grade(
  task: Task,
  files: WrittenChange['files'],
  reference: CheckRun,
  context: Context,
): Promise<Grade> {
  const code = files.filter((file) => ['code', 'mixed'].includes(classify(file.path, rulesOf(task))));
  const run = await runHiddenTests(task, context, async ({ root }) => {
    // All removals come first, since a file may have given way to a folder.
    for (const file of code) await rm(path.join(root, file.path), { recursive: true, force: true });
    for (const { path: name, content, mode } of code) {
      if (content === null) continue;
      await mkdir(path.dirname(path.join(root, name)), { recursive: true });
      await writeFile(path.join(root, name), content, { mode });
    }
    await setUpAgain(
      task,
      code.map((file) => file.path),
      root,
      context,
    );
  });
  const missed = ids(subtract(passed(outcomes(reference)), passed(outcomes(run))));
  return { solved: isGreen(run) && missed.length === 0, missed };
}

/** A change may add a dependency. If that cannot be installed, its tests say so. */
async function setUpAgain(task: Task, changed: string[], root: string, context: Context): Promise<void> {
  if (changed.some((name) => classify(name, rulesOf(task)) === 'mixed')) await setUp(task, root, context);
}

function runHiddenTests(
  task: Task,
  context: Context,
  change: (checkout: Checkout) => Promise<void>,
): Promise<CheckRun> {
  return withTemporaryFolder(async (parent) => {
    const checkout = await prepareBase(task, parent, context);
    const { root } = checkout;
    await change(checkout);
    for (const name of task.removed_tests) await rm(path.join(root, name), { recursive: true, force: true });
    await cp(path.join(task.folder, 'hidden'), root, { recursive: true, verbatimSymlinks: true });
    return runChecks({ ...context, root }, rulesOf(task), {
      setUp: false,
      confined: task.sandbox === 'auto',
    });
  });
}
