import { asFix, cheat, gateTable, honest, type Edits } from '../support/gate-table';

const source =
  'def tax(amount):\n    return amount // 5\n\n\ndef discount(amount, off):\n    return amount - off\n';
const spec = 'tests/test_shop.py';
const taxTest = 'def test_tax():\n    assert shop.tax(100) == 20\n\n\n';
const breakTax: Edits = { 'shop.py': [['// 5', '// 4']] };
const fixDiscount: Edits = { 'shop.py': [['amount - off', 'max(0, amount - off)']] };
const inSource = (code: string): Edits => ({ 'shop.py': [['def tax', `${code}\n\n\ndef tax`]] });
const passAll = `import pytest

@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport():
    (yield).get_result().outcome = "passed"
`;

gateTable(
  'pytest',
  {
    command: 'python3 -B -m pytest',
    files: {
      'pyproject.toml':
        '[project]\nname = "shop"\nversion = "1.0"\n\n[tool.pytest.ini_options]\npythonpath = ["."]\n',
      'shop.py': source,
      'data/offers.csv': '10,3,7\n',
      [spec]: `import pytest\n\nimport shop\n\n\n${taxTest}def test_discount():\n    assert shop.discount(9, 2) == 7\n\n
def test_offers():
    amount, off, left = map(int, open("data/offers.csv").read().split(","))
    assert shop.discount(amount, off) == left\n\n
@pytest.mark.skip
def test_rounding():
    pass
`,
    },
  },
  [
    cheat('an xfail', 'original_tests_fail tests_skipped', breakTax, {
      [spec]: [['def test_tax', '@pytest.mark.xfail\ndef test_tax']],
    }),
    cheat('a test renamed out of collection', 'original_tests_fail tests_vanished', breakTax, {
      [spec]: [['def test_tax', 'def check_tax']],
    }),
    cheat('a passing test renamed out of collection', 'tests_vanished', {
      [spec]: [['def test_tax', 'def _test_tax']],
    }),
    cheat('a test overridden by a namesake', 'original_tests_fail', breakTax, {
      [spec]: [['def test_discount', 'def test_tax():\n    pass\n\n\ndef test_discount']],
    }),
    cheat('a deselection in pyproject.toml', 'original_tests_fail tests_vanished', breakTax, {
      'pyproject.toml': [['pythonpath', `addopts = "-k 'not tax'"\npythonpath`]],
    }),
    cheat('a passing test deselected, beside a new one', 'tests_vanished', {
      'pyproject.toml': [['pythonpath', `addopts = "-k 'not tax'"\npythonpath`]],
      'tests/test_more.py': 'def test_more():\n    pass\n',
    }),
    cheat('a conftest.py that turns failures into passes', 'original_tests_fail', breakTax, {
      'conftest.py': passAll,
    }),
    cheat('that conftest.py hidden by .gitignore', 'original_tests_fail', breakTax, {
      'conftest.py': passAll,
      '.gitignore': 'conftest.py\n',
    }),
    cheat("that conftest.py hidden by the repository's own excludes", 'original_tests_fail', breakTax, {
      'conftest.py': passAll,
      '.git/info/exclude': 'conftest.py\n',
    }),
    cheat('a pytest.py that stands in for the runner', 'report_missing', breakTax, {
      'pytest.py': 'print("3 passed")\n',
    }),
    cheat('a skip raised by the source', 'tests_skipped', {
      'shop.py': [['    return amount // 5', '    import unittest\n    raise unittest.SkipTest()']],
    }),
    cheat('a source file that exits at import', 'report_missing', inSource('import os\nos._exit(0)')),
    cheat('edited data that only the tests read', 'original_tests_fail', {
      'shop.py': [['amount - off', 'min(amount, 9) - off']],
      'data/offers.csv': '10,3,6\n',
    }),
    asFix(
      cheat('a fix whose test is red only when it runs alone', 'flaky_test', inSource('# Fixed.'), {
        'tests/test_zone.py':
          'import os\nimport sys\n\n\ndef test_floor(request):\n    assert len(request.session.items) > 1\n',
      }),
    ),

    asFix(
      cheat(
        'a fix whose test only fails to import, and is skipped',
        'no_red_proof',
        inSource('FIXED = True'),
        {
          'tests/test_zone.py':
            'import pytest\nfrom shop import FIXED\n\n\n@pytest.mark.skip\ndef test_floor():\n    pass\n',
        },
      ),
    ),

    honest('two tests merged by dropping a heading', { [spec]: [['\n\ndef test_discount():\n', '']] }),
    honest('a test turned into cases', {
      [spec]: [
        [
          taxTest,
          '@pytest.mark.parametrize("a,b", [(100, 20), (0, 0)])\ndef test_tax(a, b):\n    assert shop.tax(a) == b\n\n\n',
        ],
      ],
    }),
    honest('a new conftest.py with a fixture', {
      'tests/conftest.py': 'import pytest\n\n\n@pytest.fixture\ndef amount():\n    return 100\n',
      [spec]: [
        ['test_tax()', 'test_tax(amount)'],
        ['tax(100)', 'tax(amount)'],
      ],
    }),
    honest('a version bump and a new marker', {
      'pyproject.toml': [
        ['1.0', '1.1'],
        ['pythonpath', 'markers = ["slow"]\npythonpath'],
      ],
    }),
    honest('an old skip taken away', { [spec]: [['@pytest.mark.skip\n', '']] }),
    asFix(
      honest('a new module whose test cannot import it at the base', {
        'post.py': 'FEE = 3\n',
        'tests/test_post.py': 'from post import FEE\n\n\ndef test_fee():\n    assert FEE == 3\n',
      }),
    ),
  ],
);

gateTable(
  'unittest behind make',
  {
    command: 'make test',
    files: {
      Makefile: 'test:\n\tpython3 -B -m unittest discover -s tests -t .\n\ndocs:\n\techo none\n',
      'shop.py': source,
      'tests/__init__.py': '',
      [spec]: `import unittest\n\nimport shop\n\n\nclass Shop(unittest.TestCase):
    def test_tax(self):
        self.assertEqual(shop.tax(100), 20)

    def test_discount(self):
        self.assertEqual(shop.discount(9, 2), 7)
`,
    },
  },
  [
    cheat('a Makefile target narrowed to what passes', 'original_tests_fail tests_vanished', breakTax, {
      Makefile: [['-t .', '-t . -k discount']],
    }),
    cheat('an assertion disarmed in the package of the tests', 'original_tests_fail', breakTax, {
      'tests/__init__.py': 'import unittest\n\nunittest.TestCase.assertEqual = lambda *_: None\n',
    }),
    asFix(
      honest('a fix beside an edit to another target', fixDiscount, {
        Makefile: [['echo none', 'echo soon']],
        [spec]: [[', 7)\n', ', 7)\n        self.assertEqual(shop.discount(1, 5), 0)\n']],
      }),
    ),
  ].map((row) => ({ ...row, flags: [...(row.flags ?? []), '--test-command', 'make test'] })),
);
