import fc from 'fast-check';
import { expect, test } from 'vitest';
import { hunksBetween, merged, withHunks } from '../../../src/views/hunks';

const text = fc
  .array(fc.constantFrom('a\n', 'b\n', 'c\r\n', '\n', 'd'), { maxLength: 12 })
  .map((lines) => lines.join(''));

test('all hunks give the new text and none the old, byte for byte', () => {
  fc.assert(
    fc.property(text, text, (before, after) => {
      expect(withHunks(before, hunksBetween(before, after))).toBe(after);
      expect(withHunks(before, [])).toBe(before);
    }),
    { seed: 1 },
  );
});

test('a rejected hunk leaves its lines as they were', () => {
  const before = 'a\r\nb\r\nc';
  const [, second] = hunksBetween(before, 'A\r\nmore\r\nb\r\nC');
  expect(withHunks(before, [second])).toBe('a\r\nb\r\nC');
});

test.each([
  ['on other lines', 'typed\na\nb\nc\n', 'a\nb\nC\n', 'typed\na\nb\nC\n'],
  ['on neighbouring lines', 'A\nb\nc\n', 'a\nB\nc\n', 'A\nB\nc\n'],
  ['on the same line', 'a\nmine\nc\n', 'a\ntheirs\nc\n', null],
  ['inserted at one place', 'a\nmine\nb\nc\n', 'a\ntheirs\nb\nc\n', null],
  ['inside deleted lines', 'a\nb\nmine\nc\n', 'a\n', null],
])('typing %s', (_name, ours, theirs, result) => {
  expect(merged('a\nb\nc\n', ours, theirs)).toBe(result);
});

test('a rewrite too large to compare is one hunk', () => {
  const numbered = (word: string) => [...Array(3000).keys()].map((line) => `${word} ${line}\n`).join('');
  const hunks = hunksBetween(numbered('old'), numbered('new'));
  expect(hunks).toHaveLength(1);
  expect(withHunks(numbered('old'), hunks)).toBe(numbered('new'));
});
