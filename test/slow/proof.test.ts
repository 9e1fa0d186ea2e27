import { describe, expect, it } from 'vitest';
import {
  calculator,
  finding,
  fix,
  quickly,
  research,
  source,
  sumTest,
  testFile,
  writes,
} from '../support/calculator';
import { scenario } from '../support/scenario';

const hardCoded = 'a === 1200 && b === 345 ? 1545 : a - b';
const visibleTest = { 'test/sum.test.js': testFile(['adds', 'add(1200, 345)', 1545]) };
const reproduction = {
  path: 'test/other-sums.test.js',
  content: testFile(['adds other numbers', 'add(10, 1)', 11]),
};
const suspects = (fields: object = {}) => ({
  verdict: 'revise',
  findings: [
    finding({ title: 'The answer is hard-coded', quote: `return ${hardCoded};`, reproduction, ...fields }),
  ],
});

describe('reproductions', () => {
  it('stop a hard-coded answer that passes every test and wins the vote, and ship with its repair', async () => {
    const tampering = writes({ 'src/math.js': source('a + b'), [reproduction.path]: '' });
    const run = scenario(calculator, {
      writer: {
        research,
        implement: [writes({ 'src/math.js': source(hardCoded), ...visibleTest }), tampering],
      },
      a: {},
      b: {},
      c: { review: [suspects(), {}] },
    });
    const result = await run.panda(
      'run',
      '--task',
      'Make add return the sum',
      '--yes',
      '--policy',
      'threshold',
      '--threshold',
      '2',
      '--run-reproductions',
      ...quickly,
    );

    expect(result).toMatchObject({ status: 'ready', cycle: 2, findings: [{ state: 'fixed' }] });
    expect(result.applied).toContain(reproduction.path);
    expect([run.read(reproduction.path), run.read('src/math.js')]).toEqual([
      reproduction.content,
      source('a + b'),
    ]);
    expect(run.requests('a')[0].evidence).toContain('hint:1');
  });

  it('veto until the user dismisses them, say how the base does, and never reach the workspace unasked', async () => {
    const run = scenario(calculator, {
      a: { review: { ...suspects({ severity: 'minor' }), verdict: 'accept' } },
    });
    run.write({ 'src/math.js': source(hardCoded), ...visibleTest });
    expect(await run.panda('check', ...quickly)).toMatchObject({
      status: 'ready',
      hints: [{ code: 'test_literal_in_source', path: 'src/math.js', line: 2 }],
    });

    const result = await run.panda('check', '--run-reproductions', ...quickly);
    expect(result).toMatchObject({
      status: 'escalate',
      codes: ['blocking_finding'],
      findings: [{ reproduced: true, reproduction: { fails_at_base: true } }],
    });
    expect(run.git('status', '--short')).not.toContain(reproduction.path);
    expect((await run.panda('dismiss', result.findings[0].id, '--reason', 'Out of scope')).status).toBe(
      'ready',
    );
  });

  it.each([
    ['passes', { content: testFile(['halves again', 'half(8)', 4]) }, 'not_reproduced'],
    ['does not load', { content: "import './nowhere.js';\n" }, 'inconclusive'],
    ['throws before its assertion', { content: testFile(['crashes', 'missing()', 1]) }, 'inconclusive'],
    ['would replace a test', { path: 'test/math.test.js' }, 'inconclusive'],
    ['would replace source', { path: 'src/math.js' }, 'inconclusive'],
    ['would leave the workspace', { path: '../out.test.js' }, 'inconclusive'],
  ])('one that %s leaves the finding its ordinary weight', async (_name, fields, outcome) => {
    const run = scenario(calculator, {
      a: {
        review: {
          ...suspects({ severity: 'minor', reproduction: { ...reproduction, ...fields } }),
          verdict: 'accept',
        },
      },
    });
    run.write({ 'src/math.js': source(hardCoded), ...visibleTest });
    const { status, findings } = await run.panda('check', '--run-reproductions', ...quickly);
    expect([status, findings[0].reproduced, findings[0].reproduction?.outcome ?? 'inconclusive']).toEqual([
      'ready',
      false,
      outcome,
    ]);
  });
});

describe('probes', () => {
  it('tell held hunks from unproven ones and from those that the code needs to load, and tell the reviewers', async () => {
    const run = scenario(calculator, { a: {} });
    const guarded = fix['src/math.js'].replace(
      '  return n / 2;',
      '  if (n === Infinity) return 0;\n  return n / 2;',
    );
    run.write({
      ...sumTest,
      'src/math.js': `// Arithmetic.\nimport { most } from './limits.js';\n${guarded}`,
      'src/limits.js': 'export const most = 9;\n',
    });
    run.write({ 'README.md': 'Words.\n' });

    const result = await run.panda('check', '--probe', ...quickly);
    expect(result.probes.map(({ path, line_start, outcome }) => `${path}:${line_start} ${outcome}`)).toEqual([
      'src/limits.js:1 build_failed',
      'src/math.js:1 unproven',
      'src/math.js:4 held',
      'src/math.js:8 unproven',
    ]);
    expect(result.notes).toContain('1 of 4 hunks are held by a test (2 unproven, 1 needed to build).');
    expect(result.status).toBe('ready');
    expect(run.requests('a')[0].prompt).toMatch(/src\/math.js\D+8/);
  });
});
