import { spawnSync } from 'node:child_process';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { execa } from 'execa';
import fc from 'fast-check';
import { beforeAll, describe, expect, it } from 'vitest';
import { crashBench, fullRun } from '../support/crash';
import { temporaryFolder } from '../support/repository';
import { bytesOf, journalOf, until } from '../support/watch-run';

describe('a full run with scripted seats', () => {
  let unbroken: string[];
  beforeAll(async () => {
    const bench = crashBench();
    await bench.expectEnd(await bench.carryOn());
    expect(bench.requestCounts()).toEqual([3, 1, 1]);
    unbroken = journalOf(bench.out).map(({ type }) => type);
  }, 600_000);

  // A kill at a step's result means that the lines after it are never written, so those take runs of their own.
  const closing = ['step_finished', 'time_spent'];
  const working = () => [...new Set(unbroken)].filter((type) => !closing.includes(type));

  it.each([['all other lines'], ...closing.map((type) => [type])])(
    'ends the same when killed at every journal boundary: %s',
    async (kind) => {
      const bench = crashBench();
      const types = closing.includes(kind) ? [kind] : working();
      await bench.crashAtEach('kill', types);
      const struck = bench.struck();
      for (const type of types) {
        const count = (all: string[]) => all.filter((each) => each === type).length;
        // The two reviews run together, so a kill at one's end can take the other's closing line with it.
        expect(count(struck), type).toBeGreaterThanOrEqual(
          count(unbroken) - Number(type === 'step_finished'),
        );
      }
    },
  );

  it.each([
    ['torn by a kill', 'tear'],
    ['cut short by an injected ENOSPC', 'full'],
  ] as const)('ends the same when each result is %s', async (_, how) => {
    const types = working().filter(
      (type) => !['step_started', 'consent_given', 'approved_in_advance'].includes(type),
    );
    // Cutting the first write leaves only part of what the user asked for, which is another test's subject.
    const crashes = await crashBench().crashAtEach(
      how,
      types.filter((type) => type !== 'run_started'),
    );
    expect(crashes).toBeGreaterThan(15);
  });

  it('ends the same, or escalates, after 50 kills at seeded random moments', async () => {
    const moment = fc.record({ lines: fc.nat(20), ms: fc.nat(150), group: fc.boolean() });
    const moments = fc.sample(fc.noBias(moment), { seed: 20_240_229, numRuns: 500 });
    let kills = 0;
    while (kills < 50) {
      const bench = crashBench();
      for (;;) {
        const { lines, ms, group } = moments.pop();
        const wanted = journalOf(bench.out).length + lines;
        const child = bench.carryOn();
        await until(() => child.exitCode !== null || journalOf(bench.out).length >= wanted);
        await sleep(ms);
        // A terminal or a CI runner kills the whole group, git included.
        if (child.exitCode === null)
          process.kill(group && process.platform !== 'win32' ? -child.pid : child.pid, 'SIGKILL');
        const ended = await child;
        if (ended.stdout) {
          await bench.expectEnd(ended);
          break;
        }
        kills++;
        await bench.expectIntact();
      }
    }
  });
});

describe('a full disk', () => {
  it('is rolled back in the middle of an apply (injected ENOSPC), and resume finishes', async () => {
    const bench = crashBench();
    const { stdout } = await bench.carryOn({ how: 'full', file: path.join(bench.root, 'test/sum.test.js') });
    expect(JSON.parse(stdout)).toMatchObject({ status: 'escalate', reasons: [{ code: 'write_failed' }] });
    expect(bytesOf(bench.root)).toEqual(bench.before);
    expect((await bench.expectEnd(await bench.carryOn())).status).toBe('ready');
  });

  const namespace = (disk: string) => ['--dev-bind', '/', '/', '--size', String(2 ** 21), '--tmpfs', disk];
  const canMount = spawnSync('bwrap', [...namespace(temporaryFolder()), process.execPath, '-v']).status === 0;

  it.runIf(canMount)('is named each time that a real tmpfs fills, and the run ends the same', async () => {
    const bench = crashBench();
    const [disk, copy] = [temporaryFolder(), temporaryFolder()];
    const driver = path.join(import.meta.dirname, '../support/full-disk.mjs');
    const { stdout } = await execa(
      'bwrap',
      [
        ...namespace(disk),
        process.execPath,
        driver,
        disk,
        bench.root,
        copy,
        process.env.PANDA_TEST_CLI,
        ...fullRun,
      ],
      { env: bench.env },
    );
    const results = JSON.parse(stdout);
    const last = results.pop();
    expect(results.length).toBeGreaterThan(5);
    const unexplained = results.filter(
      ({ reasons }) =>
        !/no room|no space|out of diskspace/i.test(reasons[0]?.message) ||
        reasons[0].code === 'internal_error',
    );
    expect(unexplained.map(({ reasons }) => reasons)).toEqual([]);
    expect(last).toMatchObject({ status: 'ready', cycle: 2, usage: { calls: 5 } });
    expect(bytesOf(copy)).toEqual(bench.after);
  });
});
