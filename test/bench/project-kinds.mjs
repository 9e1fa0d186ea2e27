// One usual way to install and to test each kind of project. None of it is given to Panda.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { parse } from 'smol-toml';

const forTests = /^(tests?|testing|dev)$/;

function python({ has, read, list }) {
  const test = has('manage.py')
    ? 'python manage.py test'
    : `python -m pytest${has('test.py') ? ' test.py' : ''}`;
  if (has('uv.lock')) return ['uv sync --frozen --all-extras', `uv run --frozen ${test}`];
  if (has('poetry.lock')) return ['poetry install --all-extras', `poetry run ${test}`];
  if (has('pdm.lock')) return ['pdm install', `pdm run ${test}`];
  const groups = Object.keys(parse(read('pyproject.toml'))['dependency-groups'] ?? {});
  const files = [...list('.'), ...list('requirements'), ...list('tests')].filter((file) =>
    /^(tests\/)?((dev|test)[-_])?requirements([-_/](dev|tests?|testing))?\.txt$/.test(file),
  );
  const wanted = [
    ...(has('setup.py') || /^\[(build-system|project)]/m.test(read('pyproject.toml'))
      ? ['-e ".[test,tests,testing]"']
      : []),
    ...groups.filter((name) => forTests.test(name)).map((name) => `--group ${name}`),
    ...files.map((file) => `-r ${file}`),
    ...(has('manage.py') ? [] : ['pytest']),
  ];
  return [`uv venv && uv pip install ${wanted.join(' ')}`, `. .venv/bin/activate && ${test}`];
}

function javascript({ has }) {
  if (has('pnpm-lock.yaml')) return ['pnpm install --frozen-lockfile', 'pnpm test'];
  if (has('yarn.lock')) return ['yarn install --frozen-lockfile', 'yarn test'];
  if (has('bun.lock') || has('bun.lockb')) return ['bun install --frozen-lockfile', 'bun run test'];
  return [has('package-lock.json') ? 'npm ci' : 'npm install --no-package-lock', 'npm test'];
}

const kinds = [
  [['go.mod'], () => ['go mod download', 'go test ./...']],
  [['Cargo.toml'], () => ['cargo fetch', 'cargo test --workspace']],
  [['pom.xml'], () => ['true', 'mvn -B test']],
  [['pyproject.toml', 'setup.py', 'requirements.txt'], python],
  [['Gemfile'], () => ['bundle install --local', 'bundle exec rake']],
  [['package.json'], javascript],
  [
    ['CMakeLists.txt'],
    () => ['cmake -S . -B ../build', 'cmake --build ../build && ctest --test-dir ../build --no-tests=error'],
  ],
];

/** The commands that install and test the project in a folder. Null if it is of no known kind. */
export function commandsFor(root) {
  const has = (name) => existsSync(path.join(root, name));
  const read = (name) => (has(name) ? readFileSync(path.join(root, name), 'utf8') : '');
  const list = (folder) =>
    has(folder) ? readdirSync(path.join(root, folder)).map((name) => path.posix.join(folder, name)) : [];
  const kind = kinds.find(([names]) => names.some(has));
  if (!kind) return null;
  const [install, test] = kind[1]({ has, read, list });
  return { install, test };
}
