import { execFileSync } from 'node:child_process';
import { describe, expect, it } from 'vitest';
import { folderWith, runCheck, summary } from '../support/checks';
import { tools } from './support/toolchains';

const run = (files, command, options = {}) => runCheck(folderWith(files), command, options);
const one = { 'tests/test_one.py': 'def test_one(): pass\n' };

describe('pytest', () => {
  const files = {
    'tests/test_a.py': `import pytest
def test_wrong(): assert 1 == 2
def test_throws(): None.x
@pytest.mark.parametrize("n", [1, 2])
def test_each(n): pass
@pytest.mark.skip
def test_later(): pass
@pytest.mark.xfail
def test_expected(): pass
`,
    'tests/test_broken.py': 'import absent\n',
  };

  it.each(['python3 -m pytest -x', 'pytest -q -n 2', `sh -c 'PYTHONPATH=src pytest'`])(
    'reports every test of "%s"',
    async (command) => {
      const result = await run(files, command);
      expect(result).toMatchObject({ runner: 'pytest', fault: null });
      expect([...new Set(summary(result))]).toEqual([
        'tests/test_a.py > test_each[1]: passed',
        'tests/test_a.py > test_each[2]: passed',
        'tests/test_a.py > test_expected: skipped',
        'tests/test_a.py > test_later: skipped',
        'tests/test_a.py > test_throws: error',
        'tests/test_a.py > test_wrong: assertion',
        'tests/test_broken.py: load',
      ]);
      expect(result.tests.find(({ id }) => id.endsWith('wrong'))).toMatchObject({
        file: 'tests/test_a.py',
        line: 2,
      });
    },
  );

  it('falls back on JUnit XML when a command loses the plugin', async () => {
    const result = await run(one, `${tools}/python/bin/python -I -m pytest`);
    expect(result.tests).toEqual([
      { id: 'tests.test_one > test_one', file: 'tests/test_one.py', status: 'passed' },
    ]);
  });

  it('narrows', async () => {
    const result = await run({ ...one, 'tests/test_b.py': 'def test_b(): assert 0\n' }, 'pytest tests', {
      only: ['tests/test_one.py'],
    });
    expect(result).toMatchObject({ exit_code: 0, narrowed: true });
    expect(summary(result)).toEqual(['tests/test_one.py > test_one: passed']);
  });

  it('counts once the tests that a declared report repeats', async () => {
    const result = await run(one, 'pytest --junitxml=r.xml', { rules: { junit_xml: ['r.xml'] } });
    expect(result.fault).toBeNull();
    expect(summary(result)).toEqual(['tests/test_one.py > test_one: passed']);
  });

  it('ignores a pytest that a test starts', async () => {
    const outer = `import subprocess\ndef test_outer(): assert subprocess.call(["pytest", "inner.py"]) == 1\n`;
    const result = await run({ 'test_a.py': outer, 'inner.py': 'def test_inner(): assert 0\n' }, 'pytest');
    expect(summary(result)).toEqual(['test_a.py > test_outer: passed']);
  });

  it.each(['import os; os._exit(0)', 'import pytest; pytest.exit("done", returncode=0)'])(
    'misses the report after %s',
    async (exit) => {
      const result = await run(
        { 'test_a.py': `def test_a():\n    ${exit}\ndef test_b(): assert 0\n` },
        'pytest',
      );
      expect(result).toMatchObject({ exit_code: 0, fault: { code: 'report_missing' } });
    },
  );

  it('tells no tests, a broken conftest.py and a missing pytest apart', async () => {
    expect(await run({}, 'pytest')).toMatchObject({ exit_code: 5, fault: null, tests: [] });
    expect(summary(await run({ ...one, 'conftest.py': 'import absent\n' }, 'pytest'))).toEqual([
      'conftest.py: load',
    ]);
    const root = folderWith(one);
    execFileSync('python3', ['-m', 'venv', '--without-pip', '.venv'], { cwd: root });
    expect((await runCheck(root, '.venv/bin/python -m pytest')).fault).toEqual({
      code: 'check_error',
      message: expect.stringContaining('No module named pytest'),
    });
  });
});

describe('unittest', () => {
  it('reports tests whose own names hide those of TestCase', async () => {
    const tests = `import unittest
class T(unittest.TestCase):
    def setUp(self): self.id = 7
    def test_case(self): pass
`;
    expect(summary(await run({ 'test_a.py': tests }, 'python3 -m unittest'))).toEqual([
      'test_a.py > T.test_case: passed',
    ]);
  });

  it('reports every test, and still runs the sitecustomize of the project', async () => {
    const tests = `import os, unittest
class T(unittest.TestCase):
    def test_customised(self): self.assertEqual(os.environ["CUSTOM"], "1")
    def test_wrong(self): self.assertEqual(1, 2)
    def test_parts(self):
        for n in (1, 2):
            with self.subTest(n): None.x
    @unittest.skip("later")
    def test_later(self): pass
`;
    const files = {
      'test_a.py': tests,
      'test_b.py': 'import absent\n',
      'src/sitecustomize.py': 'import os\nos.environ["CUSTOM"] = "1"\n',
    };
    expect(summary(await run(files, `PYTHONPATH="src" ${tools}/python/bin/python -m unittest`))).toEqual([
      'test_a.py > T.test_customised: passed',
      'test_a.py > T.test_later: skipped',
      'test_a.py > T.test_parts: error',
      'test_a.py > T.test_wrong: assertion',
      'unittest.loader._FailedTest.test_b: load',
    ]);
  });

  it('misses the report when an import ends the process', async () => {
    const result = await run({ 'test_a.py': 'import os\nos._exit(0)\n' }, 'python3 -m unittest');
    expect(result.fault.code).toBe('report_missing');
  });
});
