import { existsSync, readdirSync, readFileSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import {
  createCache,
  createRun,
  findRun,
  listRuns,
  openJournal,
  pruneRuns,
  readJournal,
  readMemory,
  stateDirectory,
  updateMemory,
  workspaceHome,
} from '../../../src/journal';
import { temporaryFolder, writeFiles } from '../../support/repository';
import { notesOf, recordedRun } from './support';

const idsIn = async (home: string) => (await listRuns(home)).map(({ id }) => id);

test.each([
  [{ PANDA_HOME: '/own', XDG_STATE_HOME: '/xdg' }, 'linux', '/own'],
  [{ HOME: '/me', XDG_STATE_HOME: '/xdg' }, 'linux', '/xdg/panda'],
  [{ HOME: '/me', XDG_STATE_HOME: 'relative', PANDA_HOME: '' }, 'linux', '/me/.local/state/panda'],
  [{ HOME: '/me' }, 'darwin', '/me/Library/Application Support/panda'],
  [{ LOCALAPPDATA: '/local' }, 'win32', '/local/panda'],
] as const)('state for %j on %s is in %s', (env, platform, expected) => {
  expect(path.resolve(stateDirectory(env, platform))).toBe(path.resolve(expected));
});

test('workspaces of the same name have their own homes', () => {
  const env = { PANDA_HOME: temporaryFolder() };
  expect(workspaceHome(env, '/a/app')).toBe(workspaceHome(env, '/a/app'));
  expect(workspaceHome(env, '/a/app')).not.toBe(workspaceHome(env, '/b/app'));
});

test('a run is found as the latest, by its id and by a unique start of it', async () => {
  const home = temporaryFolder();
  await expect(findRun(home, null)).rejects.toMatchObject({ code: 'no_run' });
  const first = await recordedRun(home, 'ab12');
  await recordedRun(home, 'ab01');
  await createRun(home, 'never-started');

  expect(await idsIn(home)).toEqual(['ab01', 'ab12']);
  expect((await findRun(home, null)).id).toBe('ab01');
  expect(await findRun(home, 'ab1')).toEqual({ id: 'ab12', directory: first });
  await expect(findRun(home, 'ab')).rejects.toThrow('could be any of ab01, ab12');
  for (const ref of ['zz', '', '..', { directory: home }]) {
    await expect(findRun(home, ref)).rejects.toMatchObject({ code: 'no_run' });
  }
});

describe('an output folder', () => {
  test('names its latest run, and keeps the earlier ones and the user’s files', async () => {
    const [home, output] = [temporaryFolder(), temporaryFolder()];
    const large = 'x'.repeat(50_000);
    expect(await recordedRun(home, 'one', [large], output)).toBe(output);
    writeFiles(output, {
      'loop_summary.md': 'ready',
      'panda_preflight.v2.json': '{}',
      'notes.md': 'mine',
      'gates/mine.js': '',
      'gates/a/panda_review_gate.v1.json': '{}',
    });
    await recordedRun(home, 'two', ['two'], output);
    await recordedRun(home, 'three', ['three'], output);

    expect(await findRun(home, { directory: output })).toEqual({ id: 'three', directory: output });
    expect(await idsIn(home)).toEqual(['three', 'two', 'one']);
    const { directory } = await findRun(home, 'one');
    expect(notesOf((await readJournal(directory)).entries)).toEqual([large]);
    expect(readFileSync(path.join(directory, 'loop_summary.md'), 'utf8')).toBe('ready');
    expect(readdirSync(output).filter((name) => !name.startsWith('journal.'))).toEqual([
      'gates',
      'notes.md',
      'panda_preflight.v2.json',
    ]);
    expect([output, directory].map((folder) => readdirSync(path.join(folder, 'gates')))).toEqual([
      ['mine.js'],
      ['a'],
    ]);
  });

  test('is refused while a run works in it', async () => {
    const [home, output] = [temporaryFolder(), temporaryFolder()];
    const journal = await openJournal(await recordedRun(home, 'one', ['a'], output));
    await expect(createRun(home, 'two', output)).rejects.toMatchObject({
      code: 'busy',
      message: expect.stringContaining('Run one'),
    });
    await journal.close();
    expect(await idsIn(home)).toEqual(['one']);
  });

  test('that is a file is refused, and one that has gone leaves the list', async () => {
    const [home, output] = [temporaryFolder(), temporaryFolder()];
    await recordedRun(home, 'one', ['a'], output);
    rmSync(output, { recursive: true });
    writeFileSync(output, '');
    await expect(createRun(home, 'two', output)).rejects.toMatchObject({ code: 'not_writable' });
    expect(await idsIn(home)).toEqual([]);
  });
});

describe('pruning', () => {
  const roomy = { count: 100, bytes: 1e9 };
  const never = async () => false;

  test('removes the oldest runs, but never a live or protected one, or an output folder', async () => {
    const [home, output] = [temporaryFolder(), temporaryFolder()];
    await recordedRun(home, 'outside', ['a'], output);
    const journal = await openJournal(await recordedRun(home, 'live'));
    for (const id of ['waiting', 'unreadable', 'old', 'new', 'newest']) await recordedRun(home, id);
    const starting = await createRun(home, 'starting');

    const keep = async (directory: string) => {
      if (directory.endsWith('unreadable')) throw new Error('Cannot tell.');
      return directory.endsWith('waiting');
    };
    await pruneRuns(home, keep, { runs: { ...roomy, count: 2 }, cache: roomy });
    await journal.close();

    expect(await idsIn(home)).toEqual(['newest', 'new', 'unreadable', 'waiting', 'live']);
    expect(readdirSync(path.join(home, 'runs'))).toHaveLength(6);
    expect(existsSync(starting)).toBe(true);
    expect(notesOf((await readJournal(output)).entries)).toEqual(['a']);
  });

  test('holds runs to a size, and keeps the newest however large', async () => {
    const home = temporaryFolder();
    for (const id of ['a', 'b', 'c']) await recordedRun(home, id, [id.repeat(40_000)]);
    await pruneRuns(home, never, { runs: { ...roomy, bytes: 100_000 }, cache: roomy });
    expect(await idsIn(home)).toEqual(['c', 'b']);
    await pruneRuns(home, never, { runs: { ...roomy, bytes: 1 }, cache: roomy });
    expect(await idsIn(home)).toEqual(['c']);
  });

  test('drops the cached values that were used longest ago', async () => {
    const home = temporaryFolder();
    const cache = createCache(home);
    for (const key of ['a', 'b', 'c']) await cache.put(key, key);
    for (const name of readdirSync(path.join(home, 'cache')))
      utimesSync(path.join(home, 'cache', name), 1, 1);
    await cache.get('a');
    await pruneRuns(home, never, { runs: roomy, cache: { ...roomy, count: 1 } });
    expect(await Promise.all(['a', 'b', 'c'].map((key) => cache.get(key)))).toEqual([
      'a',
      undefined,
      undefined,
    ]);
  });
});

test('a cached value that was changed or cannot be stored is a miss', async () => {
  const home = temporaryFolder();
  await createCache(home).put('../key', { failed: 1 });
  expect(await createCache(home).get('../key')).toEqual({ failed: 1 });
  const file = path.join(home, 'cache', readdirSync(path.join(home, 'cache'))[0]);
  writeFileSync(file, readFileSync(file, 'utf8').replace('"failed":1', '"failed":0'));
  expect(await createCache(home).get('../key')).toBeUndefined();

  const blocked = createCache(file);
  await blocked.put('key', 1);
  expect(await blocked.get('key')).toBeUndefined();
});

test('the memory starts empty, and a damaged or newer one is never overwritten', async () => {
  const home = temporaryFolder();
  const empty = {
    consents: [],
    dismissals: [],
    dismissed_hints: [],
    accepted_tests: [],
    accepted_test_keys: [],
    flaky_tests: [],
    waived_gaps: [],
    weak_evidence: false,
  };
  expect(await readMemory(home)).toEqual(empty);
  await updateMemory(home, (memory) => ({ ...memory, weak_evidence: true }));
  expect(await readMemory(home)).toEqual({ ...empty, weak_evidence: true });

  for (const [text, message] of [
    ['{"sche', 'is damaged'],
    ['{"schema_version":2}', 'newer Panda'],
  ]) {
    writeFiles(home, { 'memory.json': text });
    await expect(updateMemory(home, (memory) => memory)).rejects.toThrow(message);
    expect(readFileSync(path.join(home, 'memory.json'), 'utf8')).toBe(text);
  }
});
