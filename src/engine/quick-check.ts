import { z } from 'zod';
import { digest } from '../core/digest';
import type { CheckRequest, CheckRun } from '../core/gate/check-run';
import { failingFiles, keepsOldTests, ownFailures, stagesOf, type Quick } from '../core/gate/quick';
import { checkOf, isNarrowed } from '../core/gate/runs';
import { executed, filesOf, isGreen, outcomes } from '../core/gate/test-results';
import { isListed } from '../core/paths';
import type { StepContext } from '../ports/step-context';
import { executeCheck, suiteDurationKey } from './checking/execute';
import { rememberedNeeds } from './checking/mend-copy';

const unsure: Quick = { outcome: 'unsure' };

/** Runs the tests that the change can affect, if the whole suite has passed before and took at least `fromMs`. */
export async function quickCheck(fromMs: number, context: StepContext): Promise<Quick> {
  const { state, workspace, checks, cache } = context;
  const [base, snapshot, rules] = [state.base.tree, state.start.tree, state.contract.checks];
  const runsAllKey = `runs-all-files:${digest(rules.commands)}`;
  const duration = z.number().safeParse(await cache.get(suiteDurationKey(rules.commands))).data;
  if (duration === undefined || duration < fromMs || (await cache.get(runsAllKey))) return unsure;

  const changes = await workspace.changes(base, snapshot);
  const request = { trees: workspace, folder: state.folder, base, snapshot, changes, rules };
  const split = await checks.split(request);
  const edited = changes.filter(({ path, status }) => status !== 'added' && split.test_files.includes(path));
  if (changes.length === 0 || edited.some(({ status }) => status === 'deleted')) return unsure;
  const selected = await checks.selectTests(request, split, cache);
  const stages = selected && stagesOf(selected);
  if (!stages) return unsure;

  const mends = await rememberedNeeds(context);
  const run = (tree: string, only: string[], place: CheckRequest['place']): Promise<CheckRun> =>
    executeCheck(checkOf(tree, { place, only, tests_only: true }), { confined: false, mends }, context);

  const runs: CheckRun[] = [];
  for (const stage of stages) {
    const current = await run(snapshot, stage, 'workspace');
    runs.push(current);
    if (isGreen(current) && isNarrowed(current)) continue;
    if (isGreen(current)) await cache.put(runsAllKey, true);
    const failing = failingFiles(current);
    if (!failing) return unsure;
    const listing = await workspace.list(base);
    const old = failing.filter((file) => isListed(listing, file));
    const atBase = old.length > 0 ? await run(base, old, 'scratch') : null;
    const failures = ownFailures(current, await run(snapshot, failing, 'workspace'), atBase);
    return failures.length > 0 ? { outcome: 'failed', failures } : unsure;
  }

  const tests = executed(runs.flatMap(outcomes));
  if (stages.length > 0 && tests.length === 0) return unsure;
  const files = edited.map(({ path }) => path);
  if (files.length > 0 && !keepsOldTests(await run(split.base_tests_tree, files, 'scratch'), runs, files))
    return unsure;
  const ran = filesOf(tests) ?? stages.flat();
  return {
    outcome: 'no_failure',
    tests: tests.length,
    files: ran.length,
    reached: ran.length + selected.files.length - stages.flat().length,
    total: selected.total,
  };
}
