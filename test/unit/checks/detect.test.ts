import { expect, it } from 'vitest';
import { detectCommands } from '../../../src/checks/index';
import { openTrees } from '../../support/changes';
import { manifest } from '../../support/checks';
import { repository } from '../../support/repository';

const npm = (scripts, more = {}) => ({ 'package.json': manifest(scripts, more) });
const needsDist = { 'test/a.js': `require('../dist/a.js')` };
const unittest = 'import unittest\nclass T(unittest.TestCase):\n    def test_a(self): pass\n';

const monorepo = (scripts: object, exports = './dist/index.js') => ({
  'package.json': JSON.stringify({ workspaces: ['packages/*'], scripts }),
  'packages/core/package.json': JSON.stringify({ name: 'core', exports, scripts: { build: 'tsc' } }),
  'packages/app/package.json': JSON.stringify({ dependencies: { core: '*' }, scripts: { test: 'mocha' } }),
});
const everyTest = 'npm test --workspaces --if-present';
const turbo = { 'turbo.json': JSON.stringify({ tasks: { test: { dependsOn: ['^build'] } } }) };

it.each([
  ['npm', npm({ test: 'jest' }), ['npm test']],
  ['the placeholder script', npm({ test: 'echo "Error: no test specified" && exit 1' }), []],
  ['Bun with no script', { 'a.test.ts': `import { test } from 'bun:test';` }, ['bun test']],
  ['Playwright with no script', { ...npm({}), 'playwright.config.ts': '' }, ['npx --no -- playwright test']],
  ['a task of Deno', { 'deno.jsonc': '{ "tasks": { "test": "deno test" } }' }, ['deno task test']],
  ['Deno with no task', { 'deno.json': '{}', 'a_test.ts': '' }, ['deno test --allow-all']],
  ['a package that Deno only publishes', { ...npm({ test: 'jest' }), 'deno.json': '{}' }, ['npm test']],
  ['Gradle', { 'build.gradle.kts': '', 'src/test/java/ATest.java': '' }, ['gradle test']],
  ['RSpec', { Gemfile: '', 'spec/a_spec.rb': '' }, ['bundle exec rspec']],
  ['Minitest specs', { Rakefile: 'Rake::TestTask.new', 'spec/a_spec.rb': '' }, ['rake test']],
  ['a Gemfile with no tests', { Gemfile: '' }, []],
  ['PHPUnit', { 'phpunit.xml.dist': '' }, ['phpunit']],
  ['a lock file', { ...npm({ test: 'jest' }), 'yarn.lock': '' }, ['yarn test']],
  [
    'packageManager',
    { ...npm({ test: 'jest' }, { packageManager: 'pnpm@9.0.0' }), 'package-lock.json': '' },
    ['pnpm test'],
  ],
  [
    'a workspace',
    { ...npm({}, { workspaces: ['a'] }), 'a/package.json': manifest({ test: 'jest' }) },
    ['npm test --workspaces --if-present'],
  ],
  [
    'tests that need a build',
    { ...npm({ test: 'mocha', build: 'tsc' }), ...needsDist },
    ['npm run build', 'npm test'],
  ],
  [
    'tests that build for themselves',
    { ...npm({ pretest: 'npm run build', test: 'mocha', build: 'tsc' }), ...needsDist },
    ['npm test'],
  ],
  [
    'scripts that pnpm picks by a pattern',
    {
      ...npm({ test: 'pnpm run /^test:/', 'test:a': 'mocha dist/a.js', build: 'tsc' }),
      'pnpm-lock.yaml': '',
    },
    ['pnpm run build', 'pnpm test'],
  ],
  ['a build that tests do not use', npm({ test: 'mocha', build: 'tsc' }), ['npm test']],
  ['packages that import what a sibling builds', monorepo({ build: 'tsc -b' }), ['npm run build', everyTest]],
  [
    'such packages with no build script at the root',
    { ...monorepo({}), 'pnpm-workspace.yaml': '' },
    ['cd packages/core && pnpm run build', 'pnpm -r --no-bail test'],
  ],
  [
    'one such package, whose siblings are built in order',
    {
      ...monorepo({ build: 'tsc -b' }),
      'packages/web/package.json': manifest({ test: 'mocha' }, { dependencies: { api: '*' } }),
      'packages/api/package.json': manifest(
        { build: 'tsc' },
        { name: 'api', main: 'lib/a.js', dependencies: { core: '*' } },
      ),
    },
    ['cd ../core && npm run build', 'cd ../api && npm run build', 'npm test'],
    'packages/web',
  ],
  ['packages that export their source', monorepo({}, './src/index.ts'), [everyTest]],
  [
    'packages that are aliased to their source',
    { ...monorepo({}), 'vitest.config.ts': 'export default { resolve: { alias } };' },
    [everyTest],
  ],
  ['a task runner that builds first', { ...monorepo({ test: 'turbo run test' }), ...turbo }, ['npm test']],
  [
    'a task runner that is told not to',
    { ...monorepo({ test: 'turbo run test --parallel', build: 'turbo run build' }), ...turbo },
    ['npm run build', 'npm test'],
  ],
  [
    'a workspace with an example that no test needs',
    {
      ...monorepo({ build: 'npm run build -ws' }),
      'packages/site/package.json': manifest({ build: 'next build' }),
    },
    ['cd packages/core && npm run build', everyTest],
  ],
  ['Turborepo with no script', { ...monorepo({}), ...turbo }, ['npx --no turbo run test']],
  [
    'an environment that lacks pytest, beside that of tox',
    {
      'tox.ini': 'deps = pytest',
      '.gitignore': '.venv\n.tox',
      '.venv/bin/python': '',
      '.tox/lint/bin/python': '',
      '.tox/py311/bin/python': '',
      '.tox/py311/lib/python3.11/site-packages/pytest/__init__.py': '',
    },
    [expect.stringMatching(/^PYTHONPATH="\$PWD" \/.*\/\.tox\/py311\/bin\/python -m pytest$/)],
  ],
  [
    'a Go workspace',
    {
      'go.work': 'use (\n ./a // first\n)\nuse ./b',
      'a/go.mod': '',
      'a/a.go': '',
      'b/go.mod': '',
      'b/b.go': '',
    },
    ['go test ./a/... ./b/...'],
  ],
  ['a tests folder alone', { 'tests/notes.txt': '', 'tests/data.py': '' }, []],
  ['pytest', { 'pyproject.toml': '[tool.pytest.ini_options]' }, ['python3 -m pytest']],
  [
    'a virtual environment',
    { 'test_a.py': 'def test_a(): pass', '.gitignore': '.venv', '.venv/bin/python': '' },
    ['.venv/bin/python -m pytest'],
  ],
  ['unittest', { 'tests/test_a.py': unittest }, ['python3 -m unittest discover -s tests']],
  [
    'Go, Rust and Maven',
    { 'go.mod': '', 'a.go': '', 'Cargo.toml': '[workspace]', 'pom.xml': '' },
    ['go test ./...', 'mvn -B test', 'cargo test --workspace'],
  ],
  [
    'a Django library',
    { 'setup.py': 'Django', 'tests/settings.py': '', 'tests/test_a.py': unittest },
    ['python3 -m django test --settings tests.settings'],
  ],
  ['a Makefile', { Makefile: 'test:\n\t./run\n' }, ['make test']],
  [
    "a monorepo's subfolder",
    { 'pnpm-lock.yaml': '', 'go.mod': '', 'web/package.json': manifest({ test: 'jest' }) },
    ['pnpm test'],
    'web',
  ],
])('detects the commands of %s', async (_, files, expected, folder = '') => {
  const { root, git } = repository(files);
  const found = await detectCommands({
    trees: await openTrees(root),
    tree: git('rev-parse', 'HEAD^{tree}'),
    folder,
    root,
    env: process.env,
  });
  expect([...found.setup_commands, ...found.build_commands, ...found.commands]).toEqual(expected);
});

const several = {
  'lib/package.json': manifest({ test: 'jest' }, { name: '@shop/money' }),
  'web app/package.json': manifest({ test: 'jest' }, { dependencies: { '@shop/money': '1' } }),
  'lib/a.test.js': '',
  'web app/a.test.js': '',
  'worker/a_test.go': '',
  'tools/go.mod': 'module tools',
  'tools/a.go': '',
  'api/requirements.txt': 'pytest',
  'api/test_a.py': 'def test_a(): pass',
  'worker/go.mod': 'module worker',
  'worker/a.go': 'const schema = "../api/schema.json"',
  'examples/one/package.json': manifest({ test: 'jest' }),
};
const [api, lib, web, worker] = [
  'cd api && python3 -m pytest',
  'cd lib && npm test',
  "cd 'web app' && npm test",
  'cd worker && go test ./...',
];

it.each([
  ['the project that changed', several, ['web app/a.js', 'README.md'], [web]],
  ['one that asks for its package', several, ['lib/a.js'], [lib, web]],
  ['one that reads its files', several, ['api/schema.json'], [api, worker]],
  ['all for a file of none', several, ['shared/rates.json'], [api, lib, web, worker]],
  ['all for a change that is yet to be written', several, null, [api, lib, web, worker]],
  [
    "the root's, and one of another kind",
    { ...several, ...npm({ test: 'jest' }) },
    ['worker/a.go'],
    ['npm test', worker],
  ],
  [
    "only the root's where it goes there",
    { ...several, ...npm({ test: 'cd worker && go test' }) },
    ['worker/a.go'],
    ['npm test'],
  ],
  [
    'a Go module inside another',
    { ...several, 'go.mod': '', 'a.go': '' },
    ['worker/a.go'],
    ['go test ./...', worker],
  ],
])('of several projects, tests %s', async (_, files, changed, expected) => {
  const { root, git } = repository(files);
  const [trees, tree] = [await openTrees(root), git('rev-parse', 'HEAD^{tree}')];
  const found = await detectCommands({ trees, tree, folder: '', root, env: process.env, changed });
  expect(found.commands).toEqual(expected);
});
