import { expect, it } from 'vitest';
import { mergedFiles } from '../../../src/checks/split/merged-tests';

const first = 'def test_small():\n    """Small numbers."""\n    assert add(1, 2) == 3\n';
const second = 'def test_large():\n    """Large numbers."""\n    assert add(40, 50) == 90\n';
const go = (name: string, call: string) =>
  `func Test${name}(t *testing.T) { if ${call} { t.Fatal("${name} is wrong") } }\n`;
const js = (name: string, body: string) => `it('${name}', function() {\n  ${body}\n});\n`;

it.each([
  ['a dropped heading', true, first + second, `${first}    assert add(40, 50) == 90\n`],
  ['a dropped duplicate', true, first + first.replace('small', 'again'), first],
  [
    'a loop',
    true,
    first + second,
    'def test_add():\n    for a, b, c in [(1, 2, 3), (40, 50, 90)]:\n        assert add(a, b) == c\n',
  ],
  [
    'a Go table',
    true,
    go('A', 'Add(1, 2) != 3') + go('B', 'Add(4, 5) != 9'),
    go('All', 'Add(1, 2)+Add(4, 5) != 3+9'),
  ],
  [
    'another kind of assertion',
    true,
    js('a', 'assert.equal(f(1), 2);') + js('b', 'assert.equal(f(3), 4);'),
    js('all', 'assert.deepEqual([f(1), f(3)], [2, 4]);'),
  ],
  ['a deletion', false, first + second, first],
  ['a deletion beside a new check', false, first + second, `${first}    assert add(0, 0) == 0\n`],
  ['a deleted test without values', false, `${first}def test_flag():\n    assert FLAG\n`, first],
  ['a test in a comment', false, first + second, first + second.replace(/^(?=.)/gm, '# ')],
  ['a name that the runner passes over', false, first + second, first + second.replace('test_', '_test_')],
  [
    'a dropped attribute',
    false,
    '#[test]\nfn adds() { assert!(add(1, 2) == 3) }\n',
    'fn adds() { assert!(add(1, 2) == 3) }\n',
  ],
])('says of %s that merged is %s', async (_, merged, before, after) => {
  const path = `tests.${{ def: 'py', fun: 'go', 'it(': 'js', '#[t': 'rs' }[before.slice(0, 3)]}`;
  expect(await mergedFiles([{ path, before, after }])).toEqual(merged ? [path] : []);
});
