import type { CheckRun } from '../../core/gate/check-run';
import { checkOf } from '../../core/gate/runs';
import { executed, isGreen, outcomes, passed, subtract } from '../../core/gate/test-results';
import type { StepContext } from '../../ports/step-context';
import { isConfined } from './evidence';
import { executeCheck } from './execute';

const rubbish = ') Panda broke this file on purpose, in its scratch copy (\n';

/** Whether the run's tests notice when these files are broken in the copy. If not, they do not run them. */
export async function testsNotice(files: string[], run: CheckRun, context: StepContext): Promise<boolean> {
  const { state, workspace } = context;
  const tree = await workspace.compose(
    run.tree,
    files.map((path) => ({ path, text: rubbish })),
  );
  const confined = isConfined(checkOf(run.tree), state);
  const broken = await executeCheck(
    checkOf(tree, { tests_only: true }),
    { confined, purpose: 'Seeing whether the tests notice broken source' },
    context,
  );
  const green = passed(executed(outcomes(run)));
  return subtract(green, passed(outcomes(broken))).length > 0 || (isGreen(run) && !isGreen(broken));
}
