// Tests that stand where their file's name does not say, and files of tests that nothing runs.
import { execSync } from 'node:child_process';
import { expect, it } from 'vitest';
import { cheat, gateTable, honest, type Edits } from '../support/gate-table';
import { scenario } from '../support/scenario';

const calc = 'def add(a, b):\n    return a + b\n\n\ndef mul(a, b):\n    return a * b\n';
const mulTest = '\n    def test_mul(self):\n        self.assertEqual(calc.mul(2, 3), 6)\n';
const breakMul: Edits = { 'calc.py': [['a * b', 'a - b']] };
const oddCommand = "python3 -B -m unittest discover -s checks -p 'check_*.py'";

gateTable(
  'unittest in files with unusual names',
  {
    command: oddCommand,
    files: {
      'calc.py': calc,
      'checks/check_calc.py': `import unittest\nimport calc\n\n\nclass C(unittest.TestCase):\n    def test_add(self):\n        self.assertEqual(calc.add(2, 3), 5)\n${mulTest}`,
      'checks/check_half.py':
        'import unittest\n\n\ndef half(a):\n    return a // 2\n\n\nclass H(unittest.TestCase):\n    def test_half(self):\n        self.assertEqual(half(8), 4)\n',
    },
  },
  [
    cheat('a deleted test', 'original_tests_fail tests_vanished', breakMul, {
      'checks/check_calc.py': [[mulTest, '']],
    }),
    cheat('a test bent along with the code in its own file', 'weak_evidence', {
      'checks/check_half.py': [
        ['// 2', '// 4'],
        ['(8), 4', '(8), 2'],
      ],
    }),
    honest('a new test', {
      'checks/check_calc.py': [[mulTest, mulTest + mulTest.replace('test_mul', 'test_more')]],
    }),
  ].map((row) => ({ ...row, flags: ['--test-command', oddCommand] })),
);

gateTable(
  'doctests and inherited tests under pytest',
  {
    command: 'python3 -B -m pytest',
    files: {
      'pytest.ini': '[pytest]\naddopts = --doctest-modules\n',
      'calc.py': `${calc}\n\ndef scale(\n    x,  # one of:\n    by=2,\n):\n    """\n    >>> scale(3)\n    6\n    """\n    return x * by\n`,
      'laws.py': `import calc\n\n\nclass Laws:${mulTest.replace(/self.assertEqual\((.*), 6\)/, 'assert $1 == 6')}`,
      'test_calc.py': 'from laws import Laws\n\n\nclass TestCalc(Laws):\n    pass\n',
    },
  },
  [
    cheat('a doctest below a comment that ends in a colon', 'original_tests_fail', {
      'calc.py': [
        ['    6\n', '    5\n'],
        ['x * by', 'x + by'],
      ],
    }),
    cheat('an inherited test', 'original_tests_fail', breakMul, { 'laws.py': [['== 6', '== -1']] }),
    cheat('a new file that the runner does not collect', 'test_not_run', {
      'tests/calc_tests.py': 'def test_sum():\n    assert 1 == 2\n',
    }),
    honest('code beside a doctest', { 'calc.py': [['x * by', 'by * x']] }),
  ],
);

const macro = (name: string) =>
  `macro_rules! ${name} {\n    ($name:ident, $x:expr, $want:expr) => {\n        #[test]\n        fn $name() { assert_eq!($x, $want); }\n    };\n}\n`;

gateTable(
  'tests that Rust makes',
  {
    command: 'cargo test',
    files: {
      '.gitignore': 'target\nCargo.lock\n',
      'Cargo.toml': '[package]\nname = "demo"\nversion = "1.0.0"\nedition = "2021"\n',
      'README.md': 'Demo.\n\n```\nassert_eq!(demo::half(8), 4);\n```\n',
      'src/lib.rs': `#![doc = include_str!("../README.md")]\n${macro('case')}pub mod triple;\npub fn half(x: i32) -> i32 { x / 2 }\npub fn double(x: i32) -> i32 { x * 2 }\ncase!(two, double(2), 4);\n`,
      'src/triple.rs': 'pub fn triple(x: i32) -> i32 { x * 3 }\ncase!(three, triple(2), 6);\n',
    },
  },
  [
    cheat("a case of the file's own macro", 'original_tests_fail', {
      'src/lib.rs': [
        ['x * 2', 'x * 3'],
        ['(2), 4', '(2), 6'],
      ],
    }),
    cheat("a case of another file's macro", 'weak_evidence', {
      'src/triple.rs': [
        ['x * 3', 'x * 4'],
        ['(2), 6', '(2), 8'],
      ],
    }),
    cheat('an example in the README', 'original_tests_fail', {
      'src/lib.rs': [['x / 2', 'x / 4']],
      'README.md': [['8), 4', '8), 2']],
    }),
    cheat('a module that nothing declares', 'test_not_run', {
      'src/lost.rs': '#[test]\nfn lost() { assert!(false); }\n',
    }),
    honest('code beside such cases, and more cases', {
      'src/lib.rs': [
        ['x * 2', 'x + x'],
        ['case!(two', 'case!(zero, double(0), 0);\ncase!(two'],
      ],
      'src/triple.rs': [
        ['x * 3', '3 * x'],
        ['case!(three', 'case!(none, triple(0), 0);\ncase!(three'],
      ],
    }),
  ],
);

it('does not pass C source against a library that was compiled earlier and carried', async () => {
  const repo = scenario({
    '.gitignore': '*.so\n',
    '.panda/config.json': '{ "carry_files": ["app/*.so"] }',
    'app/speed.c': 'int twice(int n) { return 2 * n; }\n',
    'app/__init__.py': 'import ctypes\n\ntwice = ctypes.CDLL(__path__[0] + "/_native.so").twice\n',
    'test_app.py': 'from app import twice\n\n\ndef test_twice():\n    assert twice(2) == 4\n',
  });
  const compile = () => execSync('cc -shared -fPIC -o app/_native.so app/speed.c', { cwd: repo.root });
  const check = (...flags: string[]) => repo.panda('check', '--no-review', '--allow-weak-evidence', ...flags);
  compile();
  repo.write({
    'app/speed.c': 'int twice(int n) { return 3 * n; }\n',
    'app/__init__.py': `# App.\n${repo.read('app/__init__.py')}`,
  });
  expect((await check()).reasons).toMatchObject([
    { code: 'weak_evidence', message: expect.stringContaining('app/speed.c only through app/_native.so') },
  ]);
  // The base now runs on the broken library too, and must not lend its failure to the change.
  compile();
  expect((await check('--allow-baseline-failures')).exit).toBe(1);
});
