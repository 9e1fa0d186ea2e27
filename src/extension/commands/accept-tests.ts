import { listed } from '../../core/wording';
import { testRows, type TestRow } from '../../views/changed-tests';
import { choose } from '../notices';
import { pickMany } from '../quick-input';
import type { Workbench } from '../workbench';
import { offering } from './decisions';

/** The page names the tests that were ticked there. The command asks. */
export async function acceptTests(workbench: Workbench, argument: unknown): Promise<void> {
  const run = offering(workbench, 'accept_tests', argument);
  const rows = testRows(run.view.changed_tests).filter(({ needs_acceptance }) => needs_acceptance);
  const ticked =
    (argument as { keys?: string[] } | undefined)?.keys ?? (rows.length > 1 ? await pick(rows) : null);
  if (ticked) {
    if (ticked.length > 0) await workbench.runs.act(run, { type: 'accept_each', tests: ticked });
    return;
  }
  const answer = await choose(
    'Accept the changed tests?',
    `${rows[0]?.sentence ?? listed(run.view.test_changes?.paths ?? [], 10)}\n\nAccept only if you mean the behaviour that the old tests held to change. The verdict will say that you did, and any later edit to these tests asks again.`,
    'Accept Changed Tests',
    'Show Them',
  );
  if (answer === 'Show Them') await workbench.diffs.showTests(run);
  else if (answer) await workbench.runs.act(run, { type: 'accept_tests', digest: run.seen.tests ?? '' });
}

async function pick(rows: TestRow[]): Promise<string[]> {
  // A pick list would draw `$(name)` as an icon.
  const inert = (text: string): string => text.replaceAll('$(', '\\$(');
  const items = rows.map(({ title, path, line, sentence, advice, keys }) => ({
    label: title,
    description: inert(`${path}:${line}`),
    detail: inert([sentence, ...advice].join(' ')),
    keys,
  }));
  const picked = await pickMany(items, {
    title: 'Panda: Tick each change that you meant',
    matchOnDetail: true,
  });
  return picked?.flatMap(({ keys }) => keys) ?? [];
}
