import { expect, test } from 'vitest';
import { markFollower } from '../../../src/views/marks';

const before = 'first()\nreturn total;\nsecond()\nreturn total;\nthird()\n';
const mark = { line_start: 4, line_end: 4, quote: 'return total;' };

test.each([
  ['follows lines inserted above, though its quote occurs twice', `a\nb\nc\n${before}`, 7],
  ['survives new indentation and line ends', before.replaceAll('\n', '\r\n  '), 4],
  ['survives an edit beside its quote', before.replace('total;\nthird', 'total; // Why?\nthird'), 4],
  ['is outdated once its code has gone', 'first()\nsecond()\nthird()\n', null],
  [
    'does not jump to a twin when its own line is deleted',
    'first()\nreturn total;\nsecond()\nthird()\n',
    null,
  ],
])('a mark %s', (_name, after, line) => {
  expect(markFollower(before, after)(mark)?.line_start ?? null).toBe(line);
});

test('a mark follows code that was moved', () => {
  const follow = markFollower('moved(1)\na\nb\nc\n', 'a\nb\nc\nmoved(1)\n');
  expect(follow({ line_start: 1, line_end: 1, quote: 'moved(1)' })).toEqual({ line_start: 4, line_end: 4 });
});
