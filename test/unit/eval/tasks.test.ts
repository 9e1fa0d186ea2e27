import { appendFileSync, cpSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { armNames } from '../../../src/eval/attempts/arms';
import { schedule } from '../../../src/eval/attempts/schedule';
import { standingOf } from '../../../src/eval/tasks/audit';
import { loadTask, loadTasks } from '../../../src/eval/tasks/task';
import { temporaryFolder, writeFiles } from '../../support/repository';

const shipped = path.join(import.meta.dirname, '../../eval-tasks');

function copyOfTask() {
  const folder = temporaryFolder('task');
  cpSync(path.join(shipped, 'page-count'), folder, { recursive: true });
  return folder;
}

test('every shipped task has an audit that holds', async () => {
  const standings = await Promise.all((await loadTasks(shipped)).map(standingOf));
  expect(standings.map(({ why }) => why)).toEqual(Array(10).fill(null));
});

test.each(['base/src/pages.js', 'hidden/test/pages-acceptance.test.js', 'hidden/new.js', 'reference.patch'])(
  'a change to %s voids the audit',
  async (name) => {
    const folder = copyOfTask();
    appendFileSync(path.join(folder, name), '\n');
    expect(await standingOf(await loadTask(folder))).toEqual({
      audit: null,
      why: 'it has changed since its audit',
    });
  },
);

test.each([
  ['task.json', { prompt: 'Use Math.ceil.' }, /changed since/],
  ['audit.json', { prompt_alignment: 'misaligned' }, /disagree/],
  ['audit.json', { coverage: 'partial' }, /only part/],
  ['audit.json', { problem: 'They pass at the base.' }, /failed the audit/],
])('a task whose %s says %o is unaudited', async (name, fields, why) => {
  const folder = copyOfTask();
  writeFiles(folder, {
    [name]: JSON.stringify({ ...JSON.parse(readFileSync(path.join(folder, name), 'utf8')), ...fields }),
  });
  expect((await standingOf(await loadTask(folder))).why).toMatch(why);
});

test('a missing folder, name or part is named', async () => {
  const folder = copyOfTask();
  writeFiles(folder, { hidden: null });
  await expect(loadTasks(folder)).rejects.toThrow(/lacks hidden/);
  await expect(loadTasks(path.join(folder, 'nowhere'))).rejects.toThrow(/holds no task/);
  await expect(loadTasks(shipped, ['lru'])).rejects.toThrow(/no task "lru".*lru-cache/);
});

test('shards hold every trial once, with all the arms of a pair together', async () => {
  const tasks = (await loadTasks(shipped)).map((task) => ({ task, audit: null }));
  const shard = (index, total) =>
    schedule(tasks, { arms: [...armNames], repeats: 2, shard: { index, total }, setup: {} });
  const ids = (trials) => trials.map(({ trial_id }) => trial_id).sort();
  const shards = [1, 2, 3].map((index) => shard(index, 3));
  expect(new Set(ids(shard(1, 1))).size).toBe(100);
  expect(ids(shards.flat())).toEqual(ids(shard(1, 1)));
  expect(shards.map((trials) => [trials.length, new Set(trials.map(({ pair_id }) => pair_id)).size])).toEqual(
    [
      [35, 7],
      [35, 7],
      [30, 6],
    ],
  );
});
