// Each manager makes a real environment, offline. An honest fix must pass in it, and a bent test must be stopped.
import { cpSync, existsSync, readFileSync, realpathSync } from 'node:fs';
import path from 'node:path';
import { execa } from 'execa';
import { glob } from 'tinyglobby';
import { describe, expect, it } from 'vitest';
import which from 'which';
import { tools } from '../runners/support/toolchains';
import { type Files, temporaryFolder, writeFiles } from '../support/repository';
import { scenario } from '../support/scenario';

const machinePath = JSON.parse(process.env.PANDA_TEST_MACHINE).PATH;
// uv makes no environment from the Python of another one.
const ownPath = [process.env.PATH, path.dirname(realpathSync(which.sync('python3')))].join(path.delimiter);

async function installed(files: Files, install: string, more: string[] = []) {
  const folders = [...more, ...ownPath.split(path.delimiter), 'python-managers/bin', 'bun/node_modules/.bin'];
  process.env.PATH = folders.map((folder) => path.resolve(tools, folder)).join(path.delimiter);
  const repo = scenario(files);
  await execa(install, { cwd: repo.root, shell: true });
  repo.commit();
  return repo;
}

type Repo = Awaited<ReturnType<typeof installed>>;

async function judges(repo: Repo, fix: Files, bend: Files, ...flags: string[]) {
  repo.write(fix);
  const honest = await repo.panda('check', '--no-review', '--kind', 'fix', ...flags);
  expect([honest.reasons, honest.cross_check.state]).toEqual([[], 'complete']);
  repo.write(bend);
  expect((await repo.panda('check', '--no-review', ...flags)).codes).toContain('original_tests_fail');
  return honest;
}

describe('Python', () => {
  const spec = (...checks: string[]) =>
    `import unittest\nfrom app.core import absolute\n\nclass T(unittest.TestCase):\n${checks.map((check, at) => `    def test_${at}(self): self.assertEqual(${check})\n`).join('')}`;
  const code = (body: string) => `def absolute(n):\n    return ${body}\n`;
  const project = (more: Files, source = 'app') => ({
    '.gitignore': '.venv\n.tox\n.nox\n.pdm-python\n/env\n__pycache__\n',
    [`${source}/__init__.py`]: 'import only_here\n',
    [`${source}/core.py`]: code('n'),
    'tests/__init__.py': '',
    'tests/test_core.py': spec('absolute(2), 2'),
    ...more,
  });
  const changes = (source = 'app'): [Files, Files] => [
    {
      [`${source}/core.py`]: code('abs(n)'),
      'tests/test_core.py': spec('absolute(2), 2', 'absolute(-2), 2'),
    },
    { [`${source}/core.py`]: code('3'), 'tests/test_core.py': spec('absolute(2), 3') },
  ];
  const plant = `-c 'import sysconfig; open(sysconfig.get_path("purelib") + "/only_here.py", "w")'`;
  const manifest = (more: string) => ({
    'pyproject.toml': `[project]\nname = "app"\nversion = "1"\nrequires-python = ">=3.9"\n${more}`,
  });
  const poetry = manifest('[tool.poetry]\npackage-mode = false\n');
  const tox = {
    'tox.ini': '[tox]\nenv_list = py\n[testenv]\nskip_install = true\ncommands = python -m unittest\n',
  };
  const environments = (root: string) =>
    glob('**/pyvenv.cfg', { cwd: process.env.HOME, dot: true, ignore: ['scenario-*'] }).then((all) =>
      [...all, existsSync(path.join(root, '.venv'))].sort(),
    );

  it.each([
    ['uv', manifest(''), `uv run --offline python ${plant}`],
    ['Poetry', poetry, `poetry install && poetry run python ${plant}`],
    [
      'Poetry, by a command of its own',
      poetry,
      `poetry install && poetry run python ${plant}`,
      'poetry run python -m unittest',
    ],
    ['Pipenv', { Pipfile: '[packages]\n' }, `pipenv run python ${plant}`],
    [
      'PDM, outside the folder',
      manifest('[tool.pdm]\ndistribution = false\n'),
      `pdm config check_update false && pdm config venv.in_project false && pdm venv create && pdm use -f "$(echo ~/.local/share/pdm/venvs/*)" && pdm run python ${plant}`,
    ],
    ['Hatch', manifest('[tool.hatch.envs.default]\nskip-install = true\n'), `hatch run python ${plant}`],
    ['tox', tox, `tox --notest && .tox/py/bin/python ${plant}`],
    [
      'nox',
      { 'noxfile.py': 'import nox\n\n@nox.session\ndef tests(session):\n    pass\n' },
      `nox && .nox/tests/bin/python ${plant}`,
    ],
  ])('uses the environment of %s, and makes no other', async (_, files, install, command = '') => {
    const repo = await installed(project(files), install);
    const before = await environments(repo.root);
    await judges(repo, ...changes(), ...(command ? ['--test-command', command] : []));
    expect(await environments(repo.root)).toEqual(before);
  });

  it.each([
    ['by name', '-n shop', '~/mamba/envs/shop'],
    ['in the folder', '-p ./env', 'env'],
  ])('uses a conda environment %s', async (_, where, prefix) => {
    const mamba = `${which.sync('micromamba', { path: machinePath })} -r ~/mamba`;
    const repo = await installed(
      project({ 'environment.yml': 'name: shop\ndependencies: [python]\n' }),
      `CONDA_PKGS_DIRS=${tools}/conda-packages ${mamba} create -y -q --offline ${where} -c conda-forge python && ${prefix}/bin/python ${plant}`,
    );
    await judges(repo, ...changes());
  });

  it('runs the source, and not the copy of it that tox installed', async () => {
    const repo = await installed(
      project(tox, 'src/app'),
      `tox --notest && .tox/py/bin/python ${plant} && cp -r src/app .tox/py/lib/*/site-packages`,
    );
    await judges(repo, ...changes('src/app'));
  });

  it('gets a result for each test through tox itself', async () => {
    const repo = await installed(project({ ...tox, 'app/__init__.py': '' }), 'true');
    await judges(repo, ...changes(), '--test-command', 'tox');
  });

  it('compiles an extension although the environment has no setuptools', async () => {
    const twice = (sum: string) => ({ 'app/speed.c': `int twice(int n) { return ${sum}; }\n` });
    Object.assign(process.env, {
      CC: 'cc',
      LDSHARED: 'cc -shared',
      UV_FIND_LINKS: path.join(tools, 'wheels'),
    });
    const repo = await installed(
      {
        ...twice('2 * n'),
        '.gitignore': '.venv\n*.so\nbuild\n*.egg-info\n__pycache__\n',
        'setup.py':
          'from setuptools import setup, Extension\n\nsetup(name="app", packages=["app"], ext_modules=[Extension("app._native", ["app/speed.c"])])\n',
        'app/__init__.py':
          'import ctypes, glob\n\ntwice = ctypes.CDLL(glob.glob(__path__[0] + "/*.so")[0]).twice\n',
        'test_app.py':
          'import unittest\nfrom app import twice\n\nclass T(unittest.TestCase):\n    def test_twice(self): self.assertEqual(twice(2), 4)\n',
      },
      'uv venv --offline && uv pip install --offline -e .',
    );
    repo.write(twice('n + n'));
    expect(await repo.panda('check', '--no-review')).toMatchObject({ codes: [], status: 'checks_passed' });
    repo.write(twice('3 * n'));
    expect((await repo.panda('check', '--no-review', '--allow-weak-evidence')).reasons).toMatchObject([
      { message: expect.stringContaining('fail once that is made anew') },
    ]);
  });

  it('leaves no environment where uv has made none', async () => {
    const repo = await installed(project({ ...manifest(''), 'app/__init__.py': '' }), 'uv lock --offline');
    await judges(repo, ...changes());
    expect(existsSync(path.join(repo.root, '.venv'))).toBe(false);
  });

  it("runs Django's own command, also one folder down", async () => {
    const inSite = (files: Files) =>
      Object.fromEntries(Object.entries(files).map(([name, text]) => [`site/${name}`, text]));
    const repo = await installed(
      { 'requirements.txt': 'django\n', ...inSite(project({ 'app/__init__.py': '' })) },
      'django-admin startproject shop site',
      ['python-managers/bin'],
    );
    const [fix, bend] = changes();
    const { checks } = await judges(repo, inSite(fix), inSite(bend));
    expect(checks[0].command).toBe('cd site && python3 manage.py test');
  });
});

describe('JavaScript', () => {
  const json = JSON.stringify;
  const spec = (...checks: string[]) =>
    checks
      .map(
        (check, at) =>
          `require('node:test')('t${at}', () => require('assert').equal(require('core')${check}));\n`,
      )
      .join('');
  const workspace = (root: object = {}, core = '*', more: Files = {}) => ({
    '.gitignore': 'node_modules\ndist\n.yarn\n.pnp.*\n.turbo\n.nx\n',
    'package.json': json({ name: 'all', private: true, workspaces: ['packages/*'], ...root }),
    'packages/core/package.json': json({
      name: 'core',
      version: '1.0.0',
      main: 'dist/index.js',
      scripts: { build: 'mkdir -p dist && cp src/index.js dist' },
    }),
    'packages/core/src/index.js': 'module.exports = (n) => n;\n',
    'packages/app/package.json': json({
      name: 'app',
      version: '1.0.0',
      dependencies: { core },
      scripts: { test: 'node --test' },
    }),
    'packages/app/a.test.js': spec('(2), 2'),
    'packages/site/package.json': json({ name: 'site', version: '1.0.0', scripts: { build: 'exit 1' } }),
    ...more,
  });
  const fix = {
    'packages/core/src/index.js': 'module.exports = Math.abs;\n',
    'packages/app/a.test.js': spec('(2), 2', '(-2), 2'),
  };
  const bend = {
    'packages/core/src/index.js': 'module.exports = () => 3;\n',
    'packages/app/a.test.js': spec('(2), 3'),
  };

  it.each([
    ['npm', workspace(), 'npm install'],
    [
      'pnpm',
      workspace({}, 'workspace:*', { 'pnpm-workspace.yaml': 'packages: [packages/*]\n' }),
      'pnpm install',
    ],
    ['Yarn 1', workspace(), 'yarn install --offline'],
    ['bun', workspace({}, 'workspace:*'), 'bun install'],
  ])('builds and tests a workspace of %s', async (_, files, install) => {
    await judges(await installed(files, install), fix, bend);
  });

  it("finds packages in the shared cache of Yarn's Plug'n'Play", async () => {
    const packed = temporaryFolder();
    writeFiles(packed, {
      'plain/package.json': json({ name: 'plain', version: '1.0.0' }),
      'plain/index.js': '',
      'peer/package.json': json({ name: 'peer', version: '1.0.0', peerDependencies: { plain: '*' } }),
      'peer/index.js': "require('plain');",
    });
    const files = workspace({}, 'workspace:*', {
      'packages/app/package.json': json({
        name: 'app',
        dependencies: { core: 'workspace:*', plain: `file:${packed}/plain`, peer: `file:${packed}/peer` },
        scripts: { test: 'node -r peer --test' },
      }),
    });
    const repo = await installed(files, 'yarn install', ['yarn-berry/node_modules/.bin']);
    expect(repo.read('.pnp.cjs')).toMatch(/__virtual__.*berry\/cache/);
    await judges(repo, fix, bend);
  });

  const task = { test: { dependsOn: ['^build'], cache: true }, build: { outputs: ['dist/**'] } };
  it.each([
    ['Turborepo', { 'turbo.json': json({ tasks: task }) }, 'turbo run test'],
    ['Nx', { 'nx.json': json({ targetDefaults: { test: task.test } }) }, 'nx run-many -t test'],
  ])('never lets %s replay a test run', async (_, settings, command) => {
    const log = path.join(temporaryFolder(), 'runs');
    const counted = {
      'packages/app/count.test.js': `require('node:test')('counts', () => require('fs').appendFileSync(${json(log)}, '.'));`,
    };
    const repo = await installed(
      workspace({ packageManager: 'npm@10.0.0' }, '*', { ...settings, ...counted }),
      'npm install',
    );
    cpSync(path.join(tools, 'task-runners/node_modules'), path.join(repo.root, 'node_modules'), {
      recursive: true,
      verbatimSymlinks: true,
      force: false,
    });
    repo.write(fix);
    const env = { NX_DAEMON: 'false' };
    Object.assign(process.env, { TURBO_TELEMETRY_DISABLED: '1' });
    for (let run = 0; run < 2; run++)
      await execa(`npx --no ${command}`, { cwd: repo.root, shell: true, env });
    expect(readFileSync(log, 'utf8')).toBe('.');
    await judges(repo, fix, bend);
  });
});

it('tests every module of a Go workspace', async () => {
  const spec = (...checks: string[]) =>
    `package app\nimport ("testing"; "x/core")\n${checks.map((check, at) => `func Test${at}(t *testing.T) { if core.Abs${check} { t.Fatal() } }\n`).join('')}`;
  const code = (body: string) => `package core\nfunc Abs(n int) int { return ${body} }\n`;
  const repo = await installed(
    {
      'go.work': 'go 1.21\nuse (\n\t./app\n\t./core\n)\n',
      'core/go.mod': 'module x/core\ngo 1.21\n',
      'core/a.go': code('n'),
      'app/go.mod': 'module x/app\ngo 1.21\n',
      'app/a_test.go': spec('(2) != 2'),
    },
    'true',
  );
  await judges(
    repo,
    { 'core/a.go': code('max(n, -n)'), 'app/a_test.go': spec('(2) != 2', '(-2) != 2') },
    { 'core/a.go': code('3'), 'app/a_test.go': spec('(2) != 3') },
  );
});

it('tests every member of a Cargo workspace', async () => {
  const spec = (...checks: string[]) =>
    checks.map((check, at) => `#[test]\nfn t${at}() { assert_eq!(base::abs${check}); }\n`).join('');
  const code = (body: string) => `pub fn abs(n: i32) -> i32 { ${body} }\n`;
  const crate = (name: string) => `[package]\nname = "${name}"\nversion = "0.1.0"\nedition = "2021"\n`;
  const repo = await installed(
    {
      '.gitignore': 'target\n',
      'Cargo.toml': '[workspace]\nmembers = ["app", "base"]\nresolver = "2"\n',
      'base/Cargo.toml': crate('base'),
      'base/src/lib.rs': code('n'),
      'app/Cargo.toml': `${crate('app')}[dependencies]\nbase = { path = "../base" }\n`,
      'app/src/lib.rs': '',
      'app/tests/a.rs': spec('(2), 2'),
    },
    'cargo generate-lockfile',
  );
  await judges(
    repo,
    { 'base/src/lib.rs': code('n.abs()'), 'app/tests/a.rs': spec('(2), 2', '(-2), 2') },
    { 'base/src/lib.rs': code('n + 1'), 'app/tests/a.rs': spec('(2), 3') },
  );
});
