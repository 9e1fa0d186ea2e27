import { readFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { calculator, fix } from '../support/calculator';
import { implementing, loop, rightAttempt } from '../support/loop';

describe('delivery, with scripted seats', () => {
  it('commits only its own change, leaves its reports, turns stale, and undoes only its own files', async () => {
    const run = loop(rightAttempt, { a: {} }, { 'a.txt': 'a\n', 'c.txt': 'c\n' });
    run.write({ 'a.txt': 'staged\n' });
    run.git('add', 'a.txt');
    const [report, trace] = ['report.json', 'trace.jsonl'].map((name) => path.join(run.outside, name));
    const result = await run.go(
      implementing,
      '--output-dir',
      run.out,
      '--report',
      report,
      '--trace',
      trace,
      '--branch',
    );
    expect(result).toMatchObject({ status: 'ready', exit: 0 });

    const branch = 'panda/make-add-return-the-sum';
    expect(run.git('diff', '--name-only', 'main', branch).split('\n')).toEqual(Object.keys(fix));
    expect(run.git('branch', '--show-current')).toBe('main');
    const left = (name: string) => readFileSync(path.resolve(run.out, name), 'utf8');
    expect(left('loop_summary.md')).toContain('Ready');
    expect(JSON.parse(left('loop_report.json'))).toMatchObject({ run_id: result.run_id, status: 'ready' });
    expect(JSON.parse(left('gates/a/panda_review_gate.v1.json'))).toMatchObject({
      outcome: 'accept',
      snapshot: result.snapshot,
    });
    expect([left(report), left(trace)]).toEqual([left('loop_report.json'), left('loop_trace.jsonl')]);

    run.write({ 'c.txt': 'edited\n', 'data/rows.csv': '1\n', '.gitignore': 'data/\n' });
    expect(await run.panda('inspect', '--loop-dir', run.out)).toMatchObject({ status: 'stale', exit: 1 });
    expect(await run.panda('undo', result.run_id.slice(0, 4))).toMatchObject({
      exit: 0,
      restored: Object.keys(fix),
    });
    expect(run.status().split('\n')).toEqual(['M  a.txt', ' M c.txt', '?? .gitignore']);
    expect([run.read('src/math.js'), run.read('data/rows.csv')]).toEqual([calculator['src/math.js'], '1\n']);
  });
});
