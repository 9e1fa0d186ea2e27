import { posix } from 'node:path';
import { dataDivider, tomlFormat } from '../data-divider';
import { divideBySpans, removal, replaceSpans, type Divider, type Span } from '../divider';
import type { SetUp } from '../toolchain';

const runnerTables = [
  ...['pytest', 'coverage', 'tox', 'hatch.envs.hatch-test'],
  ...['poe.tasks.test', 'pdm.scripts.test', 'hatch.envs.default.scripts.test'],
];

function runnerSections(text: string): Span[] {
  const sections = /^\[(?:tool:pytest|pytest|tox|testenv|coverage:|nosetests)[^\]]*][^]*?(?=^\[|$(?![^]))/gm;
  return [...text.matchAll(sections)].map((match) => ({
    start: match.index,
    end: match.index + match[0].length,
  }));
}

const sectionDivider: Divider = {
  divide: (text) => divideBySpans(text, runnerSections(text)),
  graft: (code, setup) =>
    [
      replaceSpans(code, runnerSections(code).map(removal)),
      ...runnerSections(setup).map(({ start, end }) => setup.slice(start, end)),
    ].join('\n'),
};

export const setUp: SetUp = {
  dividerFor(path) {
    const name = posix.basename(path);
    if (name === 'pyproject.toml')
      return dataDivider(tomlFormat, () => runnerTables.map((key) => ['tool', ...key.split('.')]));
    return name === 'setup.cfg' || name === 'tox.ini' ? sectionDivider : null;
  },
  loadingFlags: /^(-p|--(rcfile|settings))$/,
  valueFlags: /^(-[kmn]|--(deselect|cov|rootdir))$/,
  loadingKeys: ['pytest_plugins', 'DJANGO_SETTINGS_MODULE'],
  selectingKeys: ['python_files'],
  candidates: (name) => ['', 'src/'].map((parent) => `${parent}${name.replaceAll('.', '/')}.py`),
  selectedBy: (settings) =>
    [...settings.matchAll(/--doctest-glob[= ]\\?["']?([^\s"'\\]+)/g)].map(([, glob = '']) => `**/${glob}`),
};
