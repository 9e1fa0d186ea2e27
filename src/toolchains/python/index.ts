import { posix } from 'node:path';
import { named } from '../file-kinds';
import type { Toolchain } from '../toolchain';
import { copy } from './copy';
import { coverage } from './coverage';
import { dependencies } from './dependencies';
import { detect } from './detect';
import { doctests } from './doctests';
import { hints } from './hints';
import { missing } from './missing';
import { modules } from './modules';
import { attach, output, runners } from './runners';
import { selection } from './selection';
import { setUp } from './set-up';
import { staticChecks } from './static-checks';
import { syntax } from './syntax';

const interpreters = /^(python|pypy|py)[\d.]*$/;
const likelyTests = named(String.raw`(tests?|test_[^/]*|[^/]*_tests?)\.py`);

export const python: Toolchain = {
  files: {
    source: ['py', 'pyi', 'pyx'],
    manifests: ['pyproject.toml', 'setup.py', 'setup.cfg'],
    locks: ['poetry.lock', 'uv.lock', 'pdm.lock', 'Pipfile.lock', 'pylock.toml', 'pixi.lock'],
    marks: ['requirements.txt', 'Pipfile', 'manage.py'],
    madeLocks: ['uv.lock'],
    carried: ['requirements.txt', 'requirements-dev.txt', 'requirements-test.txt', '.python-version'],
    settings: named(String.raw`\.?pytest\.(ini|toml)|\.coveragerc|noxfile\.py|(site|user)customize\.py`),
    mixed: named(String.raw`pyproject\.toml|setup\.cfg|tox\.ini`),
    likelyTests,
    support: /(^|\/)conftest\.py$|\.ambr$/,
    plugins: /conftest\.py$/,
    testWords: /ambr/,
    holdsTests: (path) => likelyTests.test(path),
    shadows: /^(src\/)?(_?pytest|unittest|doctest|pluggy)(\.py$|\/)/,
    newTests: () => ({ beside: ['test_*.py', '*_test.py'], folders: ['tests'] }),
    installed: ['__pypackages__', '*.egg-info', 'site-packages'],
    caches:
      /^(__pycache__|\.(pytest|mypy|ruff)_cache|\.hypothesis|\.tox|\.nox|\.pdm-(python|build)|\.coverage(\..+\.\d+\..+|\..+\.pid\d+\..+)?)$/,
    toolCaches: /^__pycache__$/,
    generated(folder, has) {
      if (has(folder, 'pyvenv.cfg') && (has(folder, 'bin') || has(folder, 'Scripts'))) return 'dependency';
      // Conda's programs hold their own path, so a clone would not work. Copies use it where it is.
      if (has(folder, 'conda-meta/history')) return 'cache';
      return posix.basename(folder) === 'htmlcov' && has(folder, 'index.html') ? 'cache' : null;
    },
    builds: [
      { from: /\.py$/, to: /\.(whl|egg|pyz|pex)$|(^|\/)build\/lib[^/]*\/.*\.py$/ },
      { from: /\.proto$/, to: /_pb2(_grpc)?\.py$/ },
    ],
  },
  detect,
  commands: {
    plain: [
      /^(ruff|flake8|pylint|mypy|pyright|black|isort|pyflakes|pycodestyle|bandit|codespell|compileall|py_compile|ty)( |$)/,
    ],
    wrappers: /^(uvx|(uv|poetry|pipenv|pdm|hatch|rye|coverage) run)$/,
    wrapperValues: /^--(source|rcfile|with|extra|group|python)$/,
    unwrap: (program, words) =>
      interpreters.test(program) && words.includes('-m') ? words.slice(words.indexOf('-m') + 1) : null,
    interpreters,
    testWords: ['tox', 'nox'],
  },
  risks: [[/\btwine\s+upload\b/, 'publishes or deploys']],
  runners,
  attach,
  output,
  variables: {
    inherited: /^(PYTEST_(CURRENT_TEST|XDIST_WORKER\w*)|PY_COLORS)$/,
    // Bytecode is matched by size and second, so a quick edit could otherwise run the old code.
    unattended: { PYTHONDONTWRITEBYTECODE: '1' },
    searchPaths: ['PYTHONPATH'],
  },
  syntax,
  selection,
  modules,
  inlineTests: doctests,
  setUp,
  dependencies,
  copy,
  missing,
  hints,
  coverage,
  staticChecks,
};
