import { InputError } from '../core/errors';
import type { RunEvent } from '../core/run/events';
import { listed } from '../core/wording';
import { updateMemory } from '../journal';
import type { ChangedTestView, RunView } from '../views/run-view';

const kept = { changes: 50, tests: 500 };
const shortestKey = 6;

export async function acceptAllTests(home: string, view: RunView, digest: string): Promise<RunEvent[]> {
  if (view.test_changes?.digest !== digest)
    throw new InputError(
      'outdated',
      'These are not the changed tests that the run is waiting on. Look at them again.',
    );
  await updateMemory(home, (memory) => ({
    ...memory,
    accepted_tests: [...memory.accepted_tests, digest].slice(-kept.changes),
  }));
  const waiting = view.changed_tests.filter(({ needs_acceptance }) => needs_acceptance);
  return [{ type: 'tests_accepted', digest }, ...(await accept(home, waiting))];
}

export function acceptEachTest(home: string, view: RunView, names: string[]): Promise<RunEvent[]> {
  return accept(
    home,
    names.flatMap((name) => testsNamed(name, view)),
  );
}

async function accept(home: string, tests: ChangedTestView[]): Promise<RunEvent[]> {
  const keys = tests.map(({ key }) => key);
  if (keys.length === 0) return [];
  await updateMemory(home, (memory) => ({
    ...memory,
    accepted_test_keys: [...new Set([...memory.accepted_test_keys, ...keys])].slice(-kept.tests),
  }));
  return [{ type: 'changed_tests_accepted', keys }];
}

/** By its id, its key, or its own name if no other has that. A row's handle stands for all the tests in the row. */
function testsNamed(given: string, { changed_tests: tests, id: run }: RunView): ChangedTestView[] {
  const exact = tests.filter(({ id, key }) => id === given || key === given);
  const inRow = tests.filter(({ row }) => given.length >= shortestKey && row === given);
  const titled = tests.filter(({ name }) => name === given);
  const found = [exact, inRow, titled.length === 1 ? titled : []].find(({ length }) => length > 0);
  if (found) return found;
  const waiting = tests.filter(({ needs_acceptance }) => needs_acceptance).map(({ id }) => `"${id}"`);
  const those = waiting.length > 0 ? `These wait for you: ${listed(waiting, 10)}.` : 'None waits for you.';
  throw new InputError(
    'no_test',
    `Run ${run} has ${titled.length > 1 ? 'more than one' : 'no'} changed test "${given}". ${those}`,
  );
}
