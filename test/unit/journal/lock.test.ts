import { existsSync, mkdirSync, readdirSync, renameSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test, vi } from 'vitest';
import { lockWorkspace, openJournal, readJournal, readMemory, requestStop } from '../../../src/journal';
import { temporaryFolder } from '../../support/repository';
import { context, note, otherProcess } from './support';

const longAgo = new Date(2001, 0);
const onlyFileIn = (folder: string) => path.join(folder, readdirSync(folder)[0]);

test('a second writer is told who holds the workspace, and gets it after the first', async () => {
  const home = temporaryFolder();
  const release = await lockWorkspace(home, '7f3a');
  await expect(lockWorkspace(home, 'b2')).rejects.toMatchObject({
    code: 'busy',
    message: `Run 7f3a is working in this workspace (process ${process.pid}). Wait for it, or end it with "panda abort 7f3a".`,
  });
  await release();
  const next = await lockWorkspace(home, 'b2');
  await release();
  await expect(lockWorkspace(home, 'c3')).rejects.toThrow('Run b2');
  await next();
});

test('an owner whose event loop stalls is never robbed, and a dead one is replaced at once', async () => {
  const directory = temporaryFolder();
  const owner = otherProcess(
    `await api.openJournal(${JSON.stringify(directory)});
    require('fs').writeSync(1, 'held\\n');
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);`,
  );
  await owner.line();
  utimesSync(onlyFileIn(path.join(directory, 'journal.lock')), longAgo, longAgo);
  await expect(openJournal(directory)).rejects.toMatchObject({
    code: 'busy',
    message: expect.stringContaining(`process ${owner.child.pid}`),
  });
  expect((await readJournal(directory)).live).toBe(true);

  await owner.kill();
  expect((await readJournal(directory)).live).toBe(false);
  await (await openJournal(directory)).close();
  expect(readdirSync(path.join(directory, 'journal.lock'))).toEqual([]);
});

test.runIf(process.platform !== 'win32')(
  'a new process with a dead owner’s id does not keep the lock',
  async () => {
    const home = temporaryFolder();
    await lockWorkspace(home, 'old');
    const claim = onlyFileIn(path.join(home, 'locks/workspace'));
    renameSync(claim, claim.replace(/\.\w+(\.\w+\.claim)$/, '.anotherbirth$1'));
    await expect(lockWorkspace(home, 'new')).resolves.toBeTypeOf('function');
  },
);

test('an owner on another machine keeps the lock until its heartbeat ends', async () => {
  const home = temporaryFolder();
  const claim = path.join(home, 'locks/workspace/2000000000.elsewhere.birth.nonce.claim');
  mkdirSync(path.dirname(claim), { recursive: true });
  writeFileSync(claim, 'far');
  await expect(lockWorkspace(home, 'near')).rejects.toThrow('another machine or container');
  utimesSync(claim, longAgo, longAgo);
  await (
    await lockWorkspace(home, 'near')
  )();
  expect(existsSync(claim)).toBe(false);
});

test('of many that ask at once, exactly one gets the lock', async () => {
  const home = temporaryFolder();
  const outcomes = await Promise.allSettled(
    Array.from({ length: 8 }, (_, index) => lockWorkspace(home, `r${index}`)),
  );
  expect(outcomes.filter(({ status }) => status === 'fulfilled')).toHaveLength(1);
});

test('a writer whose lock was removed stops writing', async () => {
  const directory = temporaryFolder();
  const journal = await openJournal(directory);
  rmSync(path.join(directory, 'journal.lock'), { recursive: true });
  await expect(journal.append(note('a'), context)).rejects.toMatchObject({ code: 'lock_lost' });
  await journal.close();
  expect((await readJournal(directory)).entries).toEqual([]);
});

test('a stop request reaches the holder in another process, and not the next holder', async () => {
  const directory = temporaryFolder();
  const holder = otherProcess(
    `const journal = await api.openJournal(${JSON.stringify(directory)});
    journal.stopRequests(() => console.log('asked'));
    process.stdin.resume();
    console.log('held');`,
  );
  await holder.line();
  expect(await requestStop(directory)).toBe(true);
  expect(await holder.line()).toBe('asked');
  await holder.kill();
  expect(await requestStop(directory)).toBe(false);

  const journal = await openJournal(directory);
  expect(readdirSync(path.join(directory, 'journal.lock'))).toEqual([expect.stringMatching(/\.claim$/)]);
  const listener = vi.fn();
  journal.stopRequests(listener);
  await requestStop(directory);
  await vi.waitFor(() => expect(listener).toHaveBeenCalledOnce(), 60_000);
  await journal.close();
});

test('updates to the memory from several processes all take effect', async () => {
  const home = temporaryFolder();
  const writers = ['a', 'b', 'c'].map((name) =>
    otherProcess(
      `await Promise.all([1, 2, 3, 4].map((index) => api.updateMemory(${JSON.stringify(home)},
        (memory) => ({ ...memory, consents: [...memory.consents, '${name}' + index] }))));`,
    ),
  );
  await Promise.all(writers.map(({ exited }) => exited));
  expect(new Set((await readMemory(home)).consents).size).toBe(12);
});
