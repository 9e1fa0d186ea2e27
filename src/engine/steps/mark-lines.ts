import { z } from 'zod';
import { digest } from '../../core/digest';
import { fileLinesSchema, type FileLines } from '../../core/gate/line-record';
import { checkOf } from '../../core/gate/runs';
import { isGreen } from '../../core/gate/test-results';
import { copyGap } from '../../core/gate/weak-evidence';
import type { StepOf } from '../../core/run/step';
import type { TreeId } from '../../core/snapshot';
import type { StepContext } from '../../ports/step-context';
import { isConfined } from '../checking/evidence';
import { executeCheck } from '../checking/execute';
import { changedLinesOf, unknownLines, watching } from '../checking/lines';

/** Runs the tests on a copy whose changed statements report themselves. The run is no evidence of anything else. */
export async function markLines({ snapshot }: StepOf<'mark_lines'>, context: StepContext): Promise<void> {
  await context.record({ type: 'lines_marked', snapshot, lines: await markedLines(snapshot, context) });
}

async function markedLines(snapshot: TreeId, context: StepContext): Promise<FileLines[]> {
  const { state, workspace, cache } = context;
  const { marked = [] } = (await changedLinesOf(snapshot, context)) ?? {};
  const unknown = (why: string): FileLines[] => marked.map(({ path }) => unknownLines(path, why));
  if (copyGap(state) !== null) return unknown('The tests do not run in a copy of the project');

  const tree = await workspace.compose(
    snapshot,
    marked.map(({ path, markedText }) => ({ path, text: markedText })),
  );
  const key = `marked-lines:${digest([tree, state.folder, state.contract.checks])}`;
  // A verdict rests on nothing remembered.
  const mayRemember = !state.fresh && !state.contract.proof.require_tested_lines;
  const remembered = mayRemember ? z.array(fileLinesSchema).safeParse(await cache.get(key)).data : undefined;
  if (remembered) return remembered;

  const request = checkOf(tree, { tests_only: true });
  // Half of the remaining time stays for the reviewers.
  const deadline = (context.now() + context.deadline) / 2;
  const { run, lines } = await watching(marked, (watch) =>
    executeCheck(
      request,
      { confined: isConfined(request, state), watch, purpose: 'Finding the changed lines that no test runs' },
      { ...context, deadline },
    ),
  );
  if (!isGreen(run)) return unknown("The tests do not pass with Panda's markers in the code");
  await cache.put(key, lines);
  return lines;
}
