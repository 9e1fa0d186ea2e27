import { existsSync } from 'node:fs';
import path from 'node:path';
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
  'python/sitecustomize.py': siteCustomize,
  'python/panda_pytest-0.dist-info/METADATA': 'Metadata-Version: 2.1\nName: panda-pytest\nVersion: 0\n',
  'python/panda_pytest-0.dist-info/entry_points.txt': '[pytest11]\npanda = panda_pytest\n',
};

export function attach(job: Job): Attachment {
  // For commands that lose the plugin.
  const fallback = path.join(job.reports, 'pytest.xml');
  const ownReports = job.declaresReports || job.calls.some((words) => words.includes('no:junitxml'));
  return {
    files,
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
  junit: {
    files(name, { cwd }) {
      const parts = name.split('.');
      return [parts, parts.slice(0, -1)].map((module) => `${path.join(cwd, ...module)}.py`);
    },
    unloaded: /^collection failure/,
  },
};
