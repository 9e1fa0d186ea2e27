import type { CheckRun, Probe } from '../../core/gate/check-run';
import { hunksToProbe } from '../../core/gate/hunks-to-probe';
import { checkOf, findRun } from '../../core/gate/runs';
import { failed, faults, ids, isTest, outcomes, subtract } from '../../core/gate/test-results';
import type { StepOf } from '../../core/run/step';
import { listed } from '../../core/wording';
import type { StepContext } from '../../ports/step-context';
import { executeCheck } from '../checking/execute';

const budgetMs = 10 * 60_000;
const notRunByTests = /(\.(md|mdx|rst|txt|adoc|lock|svg)|(^|\/)(LICENSE|CHANGELOG|\.[\w.-]+))$/i;

/** Takes back each source hunk in turn, to see whether any test notices. */
export async function probe({ snapshot }: StepOf<'probe'>, context: StepContext): Promise<void> {
  const { state, workspace, checks } = context;
  // The base's code under the new tests differs from the snapshot in source alone.
  const before = state.measures[snapshot]?.split.new_tests_tree ?? state.base.tree;
  const current =
    findRun(state, checkOf(snapshot)) ?? findRun(state, checkOf(snapshot, { place: 'workspace' }));
  const confined = state.rounds.at(-1)?.origin === 'written' && state.preview?.sandbox.on === true;
  // Half of the remaining time stays for the reviewers.
  const deadline = context.now() + Math.min(budgetMs, (context.deadline - context.now()) / 2);
  const suiteMs = current?.results.reduce((sum, { duration_ms }) => sum + duration_ms, 0) ?? 0;

  const probes: Probe[] = [];
  for (const { path, status, binary } of await workspace.changes(before, snapshot)) {
    if (status === 'deleted' || binary || notRunByTests.test(path) || checks.describesProject(path)) continue;
    const [old, text] = await Promise.all([workspace.read(before, path), workspace.read(snapshot, path)]);
    const hunks = await hunksToProbe(old ?? '', text ?? '', (each) => checks.meaningOf(path, each));
    for (const { text: reverted, ...lines } of hunks) {
      if (context.now() + suiteMs >= deadline) {
        probes.push({ path, ...lines, outcome: 'unprobed', detail: 'The time for probes ran out.' });
        continue;
      }
      const tree = await workspace.compose(snapshot, [{ path, text: reverted }]);
      const request = checkOf(tree, { tests_only: true });
      // Taking a hunk back can bring an endless loop back with it.
      const limit = Math.min(deadline, context.now() + 60_000 + 5 * suiteMs);
      const run =
        findRun(state, request) ??
        (await executeCheck(request, { confined }, { ...context, deadline: limit }));
      probes.push({ path, ...lines, ...verdictOn(run, current) });
    }
  }
  await context.record({ type: 'probe_finished', snapshot, probes });
}

function verdictOn(run: CheckRun, current: CheckRun | undefined): Pick<Probe, 'outcome' | 'detail'> {
  const [fault] = faults(run);
  if (fault) return { outcome: 'unprobed', detail: fault.message };
  const broken = subtract(failed(outcomes(run)), current ? failed(outcomes(current)) : []);
  const noticed = broken.filter(
    (test) => isTest(test) || (test.command.role === 'test' && test.command.tests === null),
  );
  if (noticed.length > 0) return { outcome: 'held', detail: `Fails without it: ${listed(ids(noticed), 3)}.` };
  if (broken.length > 0)
    return { outcome: 'build_failed', detail: 'The code does not build or load without it.' };
  return { outcome: 'unproven', detail: 'Every test passes without it.' };
}
