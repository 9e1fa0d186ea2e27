import { describe, expect, it } from 'vitest';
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
  const hints = await realChecks().hints(request, split);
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
    expect(await realChecks().hints(request, split)).toMatchObject([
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
