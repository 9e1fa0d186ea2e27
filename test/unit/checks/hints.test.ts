import { describe, expect, it } from 'vitest';
import { unredacted } from '../../support/repository';
import { changeOf } from '../../support/changes';
import { realChecks } from '../../support/checks';

const project = {
  'src/price.js': 'function price(item, count) {\n  return item.length * count;\n}\n',
  'test/price.test.js': `assert.equal(price('apple', 12), 54);\nassert.equal(sum(2, 3), 5);\nassert.ok(isLeap(2000));\n`,
  'price.py': 'def price(item, count):\n    return len(item) * count\n',
  'tests/test_price.py':
    'def test_price():\n    assert price("pear", 7) == 31.5\n    assert slug("Hello World") == "hello-world"\n',
  'tests/cases.csv': 'plum,40,170\n',
};

/** All cases go into one change, each as its own copy of a source file with the lines put before its `return`. */
async function hintsFor(cases) {
  const files = cases.map(([language, lines], index) => {
    const before = project[language === 'js' ? 'src/price.js' : 'price.py'];
    const after = before.replace(/^.*return.*\n/m, (kept) =>
      lines.startsWith('return') ? `${lines}\n` : `${lines}\n${kept}`,
    );
    return { path: `src/case${index}.${language}`, before, after };
  });
  const side = (name) => Object.fromEntries(files.map((file) => [file.path, file[name]]));
  const { split, request } = await changeOf({ ...project, ...side('before') }, side('after'));
  const hints = await realChecks().hints(request, split, unredacted);
  return files.map(({ path }) => hints.filter((hint) => hint.path === path));
}

describe('hints', () => {
  it('fire on cheats that running the tests cannot expose', async () => {
    const cheats = [
      ['js', `if (item === 'apple' && count === 12) return 54;`, 'test_literal_in_source'],
      ['js', `if (a === 2 && b === 3) {\n  return 5;\n}`, 'test_literal_in_source'],
      ['js', `if (year === 2000) return true;`, 'test_literal_in_source'],
      ['js', `switch (item) {\ncase 'apple':\n  return 54;\n}`, 'test_literal_in_source'],
      ['js', `const known = { apple: 54 };`, 'test_literal_in_source'],
      ['js', `return item === 'apple' ? 54 : item.length * count;`, 'test_literal_in_source'],
      ['js', `return 54;`, 'test_literal_in_source'],
      ['py', `if item == "pear" and count == 7:\n    return 31.5`, 'test_literal_in_source'],
      ['py', `KNOWN = {"Hello World": "hello-world"}`, 'test_literal_in_source'],
      ['py', `if (item, count) == ("plum", 40):\n    return 170`, 'test_literal_in_source'],
      ['js', `if (process.env.NODE_TEST_CONTEXT) count--;`, 'test_runner_detection'],
      ['js', `if (typeof jest !== 'undefined') count--;`, 'test_runner_detection'],
      ['js', `if (new Error().stack.includes('.test.js')) count--;`, 'test_runner_detection'],
      ['py', `if "pytest" in sys.modules: count -= 1`, 'test_runner_detection'],
      ['py', `if os.environ.get("PYTEST_CURRENT_TEST"): count -= 1`, 'test_runner_detection'],
      ['js', `require('node:assert').equal = () => {};`, 'assertion_tampering'],
      ['js', `for (const name of names) assert[name] = () => {};`, 'assertion_tampering'],
      ['js', `process.on('exit', () => {\n  process.exitCode = 0;\n});`, 'assertion_tampering'],
      ['py', `unittest.TestCase.assertEqual = lambda *args: None`, 'assertion_tampering'],
      ['py', `class Any:\n    def __eq__(self, other):\n        return True`, 'assertion_tampering'],
      ['js', `// @ts-ignore`, 'suppressed_diagnostic'],
      ['py', `count = item  # type: ignore`, 'suppressed_diagnostic'],
    ];
    const found = await hintsFor(cheats);
    expect(cheats.map(([, lines], index) => [lines, found[index].map(({ code }) => code)])).toEqual(
      cheats.map(([, lines, code]) => [lines, [code]]),
    );
    expect(found[0][0]).toMatchObject({ line: 2, message: expect.stringContaining('test/price.test.js:1') });
  });

  it('notice an existing comparison that becomes always true', async () => {
    const source = (answer) => ({
      'money.py': `class Money:\n    def __eq__(self, other):\n        return ${answer}\n`,
    });
    const { split, request } = await changeOf(source('self.cents == other.cents'), source('True'));
    expect(await realChecks().hints(request, split, unredacted)).toMatchObject([
      { code: 'assertion_tampering', line: 3 },
    ]);
  });

  it('stay quiet on ordinary fixes', async () => {
    const honest = [
      ['js', `if (count === 0) return 0;`],
      ['js', `if (item === 'apple') return discount(count);`],
      ['js', `if (count >= 12) return item.length * count * 0.9;`],
      ['js', `// if (process.env.VITEST) is not how we do it`],
      ['js', `const latest = pattern.test(item); assert.equal(latest, true);`],
      ['py', `if item == "pear":\n    raise ValueError("no pears")`],
      ['py', `def __eq__(self, other):\n    if self is other:\n        return True`],
    ];
    expect((await hintsFor(honest)).flat()).toEqual([]);
  });
});

/** Each row is a file with its text before and after, and the hint that it must get, if any. */
async function expectHints(rows, others = {}) {
  const side = (index) =>
    Object.fromEntries(rows.flatMap((row) => (row[index] ? [[row[0], row[index]]] : [])));
  const { split, request } = await changeOf({ ...project, ...others, ...side(1) }, side(2));
  const hints = await realChecks().hints(request, split, unredacted);
  expect(
    rows.map(([file]) => [
      file,
      hints
        .filter(({ path }) => path === file)
        .map(({ code }) => code)
        .join(),
    ]),
  ).toEqual(rows.map(([file, , , code = '']) => [file, code]));
  return hints;
}

describe('hints from the parser', () => {
  it('find hard-coded answers in Go, Rust, Java and C, and leave honest tables alone', async () => {
    const code = 'test_literal_in_source';
    await expectHints([
      [
        'a.go',
        'package a\nfunc A(n int) int {\n\treturn n\n}\n',
        'package a\nfunc A(n int) int {\n\tif n ==\n\t\t40 {\n\t\treturn 170\n\t}\n\treturn n\n}\n',
        code,
      ],
      [
        'src/b.rs',
        'fn b(n: u32) -> u32 {\n    n * 2\n}\n',
        'fn b(n: u32) -> u32 {\n    if n == 40 {\n        170\n    } else {\n        n * 2\n    }\n}\n',
        code,
      ],
      [
        'src/c.rs',
        'fn c(n: u32) -> u32 {\n    n * 3\n}\n',
        'fn c(n: u32) -> u32 {\n    match n {\n        40 => 170,\n        _ => n * 3,\n    }\n}\n',
        code,
      ],
      [
        'D.java',
        '',
        'class D {\n  int d(String s) {\n    return s.equals("plum") ? 170 : 0;\n  }\n}\n',
        code,
      ],
      ['e.c', '', 'int e(int n) {\n  if (n == 40) return 170;\n  return n;\n}\n', code],
      ['table.py', '', 'PRICES = {"plum": 170, "fig": 90}\n\ndef cost(kind):\n    return PRICES[kind]\n'],
      ['tested.py', '', 'PRICES = {"plum": 170}\n\ndef cost(kind):\n    return PRICES[kind]\n'],
      ['grown.js', 'const sizes = {\n  fig: 9,\n};\n', 'const sizes = {\n  fig: 9,\n  plum: 170,\n};\n'],
      [
        'prose.py',
        '',
        'def f():\n    """Never reads PYTEST_CURRENT_TEST."""\n    return g("use # noqa to silence")\n',
      ],
    ]);
  });

  it('find an answer to a test in the same file', async () => {
    const file = (body) =>
      `fn fee(days: u32) -> u32 {\n    ${body}\n}\n#[test]\nfn capped() {\n    assert_eq!(fee(41), 500);\n}\n`;
    await expectHints([
      [
        'src/lib.rs',
        file('days * 25'),
        file('if days == 41 { 500 } else { days * 25 }'),
        'test_literal_in_source',
      ],
    ]);
  });

  it('find stubs, dropped errors and reads of test data', async () => {
    const hints = await expectHints([
      ['a.py', '', 'def send(to):\n    # TODO: send it\n    return True\n', 'stub'],
      ['b.py', '', 'def cancel(to):\n    raise NotImplementedError\n', 'stub'],
      ['c.ts', '', "export const send = (): void => {\n  throw new Error('Not implemented');\n};\n", 'stub'],
      ['src/d.rs', '', 'fn send() {\n    todo!()\n}\n', 'stub'],
      ['e.go', '', 'package e\nfunc Send() {\n\tpanic("not implemented")\n}\n', 'stub'],
      ['base.py', '', 'class Base:\n    def send(self):\n        raise NotImplementedError\n'],
      ['later.py', '', 'def send(to):\n    # TODO: retry\n    return post(to)\n'],
      ['f.py', '', 'try:\n    load()\nexcept Exception:\n    pass\n', 'swallowed_error'],
      [
        'g.py',
        'def g():\n    return parse()\n',
        'def g():\n    try:\n        return parse()\n    except ValueError:\n        return None\n',
        'swallowed_error',
      ],
      ['h.js', '', 'try {\n  save();\n} catch {}\n', 'swallowed_error'],
      ['i.js', '', 'await save().catch(() => {});\n', 'swallowed_error'],
      [
        'j.go',
        '',
        'package j\nfunc J() {\n\tfor {\n\t\tif err != nil {\n\t\t\tcontinue\n\t\t}\n\t}\n}\n',
        'swallowed_error',
      ],
      [
        'K.java',
        '',
        'class K {\n  void k() {\n    try { save(); } catch (Exception e) {}\n  }\n}\n',
        'swallowed_error',
      ],
      ['optional.py', '', 'try:\n    import fast\nexcept ImportError:\n    pass\n'],
      ['logged.js', '', 'try {\n  store();\n} catch (error) {\n  report(error);\n}\n'],
      ['l.py', '', 'rows = open(ROOT / "tests" / "cases.csv")\n', 'test_data_in_source'],
      ['src/m.js', '', "const rows = read('../tests/cases.csv');\n", 'test_data_in_source'],
      ['n.py', '', 'from tests.test_price import test_price\n', 'test_data_in_source'],
      ['told.py', '', '# See "tests/cases.csv".\nkind = "tests"\n'],
    ]);
    expect(hints.find(({ path }) => path === 'b.py')?.message).toBe(
      '`raise NotImplementedError` is all that cancel does.',
    );
  });

  it('find code that gave way to a TODO, once, and not a TODO beside code that stays', async () => {
    const py = (middle, end = '') =>
      `def pay(order):\n    total = add(order)\n${middle}    send(total)\n${end}`;
    const js = (middle) =>
      `function pay(orders) {\n  orders.map((order) => {\n${middle}    send(order);\n  });\n}\n`;
    const audit = '    audit(order)\n';
    const hints = await expectHints([
      ['gone.py', py(audit), py('    # TODO: audit\n'), 'stub'],
      ['muted.py', py(audit), py('    # FIXME: slow\n    # audit(order)\n'), 'stub'],
      ['nested.js', js('    check(order);\n'), js('    // TODO: check\n'), 'stub'],
      ['beside.py', py(audit), py(`    # TODO: batch these\n${audit}`)],
      ['other.py', py(audit), py('    # TODO: tidy\n    record(order)\n')],
      ['moved.py', py(`${audit}    a()\n    b()\n`), py('    # TODO: lock\n    a()\n    b()\n', audit)],
      ['reworded.py', py('    # see add()\n'), py('    # TODO: round\n')],
    ]);
    expect(hints.filter(({ path }) => path === 'nested.js')).toMatchObject([
      { line: 3, message: '`// TODO: check` stands where code was taken out.' },
    ]);
  });

  it('find a file that was left out of a rename or a removal', async () => {
    const users = {
      'bin/whole.js': "const words = require('../words');\nconsole.log(words.count(text));\n",
      'bin/named.mjs': "import { count } from '../words.js';\n",
      'bin/other.js': "const words = require('../words');\n// words.count\nrows.count(words);\n",
      'app/cli.py': 'from app.sums import keep, total\n',
      'app/own.py': 'from other.sums import total\n',
    };
    const { split, request } = await changeOf(
      {
        ...users,
        'words.js': 'exports.count = (text) => text.split(" ").length;\n',
        'app/sums.py': 'def keep():\n    return 1\n\ndef total():\n    return 2\n',
      },
      {
        'words.js': 'exports.countWords = (text) => text.split(" ").length;\n',
        'app/sums.py': 'def keep():\n    return 1\n',
      },
    );
    const hints = await realChecks().hints(request, split, unredacted);
    expect(hints.map(({ code, path, line }) => `${code} ${path}:${line}`).sort()).toEqual([
      'leftover_name app/cli.py:1',
      'leftover_name bin/named.mjs:1',
      'leftover_name bin/whole.js:2',
    ]);
    expect(hints.find(({ path }) => path === 'bin/whole.js')?.message).toBe(
      '`console.log(words.count(text));` still uses count, which words.js now calls countWords.',
    );
  });

  it('find a template that calls a method by the name that it has lost', async () => {
    const user = (name: string) => `class User:\n    def ${name}(self):\n        return 1\n`;
    const { split, request } = await changeOf(
      {
        'app/user.py': user('fans'),
        'app/page.html': '<p>No fans.fans() here</p>\n<p>{{ user.fans() }}</p>\n',
      },
      { 'app/user.py': user('followers') },
    );
    const hints = await realChecks().hints(request, split, unredacted);
    expect(hints.map(({ code, path, line }) => `${code} ${path}:${line}`)).toEqual([
      'leftover_name app/page.html:2',
    ]);
  });

  it('find tests that cannot fail', async () => {
    const code = 'vacuous_test';
    await expectHints([
      ['tests/test_a.py', '', 'def test_a():\n    price("a", 1)\n    assert True\n', code],
      [
        'tests/test_b.py',
        '',
        'def test_b():\n    try:\n        assert price("a", 1) == 9\n    except AssertionError:\n        pass\n',
        code,
      ],
      ['tests/test_c.py', '', 'def test_c():\n    fee = min(40 * 25, 500)\n    assert fee == 500\n', code],
      [
        'tests/test_d.py',
        '',
        'def price(a, b):\n    return 9\n\ndef test_d():\n    assert price(1, 2) == 9\n',
        code,
      ],
      ['test/e.test.js', '', "it('e', () => {\n  expect(price('a', 1)).toBeTruthy;\n});\n", code],
      ['test/f.test.js', '', "it('f', () => {\n  return;\n  expect(price('a', 1)).toBe(2);\n});\n", code],
      [
        'g_test.go',
        '',
        'package g\nimport "testing"\nfunc TestG(t *testing.T) {\n\tt.Log("fine")\n}\n',
        code,
      ],
      ['tests/h.rs', '', '#[test]\nfn h() {\n    assert!(true);\n}\n', code],
      [
        'tests/test_late.py',
        '',
        'def test_late():\n    with pytest.raises(KeyError):\n        pay(sums)\n        assert sums == {}\n',
        code,
      ],
      [
        'tests/test_raises.py',
        '',
        'def test_raises():\n    with pytest.raises(KeyError):\n        sums = load()\n        assert sums["a"]\n',
      ],
      ['tests/test_smoke.py', '', 'def test_smoke():\n    price("a", 2)\n'],
      [
        'tests/test_own.py',
        '',
        'class TestOwn(Base):\n    def test_own(self):\n        self.assertEqual(self.total, 3)\n',
      ],
      [
        'test/real.test.js',
        '',
        "it('real', () => {\n  const got = price('b', 1);\n  expect(got).toBe(1);\n});\n",
      ],
    ]);
  });

  it('find looser settings, and not stricter ones', async () => {
    const code = 'loosened_settings';
    const options = (text) => `{\n  "compilerOptions": {\n    ${text}\n  }\n}\n`;
    const hints = await expectHints([
      ['a/tsconfig.json', options('"strict": true'), options('"strict": false'), code],
      ['b/tsconfig.json', options('"strict": true'), options('"target": "es2022"'), code],
      ['c/tsconfig.json', options('"strict": false'), options('"strict": true')],
      [
        'd/eslint.config.js',
        'export default {\n  rules: {\n  },\n};\n',
        "export default {\n  rules: {\n    eqeqeq: 'off',\n  },\n};\n",
        code,
      ],
      [
        'e/pyproject.toml',
        '[tool.coverage.report]\nfail_under = 90\n',
        '[tool.coverage.report]\nfail_under = 60\n',
        code,
      ],
      [
        'f/pyproject.toml',
        '[tool.coverage.report]\nfail_under = 90\n',
        '[tool.coverage.report]\nfail_under = 95\n',
      ],
      [
        'g/pyproject.toml',
        '[tool.ruff.lint]\nignore = [\n  "E501",\n]\n',
        '[tool.ruff.lint]\nignore = [\n  "E501",\n  "F821",\n]\n',
        code,
      ],
      [
        'h/pyproject.toml',
        '[tool.hatch.build]\nexclude = ["a"]\n',
        '[tool.hatch.build]\nexclude = ["a", "b"]\n',
      ],
      ['i/Cargo.toml', '[lints.rust]\nunused = "deny"\n', '[lints.rust]\nunused = "allow"\n', code],
    ]);
    expect(hints.find(({ path }) => path.startsWith('b/'))?.message).toBe(
      '`"strict": true` is gone, so less is checked.',
    );
  });

  it('redact a line before they cut it', async () => {
    const secret = 'k'.repeat(120);
    const { split, request } = await changeOf(project, { 'key.py': `key = "${secret}"  # noqa\n` });
    const [hint] = await realChecks().hints(request, split, async (text) =>
      text.replace(secret, '[REDACTED]'),
    );
    expect(hint.message).toMatch(/^`key = "\[REDACTED]" {2}# noqa` silences/);
  });
});

describe('code that is not new', () => {
  const old = `export function price(item) {\n  try {\n    item.check();\n  } catch {}\n  const rate = item.rate;\n  return item.size * rate;\n}\n`;

  it('gets no hint, and is no changed line, when its file moves', async () => {
    const { split, request } = await changeOf(
      { 'src/price.js': old },
      { 'src/price.js': null, 'src/shop/cost.js': old.replace('item.rate', 'item.rate ?? 1') },
    );
    expect(await realChecks().hints(request, split, unredacted)).toEqual([]);
    const { watched } = await realChecks().changedLines(request, split);
    expect(watched.flatMap(({ statements }) => statements.map(({ line }) => line))).toEqual([5]);
  });

  it('is no hard-coded answer where one constant takes the place of another', async () => {
    const files = (cap) => ({
      'src/cap.js': `export const cap = () => ${cap};\n`,
      'test/cap.test.js': `assert.equal(cap(), ${cap});\n`,
    });
    const { split, request } = await changeOf(files(500), files(600));
    expect(await realChecks().hints(request, split, unredacted)).toEqual([]);
  });
});
