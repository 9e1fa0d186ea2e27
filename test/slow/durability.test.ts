import { cpSync, existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { fix, quickly } from '../support/calculator';
import { crashBench } from '../support/crash';
import { implementing, loop, rightAttempt } from '../support/loop';
import { bytesOf, hangingCheck, isAlive, journalOf, until } from '../support/watch-run';

describe('a run that is interrupted, with scripted seats', () => {
  it.each(['SIGINT', 'SIGTERM', 'SIGKILL'] as const)(
    'leaves no process after %s, frees its locks, and resumes',
    async (signal) => {
      const run = loop(null);
      run.write(fix);
      const check = hangingCheck(path.join(run.outside, 'pid'));
      const child = run.spawn(
        'run',
        ...run.taskFile({ build_commands: [check.command] }),
        '--yes',
        '--json',
        '--privacy-mode',
        'full-context',
      );
      const pid = await check.pid();
      expect(await run.panda('inspect')).toMatchObject({ status: 'running', exit: 1 });
      expect(await run.panda('resume')).toMatchObject({ exit: 2, codes: ['busy'] });
      child.kill(signal);
      const { stdout, exitCode } = await child;
      if (signal !== 'SIGKILL') expect([exitCode, JSON.parse(stdout).status]).toEqual([1, 'stopped']);
      await until(() => !isAlive(pid));
      expect((await run.panda('inspect')).status).toBe('stopped');
      expect((await run.panda('resume')).status).toBe('ready');
    },
  );

  it.each([1, 2, 3])('is aborted by a request that races with its start (%i)', async () => {
    const run = loop({ hang: true });
    const started = run.go(implementing, '--output-dir', run.out);
    const aborts = [1, 2].map(async () => {
      for (;;) {
        const result = await run.panda('abort', '--output-dir', run.out);
        if (result.error?.code !== 'no_run') return result;
      }
    });
    for (const result of await Promise.all([started, ...aborts]))
      expect(result).toMatchObject({ status: 'aborted', exit: 1 });
    expect(journalOf(run.out).filter(({ type }) => type === 'run_aborted')).toHaveLength(1);
    expect(readFileSync(path.join(run.out, 'loop_summary.md'), 'utf8')).toContain('Aborted');
  });

  it('can apply the change again after half an apply is undone', async () => {
    const bench = crashBench();
    await bench.carryOn({ how: 'kill', file: path.join(bench.root, 'test/sum.test.js') });
    expect((await bench.panda('undo')).restored).toEqual(['src/math.js']);
    expect((await bench.panda('resume')).status).toBe('stale');
    expect(bytesOf(bench.root)).toEqual(bench.before);
    expect((await bench.panda('apply')).status).toBe('ready');
    expect(bytesOf(bench.root)).toEqual(bench.after);
  });

  it('does not say ready of a workspace that changed while it lay dead', async () => {
    const bench = crashBench();
    await bench.carryOn({ how: 'kill', types: ['workspace_observed'] });
    bench.write({ 'src/math.js': 'broken(\n' });
    expect((await bench.panda('resume')).status).toBe('stale');
  });

  it('can be inspected but not resumed once its journal is damaged', async () => {
    const run = loop(rightAttempt);
    await run.panda('run', ...run.taskFile(implementing), '--output-dir', run.out);
    const file = path.join(run.out, 'journal.jsonl');
    writeFileSync(file, readFileSync(file, 'utf8').replace('"step_finished"', '"step_fiddled"'));
    expect(await run.panda('inspect')).toMatchObject({
      status: 'stopped',
      notes: expect.arrayContaining([expect.stringContaining('Line')]),
    });
    expect(await run.panda('resume', '--yes')).toMatchObject({ exit: 2, codes: ['damaged_journal'] });
  });
});

describe('the history', () => {
  it('names what is missing', async () => {
    const run = loop(null);
    for (const command of ['inspect', 'resume', 'abort', 'undo', 'apply'])
      expect(await run.panda(command)).toMatchObject({ status: 'error', exit: 2, codes: ['no_run'] });
    expect(await run.panda('runs')).toMatchObject({ exit: 0, runs: [] });
  });

  it('finds a run in an output folder from anywhere, and rejects what waits', async () => {
    const run = loop(rightAttempt);
    const { run_id } = await run.panda('run', ...run.taskFile(implementing), '--output-dir', run.out);
    const elsewhere = ['--workspace', run.outside, '--loop-dir', run.out];
    expect(await run.panda('inspect', ...elsewhere)).toMatchObject({ run_id, status: 'awaiting_approval' });
    expect(await run.panda('abort', ...elsewhere)).toMatchObject({ run_id, status: 'aborted' });
    expect(await run.panda('resume', '--yes')).toMatchObject({ run_id, status: 'aborted', exit: 1 });
    expect(run.written()).toEqual([]);
  });

  it('does not call a run ready once its workspace is gone', async () => {
    const run = loop(null);
    run.write(fix);
    expect((await run.go({}, '--output-dir', run.out)).status).toBe('ready');
    rmSync(run.root, { recursive: true });
    expect(await loop(null).panda('inspect', '--output-dir', run.out)).toMatchObject({
      status: 'stale',
      checks: [{ passed: 3 }],
    });
  });

  it('is pruned to 100 runs, but never of one that waits', async () => {
    const run = loop(rightAttempt);
    const waiting = await run.panda('run', ...run.taskFile(implementing));
    const old = await run.panda('check', ...quickly);
    const runs = path.dirname(old.output_dir);
    const label = JSON.parse(readFileSync(path.join(old.output_dir, 'journal.run'), 'utf8'));
    for (let number = 1; number <= 100; number++) {
      const entry = path.join(runs, `copy${number}`);
      cpSync(old.output_dir, entry, { recursive: true });
      writeFileSync(
        path.join(entry, 'journal.run'),
        JSON.stringify({ id: `copy${number}`, created: label.created + number, entry }),
      );
    }
    rmSync(path.join(runs, '../pruned'));
    await run.panda('check', ...quickly);
    expect(existsSync(old.output_dir)).toBe(false);
    expect((await run.panda('runs')).runs).toHaveLength(101);
    expect((await run.panda('resume', waiting.run_id, '--yes')).status).toBe('ready');
  });
});
