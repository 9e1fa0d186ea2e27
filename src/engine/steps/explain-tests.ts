import { nearDifference, type ChangedTest } from '../../core/gate/changed-tests';
import { findRun } from '../../core/gate/runs';
import { executed, outcomes, passed } from '../../core/gate/test-results';
import type { StepOf } from '../../core/run/step';
import { clipped } from '../../core/wording';
import type { StepContext } from '../../ports/step-context';

const longestName = 300;
const longestDiff = 3000;
/** A journal stays small even when thousands of tests change. */
const mostDiffs = 200;

export async function explainTests(
  { key, request, objections, unjudged }: StepOf<'explain_tests'>,
  context: StepContext,
): Promise<void> {
  const { state, workspace, checks } = context;
  const [measure, current] = [state.measures[request.tree], findRun(state, request)];
  if (!measure || !current) throw new Error('An explanation follows a measure and a run.');
  const { changes, split, hidden, hidden_setup } = measure;
  const change = {
    trees: workspace,
    folder: state.folder,
    base: state.base.tree,
    snapshot: request.tree,
    changes,
    rules: state.contract.checks,
  };
  const { tests, repeated } = await checks.explainTests(change, {
    split,
    objections,
    unjudged,
    passing: passed(executed(outcomes(current))),
    hidden: [hidden, hidden_setup?.tree ?? null],
  });

  const quote = await checks.quoterOf(change, tests.length > 0 ? split.setup_paths : [], (text) =>
    context.redact(text),
  );
  const safe = async (text: string, limit = longestName): Promise<string> =>
    clipped(await quote(text), limit);
  const saved: ChangedTest[] = [];
  for (const test of tests) {
    saved.push({
      ...test,
      id: test.results.includes(test.id) ? test.id : await context.redact(test.id),
      name: await safe(test.name),
      ...nearDifference({
        before: test.before && (await quote(test.before)),
        after: test.after && (await quote(test.after)),
        gives: test.gives && (await quote(test.gives)),
      }),
      diff: saved.length < mostDiffs ? await safe(test.diff, longestDiff) : '',
    });
  }
  await context.record({ type: 'tests_explained', key, explanation: { tests: saved, repeated } });
}
