import { describe, expect, it } from 'vitest';
import { calculator, fix, quickly, testFile, writes } from '../support/calculator';
import { scenario } from '../support/scenario';

const shipTest = (name, check) =>
  `import assert from 'node:assert/strict';\nimport test from 'node:test';\nimport { ship } from '../src/ship.js';\ntest('${name}', () => ${check});\n`;
const thin = {
  'src/ship.js':
    'export function ship(heavy) {\n  if (heavy) {\n    return 900;\n  }\n  return 400; // @ts-ignore\n}\n',
  'test/ship.test.js': shipTest('ships', 'assert.ok(ship(false))'),
};

describe('a change with thin tests', () => {
  it('passes, with the lines that never ran, the faults that go unnoticed, and tests written for one', async () => {
    const attempt = (check) => writes({ 'test/rate.test.js': shipTest('rate', check) });
    const run = scenario(calculator, {
      a: {},
      writer: {
        implement: [attempt('assert.ok(ship(false) > 0)'), attempt('assert.equal(ship(false), 400)')],
      },
    });
    run.write(thin);
    const result = await run.panda('check', '--probe', ...quickly);
    expect(result.status).toBe('ready');
    expect(result.tested_lines).toEqual({
      state: 'measured',
      changed: 3,
      run: 2,
      unrun: [{ path: 'src/ship.js', line_start: 3, line_end: 3 }],
      mutants: {
        tried: 2,
        caught: 0,
        untried: 0,
        survivors: [
          { path: 'src/ship.js', line: 2, before: 'heavy', after: 'false' },
          { path: 'src/ship.js', line: 5, before: '400', after: '401' },
        ],
      },
    });
    expect(run.requests('a')[0].prompt).toMatch(
      /2 of 3 changed lines ran[^]*src\/ship.js:3[^]*`400` becomes `401`/,
    );
    expect((await run.spawn('inspect')).stdout).toContain(
      'src/ship.js:5  Nothing fails if `400` becomes `401`.',
    );

    const written = await run.panda('run', '--tests-for', 'src/ship.js:5', '--yes', '--no-review');
    expect(written).toMatchObject({ status: 'checks_passed', cycle: 2, applied: ['test/rate.test.js'] });
    expect(run.requests('writer')[1].prompt).toContain('still pass if `400` becomes `401`');
    expect(written.notes.join()).toContain('pin what the code does now');
  });

  it('is stopped where the project requires tested lines, and keeps a dismissed hint away', async () => {
    const config = JSON.stringify({ schema_version: 1, proof: { require_tested_lines: true } });
    const run = scenario({ ...calculator, '.panda/config.json': config });
    run.write(thin);
    const { status, codes, hints } = await run.panda('check', ...quickly);
    expect([status, codes]).toEqual(['repair_required', ['untested_lines']]);
    expect((await run.panda('dismiss', hints[0].id, '--reason', 'Known')).hints).toEqual([]);
    run.write({ 'src/ship.js': `// Rates.\n${thin['src/ship.js']}` });
    expect((await run.panda('check', ...quickly)).hints).toEqual([]);
  });
});

it("says which new tests prove something, and counts only what is new in the project's own checks", async () => {
  const scripts = {
    test: 'node --test',
    lint: 'node lint.cjs',
    typecheck: 'tsc --watch',
    'lint:check': 'eslint --fix .',
  };
  const run = scenario({
    ...calculator,
    'package.json': JSON.stringify({ type: 'module', scripts }),
    'src/old.js': 'var old;\n',
    'lint.cjs': `const fs = require('fs');
for (const file of fs.readdirSync('src'))
  if (fs.readFileSync('src/' + file, 'utf8').includes('var')) console.log('src/' + file + ':1:1 No var'), (process.exitCode = 1);`,
  });
  run.write({ ...fix, 'test/more.test.js': testFile(['halves too', 'half(8)', 4]) });
  expect(await run.panda('check', '--no-review')).toMatchObject({
    status: 'checks_passed',
    notes: [
      '"npm run lint" fails, as it did before your change. It finds nothing new.',
      '1 of 2 new tests fails without your change. Passing either way: test/more.test.js > halves too.',
    ],
  });
  run.write({ 'src/new.js': 'var fresh;\n' });
  expect((await run.panda('check', '--no-review')).reasons).toMatchObject([
    { code: 'regression', message: '"npm run lint" finds something new:\nsrc/new.js:1:1 No var' },
  ]);
});

describe('a test that fails while its lines are watched', () => {
  const shy = (condition) => ({
    ...calculator,
    '.gitignore': 'turn\n',
    'test/shy.test.js': `import assert from 'node:assert';\nimport fs from 'node:fs';\nimport test from 'node:test';
const isWatched = /lines\\.cjs/.test(process.env.NODE_OPTIONS);
test('shy', () => ${condition});\n`,
  });

  it('costs the measurement and not the verdict', async () => {
    const run = scenario(shy('assert.ok(!isWatched)'));
    run.write(fix);
    for (const time of ['found', 'remembered']) {
      const { status, tested_lines } = await run.panda('check', '--no-review');
      expect([status, tested_lines.state], time).toEqual(['checks_passed', 'unavailable']);
      expect(tested_lines.why).toContain('Watching disturbs a test');
    }
  });

  it('is still flaky if watching is not the cause', async () => {
    const once = `{ const isFirst = isWatched && !fs.existsSync('turn'); fs.writeFileSync('turn', ''); assert.ok(!isFirst); }`;
    const run = scenario(shy(once));
    run.write(fix);
    expect((await run.panda('check', '--no-review')).codes).toEqual(['flaky_test']);
  });
});
