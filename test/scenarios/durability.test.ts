import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { fix, quickly } from '../support/calculator';
import { crashBench } from '../support/crash';
import { loop } from '../support/loop';
import { hangingCheck, isAlive } from '../support/watch-run';

describe('a run with scripted seats', () => {
  it('ends as the unbroken one does after kills, a torn line and a full disk', async () => {
    const bench = crashBench();
    for (const [how, type] of [
      ['kill', 'run_started'],
      ['kill', 'seat_called'],
      ['tear', 'write_finished'],
      ['kill', 'change_measured'],
      ['full', 'review_finished'],
      ['kill', 'apply_started'],
      ['tear', 'apply_finished'],
    ] as const) {
      expect((await bench.carryOn({ how, types: [type] })).failed).toBe(true);
      expect(bench.struck().at(-1)).toBe(type);
      await bench.expectIntact();
    }
    expect((await bench.expectEnd(await bench.carryOn())).status).toBe('ready');
    expect(bench.requestCounts()[0]).toBe(3);
  });

  it('escalates when killed in the middle of an apply, and undo puts back every byte', async () => {
    const bench = crashBench();
    await bench.carryOn({ how: 'kill', file: path.join(bench.root, 'test/sum.test.js') });
    expect(bench.read('src/math.js')).toBe(fix['src/math.js']);
    expect((await bench.expectEnd(await bench.carryOn())).status).toBe('escalate');
  });

  it('turns away a second writer, and is aborted from another process with nothing left running', async () => {
    const run = loop(null);
    run.write(fix);
    const check = hangingCheck(path.join(run.outside, 'pid'));
    const first = run.panda('check', '--test-command', check.command);
    const pid = await check.pid();

    const second = await run.panda('check', ...quickly, '--output-dir', run.out);
    expect(second).toMatchObject({ exit: 2, codes: ['busy'] });
    const aborted = await run.panda('abort', '--reason', 'Wrong approach');
    expect(second.error.message).toContain(`panda abort ${aborted.run_id}`);
    for (const result of [aborted, await first, await run.panda('resume')])
      expect(result).toMatchObject({ status: 'aborted', exit: 1, reasons: [{ message: 'Wrong approach' }] });
    expect(isAlive(pid)).toBe(false);
  });
});
