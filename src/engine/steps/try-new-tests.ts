import { digest } from '../../core/digest';
import { newTestsSchema, type NewTests } from '../../core/gate/line-record';
import { addedTests, newTestsIn } from '../../core/gate/new-tests';
import { checkOf, findRun } from '../../core/gate/runs';
import { filesOf, ids } from '../../core/gate/test-results';
import type { StepOf } from '../../core/run/step';
import type { StepContext } from '../../ports/step-context';
import { isConfined } from '../checking/evidence';
import { executeCheck } from '../checking/execute';

/** Runs the files of the added tests on the base's code. No verdict rests on it, so its result is remembered. */
export async function tryNewTests(step: StepOf<'try_new_tests'>, context: StepContext): Promise<void> {
  await context.record({
    type: 'new_tests_tried',
    snapshot: step.snapshot,
    result: await resultOf(step, context),
  });
}

/** Null for a change that edits no source. */
async function resultOf(
  { snapshot, place }: StepOf<'try_new_tests'>,
  context: StepContext,
): Promise<NewTests | null> {
  const { state, workspace, checks, cache } = context;
  const [measure, current] = [state.measures[snapshot], findRun(state, checkOf(snapshot, { place }))];
  const baseline = findRun(state, checkOf(state.base.tree));
  if (!measure || !current || !baseline) throw new Error('New tests are tried after the gate has passed.');
  const { new_tests_tree: tree, test_files } = measure.split;
  const edits = await workspace.changes(tree, snapshot);
  if (!edits.some(({ path }) => checks.conventionOf(path))) return null;

  const added = addedTests(current, baseline);
  // The red proof may have made the same run.
  const kept = test_files.filter((file) =>
    measure.changes.some(({ path, status }) => path === file && status !== 'deleted'),
  );
  const files = filesOf(added);
  const only = files && [...new Set([...files, ...kept])].sort();
  const request = checkOf(tree, { only, tests_only: true });
  const made = findRun(state, request);
  if (made) return newTestsIn(made, added, current);

  const key = `new-tests:${digest([request, ids(added).sort(), state.folder, state.contract.checks])}`;
  const remembered = state.fresh ? undefined : newTestsSchema.safeParse(await cache.get(key)).data;
  if (remembered) return remembered;
  // On the old code a new test may never end.
  const suiteMs = [current, baseline]
    .flatMap(({ results }) => results)
    .reduce((sum, { duration_ms }) => sum + duration_ms, 0);
  const deadline = Math.min((context.now() + context.deadline) / 2, context.now() + 30_000 + 2 * suiteMs);
  const result = newTestsIn(
    await executeCheck(request, { confined: isConfined(request, state) }, { ...context, deadline }),
    added,
    current,
  );
  if (!result.why) await cache.put(key, result);
  return result;
}
