import { existsSync } from 'node:fs';
import path from 'node:path';
import { programName } from '../program-name';
import { quoteForShell } from '../quote';
import type { Attachment, Job, Output, Runner } from '../runner';
import pytest from './reporters/panda_pytest.py?text';
import report from './reporters/panda_report.py?text';
import unittest from './reporters/panda_unittest.py?text';
import siteCustomize from './reporters/sitecustomize.py?text';

export const runners: Runner[] = [
  {
    name: 'pytest',
    command: /^(pytest|py\.test)( |$)/,
    selects: (operand, words) =>
      operand.endsWith('.py') && !words.includes('--doctest-modules') ? [operand] : [],
  },
  { name: 'unittest', command: /^unittest( |$)/ },
];

const files = {
  'python/panda_report.py': report,
  'python/panda_pytest.py': pytest,
  'python/panda_unittest.py': unittest,
  // Under this name its code is left out of the project's coverage.
  'python/sitecustomize.py': `exec(compile(${JSON.stringify(siteCustomize)}, "<panda>", "exec"))\n`,
  'python/panda_pytest-0.dist-info/METADATA': 'Metadata-Version: 2.1\nName: panda-pytest\nVersion: 0\n',
  'python/panda_pytest-0.dist-info/entry_points.txt': '[pytest11]\npanda = panda_pytest\n',
};

/** Tests call the project's own scripts by name, which works for a developer since the environment is active. */
function activation({ programs, env }: Job): Record<string, string> {
  for (const scripts of programs.map((program) => path.dirname(program))) {
    const prefix = path.dirname(scripts);
    const variable = Object.entries({ VIRTUAL_ENV: 'pyvenv.cfg', CONDA_PREFIX: 'conda-meta' }).find(
      ([, mark]) => existsSync(path.join(prefix, mark)),
    )?.[0];
    const name = Object.keys(env).find((each) => each.toUpperCase() === 'PATH') ?? 'PATH';
    if (variable) return { [variable]: prefix, [name]: [scripts, env[name]].join(path.delimiter) };
  }
  return {};
}

/** tox keeps from the tests every variable that it was not told to pass. */
const throughTox = ({ env }: Job): string =>
  [env.TOX_OVERRIDE, ...['PANDA_CHECK_REPORTS', 'PYTHONPATH'].map((name) => `testenv.pass_env+=${name}`)]
    .filter(Boolean)
    .join(';');

export function attach(job: Job): Attachment {
  // For commands that lose the plugin.
  const fallback = path.join(job.reports, 'pytest.xml');
  const ownReports = job.declaresReports || job.calls.some((words) => words.includes('no:junitxml'));
  return {
    files,
    env: {
      ...activation(job),
      ...(job.calls.some(([program = '']) => programName(program) === 'tox')
        ? { TOX_OVERRIDE: throughTox(job) }
        : {}),
    },
    options: ownReports ? {} : { PYTEST_ADDOPTS: `--junitxml=${quoteForShell(fallback)}` },
    paths: { PYTHONPATH: path.join(job.hooks, 'python') },
    interpreters: { programs: ['python', 'python3', 'pytest'], variable: 'PYTHONPATH' },
    collect: (_, reported) =>
      job.readJunit(
        existsSync(fallback) && !reported.some(({ runner }) => runner === 'pytest') ? [fallback] : [],
        'pytest',
      ),
  };
}

export const output: Output = {
  cannotStart: [
    /^.*(?:python|pypy)[\w.]*: (?:No module named|can't open file).*$/m,
    /^ModuleNotFoundError: No module named '_?pytest'$/m,
    /^.*: error: unrecognized arguments: .*$/m,
  ],
  foundNothing: /no tests ran|NO TESTS RAN|collected 0 items|\d+ deselected/,
  floor: {
    missed:
      /Coverage failure: total of [\d.]+ is less than|FAIL Required test coverage of [\d.]+% not reached/,
    reporters: /^(\S+ (run|-m) )*coverage (report|combine|erase|xml|html|json|lcov)( |$)/,
  },
  junit: {
    files(name, { cwd }) {
      const parts = name.split('.');
      return [parts, parts.slice(0, -1)].map((module) => `${path.join(cwd, ...module)}.py`);
    },
    unloaded: /^collection failure/,
  },
};
