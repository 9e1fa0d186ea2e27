// Installs that point at the workspace. A red proof can only come from the copy's own, older source.
import { execSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import path from 'node:path';
import { expect, it } from 'vitest';
import { source, testFile } from '../support/calculator';
import { scenario } from '../support/scenario';
import { tools } from './support/toolchains';

const sh = (command: string, cwd: string, env = {}) =>
  execSync(command, { cwd, env: { ...process.env, ...env }, stdio: 'pipe' });

it('proves a fix across the packages of a pnpm workspace', async () => {
  const tests = (...rows: Parameters<typeof testFile>) => testFile(...rows).replace('../src/math.js', 'math');
  const repo = scenario({
    '.gitignore': 'node_modules\n',
    'package.json': '{ "private": true }',
    'pnpm-workspace.yaml': 'packages:\n  - packages/*\n',
    'packages/math/package.json': '{ "name": "math", "version": "1.0.0", "type": "module" }',
    'packages/math/index.js': source('a - b'),
    'packages/app/package.json': JSON.stringify({
      type: 'module',
      scripts: { test: 'node --test' },
      dependencies: { math: 'workspace:*' },
    }),
    'packages/app/test/math.test.js': tests(['halves', 'half(4)', 2]),
  });
  sh('pnpm install --offline', repo.root);
  repo.commit();
  repo.write({
    'packages/math/index.js': source('a + b'),
    'packages/app/test/sum.test.js': tests(['adds', 'add(2, 3)', 5]),
  });
  expect(await repo.panda('check', '--no-review', '--kind', 'fix')).toMatchObject({
    reasons: [],
    checks: [{ command: 'pnpm -r --no-bail test', passed: 2 }],
    cross_check: { state: 'complete', red_to_green: ['packages/app/test/sum.test.js > adds'] },
  });
});

function installed(flags: string) {
  const lib = path.join(tools, 'python/lib');
  const repo = scenario({
    '.gitignore': '.venv\nbuild\n',
    'pyproject.toml': '[project]\nname = "demo"\nversion = "1"\n',
    'src/demo/__init__.py': 'def add(a, b):\n    return a - b\n',
    'tests/test_demo.py':
      'import unittest\n\nimport demo\n\n\nclass Add(unittest.TestCase):\n    def test_zero(self):\n        assert demo.add(2, 0) == 2\n',
  });
  sh('python3 -m venv --without-pip .venv', repo.root);
  sh(`.venv/bin/python -m pip install --no-build-isolation ${flags} .`, repo.root, {
    PYTHONPATH: path.join(lib, readdirSync(lib)[0], 'site-packages'),
  });
  return repo;
}

it('proves a fix through an editable install', async () => {
  const repo = installed('-e');
  repo.write({
    'src/demo/__init__.py': 'def add(a, b):\n    return a + b\n',
    'tests/test_sum.py': repo.read('tests/test_demo.py').replace('0) == 2', '3) == 5'),
  });
  expect(await repo.panda('check', '--no-review', '--kind', 'fix')).toMatchObject({
    reasons: [],
    checks: [{ command: expect.stringMatching(/^\.venv.*unittest/), passed: 2 }],
    cross_check: {
      state: 'complete',
      red_to_green: ['tests/test_sum.py > Add.test_zero'],
      cells: { red_proof: { passed: 0, failed: 1 } },
    },
  });
});

it('does not pass broken source against an install that is not editable', async () => {
  const repo = installed('');
  repo.write({ 'src/demo/__init__.py': 'def add(a, b):\n    return a * b\n' });
  expect((await repo.panda('check', '--no-review')).reasons).toMatchObject([
    { code: 'weak_evidence', message: expect.stringContaining('installed or built copy') },
  ]);
});

it('takes a lock file that cargo test creates for a by-product', async () => {
  const repo = scenario({
    'Cargo.toml': '[package]\nname = "demo"\nversion = "1.0.0"\nedition = "2021"\n\n[lib]\ndoctest = false\n',
    'src/lib.rs': '#[test]\nfn runs() {}\n',
  });
  repo.write({ 'README.md': 'Demo.\n' });
  expect(await repo.panda('check', '--no-review')).toMatchObject({ reasons: [], status: 'checks_passed' });
});

it('finds a Python package that is installed and not declared, and a pin that is not installed', async () => {
  const repo = installed('-e');
  const lib = path.join('.venv/lib', readdirSync(path.join(repo.root, '.venv/lib'))[0], 'site-packages');
  const declare = (pin: string) => `[project]\nname = "demo"\nversion = "1"\ndependencies = ["${pin}"]\n`;
  repo.write({
    [`${lib}/rounding.py`]: '',
    [`${lib}/py_round-1.2.dist-info/RECORD`]: 'rounding.py,,\n',
    'src/demo/__init__.py': `import rounding\n\n\n${repo.read('src/demo/__init__.py')}`,
  });
  expect((await repo.panda('check', '--no-review')).codes).toEqual(['ignored_dependency']);
  repo.write({ 'pyproject.toml': declare('py-round>=1.10') });
  expect((await repo.panda('check', '--no-review')).reasons).toMatchObject([
    { message: expect.stringContaining('py_round 1.2') },
  ]);
  repo.write({ 'pyproject.toml': declare('py-round==1.2.0') });
  expect((await repo.panda('check', '--no-review')).codes).toEqual([]);
});
