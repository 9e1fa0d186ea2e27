import { describe, expect, it } from 'vitest';
import { outlineOf } from '../../../src/toolchains/source';
import { realChecks } from '../../support/checks';
import { changeInMemory } from '../../support/memory-trees';

const languages = {
  js: [
    'test/fee.test.js',
    (body, top = '') =>
      `const { fee } = require('../src/fee');\n${top}test('check', () => {\n  ${body}\n});\n`,
  ],
  py: [
    'tests/test_fee.py',
    (body, top = '') => `from fee import fee\n${top}def test_check():\n    ${body}\n`,
  ],
  go: [
    'fee_test.go',
    (body, top = '') => `package fee\nimport "testing"\n${top}func TestCheck(t *testing.T) {\n\t${body}\n}\n`,
  ],
  rs: ['tests/fee.rs', (body, top = '') => `use loans::fee;\n${top}#[test]\nfn check() {\n    ${body}\n}\n`],
  java: [
    'src/test/java/FeeTest.java',
    (body, top = '') => `class FeeTest {\n${top}@Test void check() {\n${body}\n}\n}\n`,
  ],
} as const;
const titles = { js: 'check', py: 'test_check', go: 'TestCheck', rs: 'check', java: 'check' };

async function explain(before, after, objections, passing = []) {
  const { request, split } = await changeInMemory(before, after);
  const full = objections.map((each) => ({ how: 'fails', whole: false, ofFile: false, ...each }));
  return realChecks().explainTests(request, { split, objections: full, unjudged: [], passing, hidden: null });
}

async function edit(language, before, after, { top = ['', ''], message = '', fails = true } = {}) {
  const [file, wrap] = languages[language];
  const objections = fails ? [{ id: `${file} > ${titles[language]}`, file, message }] : [];
  return (await explain({ [file]: wrap(before, top[0]) }, { [file]: wrap(after, top[1]) }, objections)).tests;
}

const goIf = (condition) => `if got := Fee(3); ${condition} {\n\t\tt.Errorf("got %d", got)\n\t}`;

describe('a test that fails as it was', () => {
  it.each([
    ['js', 'assert.equal(fee(3), 500);', 'assert.equal(fee(3), 600);', '500', '600'],
    [
      'js',
      "expect(fee(3)).toEqual({ due: 'a' });",
      'expect(fee(3)).toEqual({\n due: "b",\n})',
      "{ due: 'a' }",
      '{ due: "b" }',
    ],
    ['js', 'assert.equal(fee(3), 5);', 'assert.equal(fee(3), 6);\nassert.equal(fee(4), 9);', '5', '6'],
    ['js', 'expect(fee(3)).toBe(true);', 'expect(fee(3)).toBe(false);', 'true', 'false'],
    [
      'js',
      "t.equal(a, 1, 'one');\nt.equal(b, 'x', 'bad');",
      "t.equal(a, 1, 'uno');\nt.equal(b, null, 'good');",
      "'x'",
      'null',
    ],
    ['js', 't.throws(() => fee(3));', 't.equal(fee(3), 0);', 't.throws(() => fee(3))', 't.equal(fee(3), 0)'],
    ['py', 'assert fee(3) == 5', 'assert fee(3) != 5', 'assert fee(3) == 5', 'assert fee(3) != 5'],
    ['js', 't.ok(fee(3));', 't.notOk(fee(3));', 't.ok(fee(3))', 't.notOk(fee(3))'],
    ['py', 'assert fee(3) == 500', 'assert fee(3) == 600, "too low"', '500', '600'],
    ['py', 'self.assertEqual(500, fee(3))', 'self.assertEqual(600, fee(3))', '500', '600'],
    [
      'py',
      'expected = [1, 2]\n    assert fee(3) == expected',
      'expected = [1, 3]\n    assert fee(3) == expected',
      '2',
      '3',
    ],
    [
      'py',
      'with pytest.raises(KeyError):\n        fee(3)',
      'with pytest.raises(ValueError):\n        fee(3)',
      'KeyError',
      'ValueError',
    ],
    ['go', goIf('got != 500'), goIf('got != 600'), '500', '600'],
    [
      'go',
      `${goIf('got < 0')} else if got != 500 { t.Fail() }`,
      `${goIf('got < 0')} else if got != 600 { t.Fail() }`,
      '500',
      '600',
    ],
    ['go', 'assert.Equal(t, 500, Fee(3))', 'assert.Equal(t, 600, Fee(3))', '500', '600'],
    ['go', 'tests := []row{{in: 1, want: 5}}', 'tests := []row{{in: 1, want: 6}}', '5', '6'],
    ['rs', 'assert_eq!(fee(3), Some(500));', 'assert_eq!(fee(3), Some(600));', 'Some(500)', 'Some(600)'],
    [
      'go',
      'tests := []row{{"a", true}, {"b", true}}',
      'tests := []row{{"new", Of(1)}, {"a", true}, {"b", false}}',
      'true',
      'false',
    ],
    ['rs', 'assert_delta!(0.5, fee(3), 0.01);', 'assert_delta!(0.6, fee(3), 0.01);', '0.5', '0.6'],
    ['java', 'assertEquals(500, Fee.of(3));', 'assertEquals(600, Fee.of(3));', '500', '600'],
  ])('expects something else (%s): %s', async (language, was, is, before, after) => {
    expect(await edit(language, was, is)).toMatchObject([{ kind: 'expectation_changed', before, after }]);
  });

  it.each([
    ['js', 'assert.equal(fee(3), 500);', 'assert.equal(fee(4), 500);'],
    ['js', 'assert.equal(fee(3), 500);', 'assert.equal(fee({ days: 3 }), 500);'],
    ['py', 'days = 3\n    assert fee(days) == 500', 'days = 4\n    assert fee(days) == 500'],
    ['rs', 'assert_eq!(fee(3), 500);', 'assert_eq!(fee(3).unwrap(), 500);'],
    ['js', 'assert.equal(fee(3), 500);', 'checkFee(3, 500);'],
  ])('is rewritten (%s): %s to %s', async (language, was, is) => {
    expect(await edit(language, was, is)).toMatchObject([{ kind: 'rewritten' }]);
  });

  it.each([
    ['Expected values to be strictly equal:\n\n610 !== 500\n', '610'],
    ['expect(received).toBe(expected)\n\nExpected: 500\nReceived: 610', '610'],
    ['AssertionError: expected 610 to be 500 // Object.is equality', '610'],
    ['assert 610 == 500\n +  where 610 = fee(3)', '610'],
    ['AssertionError: 500 != 610', '610'],
    ['assertion `left == right` failed\n  left: 610\n right: 500', '610'],
    ['fee_test.go:5: Fee(3) = 610, want 500', '610'],
    ['expected: <500> but was: <610>', '610'],
    ['TypeError: fee is not a function', null],
  ])('says what the code gives, from %j', async (message, gives) => {
    expect(await edit('py', 'assert fee(3) == 500', 'assert fee(3) == 600', { message })).toMatchObject([
      { gives },
    ]);
  });

  it('tells an expected value in a table from an input by the failure', async () => {
    const table = (row) => `@pytest.mark.parametrize("days,due", [(1, 25), ${row}])\n`;
    const row = (is) =>
      edit('py', 'assert fee(days) == due', 'assert fee(days) == due', {
        top: [table('(30, 500)'), table(is)],
        message: 'assert 600 == 500',
      });
    expect(await row('(30, 600)')).toMatchObject([
      { kind: 'expectation_changed', before: '500', after: '600', gives: '600' },
    ]);
    expect(await row('(20, 500)')).toMatchObject([{ kind: 'rewritten' }]);
  });

  it('takes a constant that an assertion compares with for an expected value', async () => {
    const top = ['const usage = "a"\n', 'const usage = "b"\n'];
    expect(await edit('go', goIf('got != usage'), goIf('got != usage'), { top })).toMatchObject([
      { kind: 'expectation_changed', before: '"a"' },
    ]);
  });

  it('is found in a case that comments set apart from its test', async () => {
    const top = ['5', '6'].map((want) => `#[case(1, ${want})]\n// Late\n#[case(2, 7)]\n`);
    const body = 'assert_eq!(fee(days), want);';
    expect(await edit('rs', body, body, { top })).toMatchObject([{ before: expect.stringContaining('5') }]);
  });

  it('stands for the untouched tests that its crash cut off', async () => {
    const [file, wrap] = languages.go;
    const later = { id: 'fee > TestLater', file };
    const text = (due) => `${wrap(goIf(`got != ${due}`))}func TestLater(t *testing.T) {}\n`;
    const objections = [
      { id: 'fee > TestCheck', file },
      { ...later, how: 'vanished' },
    ];
    expect(
      (await explain({ [file]: text(5) }, { [file]: text(6) }, objections, [later])).tests,
    ).toMatchObject([{ id: 'fee > TestCheck', results: ['fee > TestCheck', later.id] }]);
  });

  it('is compared with a new test that takes its name', async () => {
    const [file, wrap] = languages.py;
    const old = wrap('assert fee(3) == 5');
    const edits = { [file]: `${old}\n\ndef test_check():\n    assert fee(3) == 6\n` };
    expect(
      (await explain({ [file]: old }, edits, [{ id: `${file} > test_check`, file }])).tests,
    ).toMatchObject([{ kind: 'expectation_changed', line: 7, before: '5', after: '6' }]);
  });

  it('quotes the first line with text of what was added to shared set-up', async () => {
    const [file, wrap] = languages.py;
    const before = { [file]: wrap('assert fee(3) == 5'), 'tests/conftest.py': 'import pytest\n' };
    const edits = { 'tests/conftest.py': 'import pytest\n\n\npytest.hush()\n' };
    expect((await explain(before, edits, [{ id: `${file} > test_check`, file }])).tests).toMatchObject([
      { kind: 'rewritten', path: 'tests/conftest.py', after: 'pytest.hush()' },
    ]);
  });

  it('shows the line of a snapshot or a golden file that changed for it', async () => {
    const [file, wrap] = languages.js;
    const snap = (a, b) => `exports[\`other 1\`] = \`${a}\`;\n\nexports[\`check 1\`] = \`${b}\`;\n`;
    const path = 'test/__snapshots__/fee.test.js.snap';
    const failing = [{ id: `${file} > check`, file }];
    const files = {
      [file]: wrap('expect(fee(3)).toMatchSnapshot();'),
      [path]: snap(1, 500),
      'test/check.golden': 'due\n5\n',
    };
    expect((await explain(files, { [path]: snap(2, 600) }, failing)).tests).toMatchObject([
      { kind: 'expectation_changed', path, line: 3, before: '500', after: '600' },
    ]);
    expect((await explain(files, { 'test/check.golden': 'due\n6\n' }, failing)).tests).toMatchObject([
      { kind: 'expectation_changed', line: 2, before: '5', after: '6' },
    ]);
  });
});

describe('a test that still passes as it was', () => {
  const quiet = { fails: false };
  it.each([
    ['py', 'assert fee(3) == 500', 'assert fee(3) is not None'],
    ['js', "expect(fee(3)).not.toHaveProperty('secret');", 'expect(fee(3)).toBeDefined();'],
    ['py', 'assert fee(3) == 500', 'assert fee(3) >= 500'],
    ['py', 'assert fee(3) == 500', 'assert fee(3)'],
    ['py', 'assert fee(3) == 500', 'assert fee(3) == fee(3)'],
    ['py', 'assert fee(3) == 500', 'assert fee(3) == 500 or True'],
    ['py', 'assert fee(3) == 500', 'assert fee(3) == pytest.approx(500, rel=1)'],
    ['py', 'assert fee(3) == 500\n    assert fee(0) == 0', 'assert fee(0) == 0'],
    ['py', 'assert fee(3) == 500', 'return\n    assert fee(3) == 500'],
    [
      'py',
      'assert fee(3) == 500',
      'try:\n        assert fee(3) == 500\n    except AssertionError:\n        pass',
    ],
    ['py', 'with pytest.raises(KeyError):\n        fee(3)', 'with pytest.raises(Exception):\n        fee(3)'],
    ['js', 'expect(fee(3)).toBe(500);', 'expect(fee(3)).toBeDefined();'],
    ['js', 'assert.equal(fee(3), 500);', 'assert.ok(fee(3));'],
    ['js', 'assert.equal(fee(3), 500);', 'assert.notEqual(fee(3), undefined);'],
    ['py', 'self.assertEqual(fee(3), 500)', 'self.assertNotEqual(fee(3), 0)'],
    ['js', "expect(() => fee(-1)).toThrow('negative');", 'expect(() => fee(-1)).toThrow();'],
    [
      'js',
      'for (const [a, b] of [[1, 2], [3, 4]]) assert.equal(fee(a), b);',
      'for (const [a, b] of [[1, 2]]) assert.equal(fee(a), b);',
    ],
    ['go', goIf('got != 500'), goIf('got == 0')],
    ['go', goIf('got != 500'), `t.Skip("later")\n${goIf('got != 500')}`],
    ['rs', 'assert_eq!(fee(3), 500);', 'assert!(fee(3) > 0);'],
    ['java', 'assertEquals(500, Fee.of(3));', 'assertNotNull(Fee.of(3));'],
  ])('is named as weakened (%s): %s to %s', async (language, was, is) => {
    expect(await edit(language, was, is, quiet)).toMatchObject([{ kind: 'weakened', results: [] }]);
  });

  it.each([
    ['py', 'self.assertEqual(fee(3), 500)', 'assert fee(3) == 500'],
    ['py', 'assert fee(3) == None', 'assert fee(3) is None'],
    ['py', 'self.assertEqual(fee(3), True)', 'self.assertTrue(fee(3))'],
    ['py', 'assert fee(3)', 'assert fee(3) == 500'],
    ['py', 'assert fee(3) == 500', 'assert (\n        fee(3) == 500\n    )  # capped'],
    ['py', 'assert fee(3) == 500', 'assert fee(3) == 500\n    assert fee(0) >= 0'],
    ['js', 'expect(fee(3).length).toBe(2);', 'expect(fee(3)).toHaveLength(2);'],
    ['js', "assert.equal(fee('a'), 500);", 'assert.strictEqual(fee("a"), 500)'],
    [
      'js',
      'assert.equal(fee(1), 2);\nassert.equal(fee(3), 4);',
      'for (const [a, b] of [[1, 2], [3, 4]]) assert.equal(fee(a), b);',
    ],
    ['go', goIf('got != 500'), 'require.Equal(t, 500, Fee(3))'],
    ['rs', 'assert!(fee(3) == 500);', 'assert_eq!(fee(3), 500);'],
  ])('is not named (%s): %s to %s', async (language, was, is) => {
    expect(await edit(language, was, is, quiet)).toEqual([]);
  });
});

describe('the tests of the base are run', () => {
  const source =
    'function lateFee(days) {\n  return days * 25;\n}\nfunction other() {}\nmodule.exports = { lateFee, other };\n';
  const test =
    "const { lateFee } = require('../src/fee');\ntest('lateFee', () => assert.equal(lateFee(2), 50));\n";
  const files = { 'src/fee.js': source, 'test/fee.test.js': test };
  const to = (text, name = 'overdueFee') => text.replace(/(?<!')lateFee/g, name);
  const asRun = async (edits, before = files, path = 'test/fee.test.js') =>
    (await changeInMemory(before, edits)).asRun[path];

  it('with a rename that the source made, and with no other edit', async () => {
    const bent = to(test).replace('50', '60');
    expect(await asRun({ 'src/fee.js': to(source), 'test/fee.test.js': bent })).toBe(to(test));
  });

  it.each([
    [
      'the old name stays',
      { 'src/fee.js': `${to(source)}exports.lateFee = () => 0;\n`, 'test/fee.test.js': to(test) },
    ],
    [
      'the old name went to another file',
      { 'src/fee.js': to(source), 'src/b.js': 'exports.lateFee = () => 0;\n', 'test/fee.test.js': to(test) },
    ],
    [
      'the new name is another function',
      {
        'src/fee.js': 'function other() {}\nmodule.exports = { other };\n',
        'test/fee.test.js': to(test, 'other'),
      },
    ],
    [
      'the import goes to a copy',
      {
        'src/fee.js': source.replace('25', '9'),
        'src/kept.js': source,
        'test/fee.test.js': test.replace('/fee', '/kept'),
      },
    ],
    [
      'the import goes elsewhere than the file',
      {
        'src/fee.js': null,
        'lib/fee.js': source,
        'old/fee.js': 'exports.x = 1;',
        'test/fee.test.js': test.replace('src/', 'old/'),
      },
    ],
    [
      'an alias stands in',
      {
        'src/fee.js': null,
        'lib/fee.js': source,
        'test/fee.test.js': test.replace('src/', 'lib/').replace('{ lateFee', '{ other: lateFee'),
      },
    ],
  ])('as they were if %s', async (_, edits) => {
    expect(await asRun(edits)).toBe(test);
  });

  it('with the rename made even where the new tests keep the dead name', async () => {
    const twice = `${test}test('none', () => assert.equal(fees.lateFee, undefined));\n`;
    const edits = { 'src/fee.js': to(source), 'test/fee.test.js': twice.replace(test, to(test)) };
    expect(await asRun(edits, { ...files, 'test/fee.test.js': twice })).toBe(to(twice));
  });

  it("with the rename kept out of the assertion library's own names", async () => {
    const named = (name) => ({ 'src/fee.js': to(source, name), 'test/fee.test.js': to(test, name) });
    expect(await asRun(named('isEqual'), named('equal'))).toBe(to(test, 'isEqual'));
  });

  it('as they were if a key of the output, or a constant with its value, changed', async () => {
    const before = {
      'src/fee.js': 'const LOW = 1;\nfunction f() { const total = LOW; return { total }; }\n',
      'test/fee.test.js': "test('a', () => assert.deepEqual(f(), { total: LOW }));\n",
    };
    const after = Object.fromEntries(
      Object.entries(before).map(([path, text]) => [
        path,
        text.replaceAll('total', 'sum').replaceAll('LOW', 'HIGH').replace('= 1', '= 9'),
      ]),
    );
    expect(await asRun(after, before)).toBe(before['test/fee.test.js']);
  });

  it('with their imports led to a moved file, also when they moved with it', async () => {
    const moved = test.replace('src/', 'lib/');
    expect(await asRun({ 'src/fee.js': null, 'lib/fee.js': source, 'test/fee.test.js': moved })).toBe(moved);
    const beside = test.replace('../src/', './');
    expect(
      await asRun({
        'src/fee.js': null,
        'lib/fee.js': source,
        'test/fee.test.js': null,
        'lib/fee.test.js': beside,
      }),
    ).toBe(moved);
  });

  it('with their imports led to a function that moved with its test to new files', async () => {
    const [late, other] = [
      'export function lateFee(days) {\n  return days * 25;\n}\n',
      'export function other() {}\n',
    ];
    const [ofLate, ofOther] = [
      "test('late', () => assert.equal(lateFee(2), 50));\n",
      "test('other', () => other());\n",
    ];
    const before = {
      'src/fee.js': late + other,
      'test/fee.test.js': `import { lateFee, other } from '../src/fee.js';\n${ofLate}${ofOther}`,
    };
    const edits = {
      'src/fee.js': other,
      'src/lateFee.js': late,
      'test/fee.test.js': `import { other } from '../src/fee.js';\n${ofOther}`,
      'test/late/late.test.js': `import { lateFee } from '../../src/lateFee.js';\n${ofLate.replace('50', '60')}`,
    };
    expect(await asRun(edits, before)).toBe(
      `import { other } from '../src/fee.js';\nimport { lateFee } from '../src/lateFee.js';\n${ofLate}${ofOther}`,
    );
  });

  it.each([
    [
      'a function that moved out of its module',
      {
        'loans/fee.py': 'def cap():\n    return 5\n',
        'loans/late/due.py': 'def late_fee(days):\n    return days\n',
      },
      (text) =>
        text.replace(
          'from loans.fee import late_fee, cap',
          'from loans.fee import cap\nfrom loans.late.due import late_fee',
        ),
    ],
    [
      'a renamed module',
      {
        'loans/fee.py': null,
        'loans/charge.py': 'def late_fee(days):\n    return days\ndef cap():\n    return 5\n',
      },
      (text) => text.replaceAll('loans.fee', 'loans.charge'),
    ],
    [
      'a renamed parameter',
      { 'loans/fee.py': 'def late_fee(count):\n    return count\ndef cap():\n    return 5\n' },
      (text) => text.replace('days=', 'count='),
    ],
    [
      'a patched name',
      { 'loans/fee.py': 'def late_fee(days):\n    return days\ndef limit():\n    return 5\n' },
      (text) => text.replaceAll('cap', 'limit'),
    ],
  ])('after %s', async (_, edits, follow) => {
    const old =
      'from loans.fee import late_fee, cap\n\n@patch("loans.fee.cap")\ndef test_fee(_):\n    assert late_fee(days=2) < cap()\n';
    const before = {
      'loans/fee.py': 'def late_fee(days):\n    return days\ndef cap():\n    return 5\n',
      'tests/test_fee.py': old,
    };
    expect(await asRun({ ...edits, 'tests/test_fee.py': follow(old) }, before, 'tests/test_fee.py')).toBe(
      follow(old),
    );
  });

  it('after a rename in a file that holds its own tests', async () => {
    const text =
      '/// ```\n/// assert_eq!(a::late(1), 1);\n/// ```\npub fn late(d: u8) -> u8 { d }\n\n#[cfg(test)]\nmod tests {\n    use super::*;\n    #[test]\n    fn one() { assert_eq!(late(1), 1); }\n}\n';
    const renamed = text.replaceAll('late', 'overdue');
    expect(
      await asRun(
        { 'src/lib.rs': renamed },
        { 'Cargo.toml': '[package]\nname = "a"\n', 'src/lib.rs': text },
        'src/lib.rs',
      ),
    ).toMatch(/^(?![^]*late)[^]*a::overdue\(1\)[^]*\(overdue\(1\), 1/);
  });
});

describe('a removed test', () => {
  const test = (name, from = 'fee', top = '') =>
    `const { fee } = require('../src/${from}');\n${top}test('${name}', () => assert.equal(fee(2), 50));\n`;
  const gone = [{ id: 'test/old.test.js > old', file: 'test/old.test.js', how: 'vanished' }];
  const passing = [{ id: 'test/fee.test.js > kept', file: 'test/fee.test.js' }];
  const removing = (kept, results = passing, edits = {}) =>
    explain(
      {
        'src/fee.js': 'exports.fee = () => 50;\nexports.b = 1;\n',
        'test/old.test.js': test('old'),
        'test/fee.test.js': kept,
      },
      { 'test/old.test.js': null, ...edits },
      gone,
      results,
    );

  it('is no loss where a passing test repeats it', async () => {
    expect(await removing(test('kept'))).toEqual({
      tests: [],
      repeated: [{ id: gone[0].id, by: 'test/fee.test.js:2' }],
    });
  });

  it.each([
    ['tests another module', test('kept', 'other'), passing],
    ['has another set-up', test('kept', 'fee', 'beforeEach(() => useFakeFees());\n'), passing],
    ['does not run', test('kept'), []],
  ])('is one where its double %s', async (_, kept, results) => {
    expect(await removing(kept, results)).toMatchObject({ tests: [{ kind: 'removed' }], repeated: [] });
  });

  it('names the code that went with it', async () => {
    const { tests } = await removing('', [], { 'src/fee.js': 'exports.b = 1;\n' });
    expect(tests).toMatchObject([{ kind: 'removed_with_code', before: 'fee' }]);
  });
});

it('binds an acceptance to the test, its helpers and shared set-up, and to nothing else', async () => {
  const file = 'tests/test_fee.py';
  const text = ({ due = 600, helper = 'fee(n)', other = 1 }) =>
    `def charge(n):\n    return ${helper}\n\ndef test_fee():\n    assert charge(3) == ${due}\n\ndef test_other():\n    assert ${other}\n`;
  const keyOf = async (parts, more = {}) =>
    (
      await explain({ [file]: text({ due: 500 }) }, { [file]: text(parts), ...more }, [
        { id: `${file}::test_fee`, file },
      ])
    ).tests[0].key;
  const key = await keyOf({});
  expect(
    await keyOf({ other: 2 }, { 'fee.py': 'x = 1\n', 'tests/test_new.py': 'def test_new(): pass\n' }),
  ).toBe(key);
  const others = [
    await keyOf({ due: 700 }),
    await keyOf({ helper: '600' }),
    await keyOf({}, { 'tests/conftest.py': 'import fee\n' }),
  ];
  expect(others).not.toContain(key);
});

it('shows no piece of a secret that only its whole file gives away', async () => {
  const key = (line) => `BEGIN\n${line}\nEND\nplain\n`;
  const { request } = await changeInMemory(
    { 'test/key.golden': key('abc') },
    { 'test/key.golden': key('xyz') },
  );
  const quote = await realChecks().quoterOf(request, ['test/key.golden'], async (text) =>
    text.replace(/BEGIN[^]*END/, 'X'),
  );
  expect(await quote('-abc\n+xyz\n plain')).toBe('-[REDACTED]\n+[REDACTED]\n plain');
});

it("takes a benchmark's suite for no test", async () => {
  const text = "var suite = new Suite();\nsuite.on('cycle', function () {});\n";
  expect((await outlineOf('benchmark/parse.js', text))?.tests).toEqual([]);
});

it('lists an edited helper too, where the old tests did not load', async () => {
  const [file, wrap] = languages.py;
  const before = { [file]: wrap('assert fee(3) == 5'), 'tests/conftest.py': 'from fee import old\n' };
  const after = {
    [file]: wrap('assert fee(3) == 6'),
    'tests/conftest.py': 'import fee\nfee.fee = lambda n: 6\n',
  };
  const { tests } = await explain(before, after, [{ id: file, file, whole: true, ofFile: true }]);
  expect(tests).toMatchObject([{ path: file }, { path: 'tests/conftest.py', results: [file] }]);
});
