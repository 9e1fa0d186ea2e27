import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { tools, withNode22, withNodeModules, withPackages } from '../runners/support/toolchains';
import { scenario } from '../support/scenario';

const script = (test: string, more = {}) => ({
  '.gitignore': 'node_modules\ncoverage\n.nyc_output\n',
  'package.json': JSON.stringify({ scripts: { test }, ...more }),
});
const node = (heading: string) => ({
  source: 'fee.js',
  tests: 'test/fee.test.js',
  code: (name: string) => `exports.${name} = function (days) {\n  return days * 25;\n};\n`,
  heading: `${heading}\nconst assert = require('assert');\nconst fees = require('../fee');\n`,
  test: (name: string) => `it('${name}', () => assert.equal(fees.${name}(2), 50));\n`,
});
const modules = {
  ...node(''),
  code: (name: string) => `export function ${name}(days) {\n  return days * 25;\n}\n`,
  heading: `import { it } from 'vitest';\nimport assert from 'assert';\nimport * as fees from '../fee';\n`,
};
const python = {
  source: 'fees.py',
  tests: 'tests/test_fees.py',
  code: (name: string) => `def ${name}(days):\n    return days * 25\n`,
  heading: 'import fees\n',
  test: (name: string) => `def test_${name}():\n    assert fees.${name}(2) == 50\n`,
};
const nodeTest = node(`const { it } = require('node:test');`);
const jest = { collectCoverage: true, coverageThreshold: { global: { lines: 100 } } };
const covered = path.join(tools, 'coverage/bin/python');

const projects = [
  ['c8', nodeTest, script('c8 --check-coverage --lines 100 node --test')],
  ['nyc', node(''), script('nyc mocha && nyc check-coverage --lines 100')],
  ['Jest', node(''), script('jest', { jest })],
  ['Vitest', modules, script('vitest run --coverage --coverage.thresholds.lines=100', { type: 'module' })],
  ['node:test', nodeTest, script('node --test --experimental-test-coverage --test-coverage-lines=100')],
  [
    'Bun',
    node(''),
    { ...script('bun test'), 'bunfig.toml': '[test]\ncoverage = true\ncoverageThreshold = 1.0\n' },
  ],
  ['pytest-cov', python, { Makefile: `test:\n\t${covered} -m pytest --cov=fees --cov-fail-under=100\n` }],
  [
    'coverage.py',
    python,
    {
      Makefile: `test:\n\t${covered} -m coverage run -m pytest\n\t${covered} -m coverage report --fail-under=100\n`,
    },
  ],
] as const;

describe.each(projects)('a coverage floor of %s', (tool, { source, tests, code, heading, test }, files) => {
  it('holds for the new tests, and not for the old ones on the new code', async () => {
    const repo = scenario({ ...files, [source]: code('fee'), [tests]: heading + test('fee') });
    if (tool === 'Vitest') withPackages('vitest-coverage')(repo.root);
    else if (/^(c8|nyc|Jest)$/.test(tool)) withNodeModules(repo.root);
    repo.commit();
    const { PATH } = process.env;
    if (tool === 'node:test') process.env.PATH = withNode22().PATH;
    const flags = 'Makefile' in files ? ['--test-command', 'make test'] : [];

    repo.write({ [source]: code('fee') + code('fine'), [tests]: heading + test('fee') + test('fine') });
    const tested = await repo.panda('check', '--no-review', '--kind', 'feature', ...flags);
    repo.write({ [source]: code('fee') + code('fine') + code('toll') });
    const untested = await repo.panda('check', '--no-review', ...flags);
    process.env.PATH = PATH;

    expect([tested.status, tested.reasons]).toEqual(['checks_passed', []]);
    expect(untested.codes).toEqual(['regression']);
  });
});
