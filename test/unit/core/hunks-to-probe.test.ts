import { expect, it } from 'vitest';
import { hunksToProbe } from '../../../src/core/gate/hunks-to-probe';
import { meaningOf } from '../../../src/toolchains/source';

const hunksOf = (path, before, after) => hunksToProbe(before, after, (text) => meaningOf(path, text));

it('takes back one hunk at a time', async () => {
  expect(await hunksOf('a.js', 'a;\nb;\nc;\nd;\n', 'A;\nb;\nc;\nnew;\nd;\n')).toEqual([
    { line_start: 1, line_end: 1, text: 'a;\nb;\nc;\nnew;\nd;\n' },
    { line_start: 4, line_end: 4, text: 'A;\nb;\nc;\nd;\n' },
  ]);
});

it.each([
  ['a.js', 'f(1);\n', '// Why.\nf( 1 ); /* How. */\n', 0],
  ['a.js', 'f("http://a");\n', 'f("http://b");\n', 1],
  ['a.js', 'f("a b");\n', 'f("ab");\n', 1],
  ['a.py', 'def f():\n    return 1\n', 'def f():\n    """Says one."""\n    return 1  # One.\n', 0],
  ['a.py', 'if a:\n    b()\nc()\n', 'if a:\n    b()\n    c()\n', 1],
  ['a.py', 'x = a // 2\n', 'x = a // 3\n', 1],
])('skips comments and white space only: %s %j to %j', async (path, before, after, hunks) => {
  expect(await hunksOf(path, before, after)).toHaveLength(hunks);
});
