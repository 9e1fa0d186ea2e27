// The copy mends itself under real compilers, generators and runners.
import { execSync } from 'node:child_process';
import { expect, it } from 'vitest';
import { calculator, fix } from '../support/calculator';
import { scenario } from '../support/scenario';

const complete = { codes: [], status: 'checks_passed', cross_check: { state: 'complete' } };
const check = (repo, ...flags: string[]) => repo.panda('check', '--no-review', ...flags);
const passesBy = (mend: string) => ({
  ...complete,
  notes: expect.arrayContaining([expect.stringContaining(mend)]),
});
const sh = (repo, command: string) => execSync(command, { cwd: repo.root, stdio: 'pipe' });

it('carries a compiled extension until its source changes, and then builds it', async () => {
  const twice = (sum: string) => ({ 'app/speed.c': `int twice(int n) { return ${sum}; }\n` });
  const module = 'import ctypes, glob\n\ntwice = ctypes.CDLL(glob.glob(__path__[0] + "/*.so")[0]).twice\n';
  const repo = scenario({
    ...twice('2 * n'),
    '.gitignore': '*.so\nbuild\n',
    'setup.py':
      'from setuptools import setup, Extension\n\nsetup(name="app", packages=["app"], ext_modules=[Extension("app._native", ["app/speed.c"])])\n',
    'app/__init__.py': module,
    'test_app.py': 'from app import twice\n\n\ndef test_twice():\n    assert twice(2) == 4\n',
  });
  Object.assign(process.env, { CC: 'cc', LDSHARED: 'cc -shared' });
  sh(repo, 'python3 setup.py build_ext --inplace');
  repo.write({ 'app/__init__.py': `${module}ONE = 1\n` });
  expect(await check(repo)).toMatchObject(passesBy('is given app/_native.'));
  repo.write(twice('n + n'));
  expect(await check(repo)).toMatchObject(passesBy('setup.py build_ext --inplace'));
  repo.write(twice('3 * n'));
  expect((await check(repo, '--allow-weak-evidence')).reasons).toMatchObject([
    { message: expect.stringContaining('fail once that is made anew') },
  ]);
});

it('generates code from a schema with the package script, beside a carried .env', async () => {
  const repo = scenario({
    ...calculator,
    '.gitignore': '.env\nsrc/models.js\n',
    'package.json': JSON.stringify({
      type: 'module',
      scripts: { test: 'node --test', codegen: 'node make.cjs' },
    }),
    'make.cjs':
      "require('fs').writeFileSync('src/models.js', `export default ${JSON.stringify(require('./shape.json'))};`);\n",
    'shape.json': '{ "id": "number" }',
    'test/models.test.js':
      "import assert from 'node:assert';\nimport fs from 'node:fs';\nimport test from 'node:test';\nimport shape from '../src/models.js';\nfs.readFileSync('.env');\ntest('has an id', () => assert.equal(shape.id, 'number'));\n",
  });
  repo.write({ ...fix, '.env': 'MODE=test\n', 'shape.json': '{ "id": "number", "name": "string" }' });
  sh(repo, 'npm run codegen');
  expect(await check(repo, '--kind', 'fix')).toMatchObject(
    passesBy('is given .env, which git ignores, and runs "npm run codegen" first'),
  );
});

it('runs go generate', async () => {
  const main = 'package fee\n\n//go:generate cp limit.in limit.go\n\nfunc Fee() int { return limit }\n';
  const repo = scenario({
    '.gitignore': 'limit.go\n',
    'go.mod': 'module fee\n\ngo 1.21\n',
    'limit.in': 'package fee\n\nconst limit = 5\n',
    'fee.go': main,
    'fee_test.go':
      'package fee\n\nimport "testing"\n\nfunc TestFee(t *testing.T) {\n\tif Fee() != 5 {\n\t\tt.Fail()\n\t}\n}\n',
  });
  sh(repo, 'go generate ./...');
  repo.write({ 'fee.go': main.replace('return limit', 'return 0 + limit') });
  expect(await check(repo)).toMatchObject(passesBy('go generate'));
});

it('lets a test bind a socket file inside the project', async () => {
  const repo = scenario({
    'app.py': 'ONE = 1\n',
    'test_app.py':
      'import os, socket, app\n\n\ndef test_listens():\n    with socket.socket(socket.AF_UNIX) as server:\n        server.bind(os.path.abspath("control.sock"))\n    os.unlink("control.sock")\n',
  });
  repo.write({ 'app.py': 'ONE = 2\n' });
  expect(await check(repo)).toMatchObject(passesBy('lies at a short path'));
});

it('names the environment that has a package which the tests cannot import', async () => {
  const repo = scenario({ '.gitignore': '.tox\n', 'app.py': 'import yaml\n', 'test_app.py': 'import app\n' });
  repo.write({
    '.tox/py311/lib/python3.11/site-packages/yaml/__init__.py': '',
    'app.py': 'import yaml\nONE = 1\n',
  });
  expect((await check(repo, '--test-command', 'python3 -m pytest')).reasons).toMatchObject([
    {
      code: 'check_error',
      message: expect.stringMatching(/^pytest cannot import `yaml`. It is installed only in `.tox\/py311`/),
    },
  ]);
});
