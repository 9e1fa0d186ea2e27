// What users stored with release 8f566c6 opens whole. Every seat is scripted, then as now.
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { readDirectory } from '../../src/runtime/read-run';
import { buildView } from '../../src/views/build-view';
import { markdownReport } from '../../src/views/markdown-report';
import { quickly } from '../support/calculator';
import { releasedWorkspace } from '../support/released-state';

const source = (sum: string) => `export function add(a, b) {\n  return ${sum};\n}\n`;
const ready = { status: 'ready', reasons: [] };
const codesOf = ({ reasons }) => reasons.map(({ code }) => code);

/** Sentences for people may be put more plainly. Codes, fields and facts may not change. */
const reworded = (text: string) =>
  [
    ['passed its trial and waits', 'passed its checks in a copy, and waits'],
    ['waived by you: the cross-check is partial.', 'waived by you.'],
    ['with --junit-xml.', 'with --junit-xml, or as junit_xml in .panda/config.json.'],
    [': cycle 1,', ': attempt 1,'],
    ['fail at the base too', 'fail without the change too'],
    ['No longer held as at the base', 'No longer checked as before'],
    ['No model sat in these seats', 'These seats are scripts that stand in for a model'],
    ['0 of 1 reviewer accepted', 'no finding of a reviewer blocks it'],
    ['| Base tests |', '| Old tests |'],
    ['| Base code |', '| Old code |'],
  ].reduce((now, [old, plain]) => now.replaceAll(old, plain), text);

describe('a run reads as it did', () => {
  it.each(['approval', 'offered', 'applied', 'waived', 'accepted'] as const)('in JSON: %s', async (name) => {
    const { panda, said } = releasedWorkspace(name);
    expect(await panda('inspect')).toMatchObject(JSON.parse(reworded(JSON.stringify(said))));
    expect((await panda('runs')).runs).toMatchObject([{ status: said.status }]);
  });

  it.each(['applied', 'waived', 'accepted'] as const)('in its report: %s', async (name) => {
    const { said, read } = releasedWorkspace(name);
    const run = await readDirectory(said.output_dir);
    // A report may say more than it did, but nothing less.
    expect(markdownReport(buildView(run.state, run)).split('\n')).toEqual(
      expect.arrayContaining(reworded(read(path.join(said.output_dir, 'loop_summary.md'))).split('\n')),
    );
  });
});

it.each([
  ['approval', ['resume', '--yes']],
  ['offered', ['apply']],
] as const)('a waiting run goes on to ready, and can be undone: %s', async (name, args) => {
  const { panda, said, read } = releasedWorkspace(name);
  expect(await panda(...args)).toMatchObject({
    ...ready,
    run_id: said.run_id,
    contract_hash: said.contract_hash,
    cross_check: { state: 'complete', red_to_green: ['test/sum.test.js > adds'] },
  });
  expect(read('src/math.js')).toBe(source('a + b'));
  await panda('undo');
  expect(read('src/math.js')).toBe(source('a - b'));
});

it('undo restores the bytes from before an apply', async () => {
  const { panda, read } = releasedWorkspace('applied');
  expect(await panda('undo')).toMatchObject({ restored: ['src/math.js', 'test/sum.test.js'], left: [] });
  expect(read('src/math.js')).toBe(`\ufeff${source('a - b').replaceAll('\n', '\r\n')}`);
  expect(() => read('test/sum.test.js')).toThrow('ENOENT');
});

describe('what the user allowed still holds', () => {
  it('a waiver of weak evidence, in its own run and in a new one', async () => {
    const { panda, write } = releasedWorkspace('waived');
    write({ 'src/math.js': source('a + b + 0') });
    for (const args of [['resume'], ['check', '--test-command', 'sh test/run.sh']]) {
      const result = await panda(...args);
      expect(result).toMatchObject({ ...ready, cross_check: { state: 'partial' } });
      expect(result.notes.join()).toContain('waived by you');
    }
  });

  it('a waiver of weak evidence, but not for a cause that arises later', async () => {
    const { panda, write } = releasedWorkspace('waived');
    write({ 'src/math.js': source('a + b + 0') });
    const result = await panda('check', '--test-command', 'sh test/run.sh', '--test-command', 'test -e src');
    expect(result.reasons).toMatchObject([
      { code: 'weak_evidence', message: expect.stringContaining('test -e src') },
    ]);
  });

  it('tolerated failures, accepted tests and a dismissal, when their run is checked again', async () => {
    const { panda, write, said } = releasedWorkspace('accepted');
    write({ 'README.md': 'Adds numbers.\n' });
    const result = await panda('resume');
    expect(result).toMatchObject({ ...ready, run_id: said.run_id, findings: [{ state: 'dismissed' }] });
    expect(result.snapshot).not.toBe(said.snapshot);
  });

  it('accepted tests and a dismissal in a new run, but not for another edit of the test', async () => {
    const { panda, write, read } = releasedWorkspace('accepted');
    const check = () => panda('check', ...quickly, '--allow-baseline-failures', '--fresh');
    expect(await check()).toMatchObject({ ...ready, findings: [{ state: 'dismissed' }] });
    write({ 'test/math.test.js': read('test/math.test.js').replace('add(3, 1), 4', 'add(3, 0), 3') });
    expect(codesOf(await check())).toEqual(['original_tests_fail']);
  });
});
