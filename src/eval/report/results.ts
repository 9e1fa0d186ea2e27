import { existsSync } from 'node:fs';
import { stat } from 'node:fs/promises';
import path from 'node:path';
import { glob } from 'tinyglobby';
import { InputError } from '../../core/errors';
import { attemptsFile, readLedger, type Attempt, type Ledger, type Result } from '../attempts/record';

export type Finished = Attempt & { result: Result };

export interface Results {
  /** One for each trial. */
  finished: Finished[];
  failures: Attempt[];
  /** Further results of a trial, and results on an earlier version of a task. */
  duplicates: number;
  superseded: number;
  unreadable: string[];
}

export function groupBy<Item>(items: readonly Item[], keyOf: (item: Item) => string): Map<string, Item[]> {
  const groups = new Map<string, Item[]>();
  for (const item of items) {
    const group = groups.get(keyOf(item)) ?? [];
    group.push(item);
    groups.set(keyOf(item), group);
  }
  return groups;
}

/** The files with this name in the folders or their subfolders, as a CI leaves its shards' artifacts. */
export async function filesNamed(name: string, folders: string[]): Promise<string[]> {
  const found: string[] = [];
  for (const cwd of folders) {
    if (!existsSync(cwd) || !(await stat(cwd)).isDirectory())
      throw new InputError('bad_file', `${cwd} is not a folder. Name the --output-dir of "panda eval run".`);
    found.push(
      ...(await glob(`**/${name}`, { cwd, deep: 3, ignore: ['**/node_modules'] })).map((file) =>
        path.resolve(cwd, file),
      ),
    );
  }
  return [...new Set(found)].sort();
}

export async function readResults(folders: string[]): Promise<Results> {
  const ledgers = await Promise.all((await filesNamed(attemptsFile, folders)).map(readLedger));
  if (ledgers.every(({ attempts }) => attempts.length === 0)) {
    throw new InputError(
      'no_attempts',
      `No attempt is recorded in ${folders.join(', ')}. Name the --output-dir of "panda eval run".`,
    );
  }
  return merge(ledgers);
}

/** A trial's first result stands, so running it again cannot improve a figure. */
export function merge(ledgers: Ledger[]): Results {
  const unique = new Map(ledgers.flatMap(({ attempts }) => attempts).map((each) => [each.attempt_id, each]));
  const order = ({ started_at, attempt_id }: Attempt): string => started_at + attempt_id;
  const all = [...unique.values()].sort((a, b) => (order(a) < order(b) ? -1 : 1));
  const withResult = all.filter((each): each is Finished => each.result !== null);
  const version = ({ task, audit }: Attempt): string => `${task} ${String(audit === null)}`;
  const latest = new Map(withResult.map((each) => [version(each), each.task_hash]));
  const current = withResult.filter((each) => latest.get(version(each)) === each.task_hash);
  const finished = [...groupBy(current, ({ trial_id }) => trial_id).values()].flatMap(
    ([first]) => first ?? [],
  );
  const place = ({ task, repeat, trial_id }: Attempt): string => `${task} ${repeat} ${trial_id}`;
  return {
    // In an order that does not depend on how the trials were sharded.
    finished: finished.sort((a, b) => (place(a) < place(b) ? -1 : 1)),
    failures: all.filter(({ result }) => result === null),
    duplicates: current.length - finished.length,
    superseded: withResult.length - current.length,
    unreadable: ledgers.flatMap(({ unreadable }) => unreadable),
  };
}
