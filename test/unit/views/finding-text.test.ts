import fc from 'fast-check';
import MarkdownIt from 'markdown-it';
import { expect, test } from 'vitest';
import { inertMarkdown } from '../../../src/views/finding-text';

const lenient = new MarkdownIt({ html: true, linkify: true });
// As in the editor and on GitHub, a bare name such as `cart.js` is no link.
lenient.linkify.set({ fuzzyLink: false });
const pieces = [
  '[x](command:a.b)',
  '![x](http://a.example/b.png)',
  '<img src=x>',
  'http://a.example',
  '`',
  '``',
  '```',
  '\\',
  '\n',
  '\n\n',
  '\r',
  '    ',
  '# ',
  '|',
  'word',
  '- ',
  '1. ',
  '===',
  '_',
  'a@b.example',
];

test('no text of a model becomes a link, an image or HTML', () => {
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...pieces), { maxLength: 10 }), (parts) => {
      const tags = lenient.render(inertMarkdown(parts.join(''))).match(/(?<=<)\w+/g) ?? [];
      expect(tags.filter((tag) => !['p', 'br', 'code'].includes(tag))).toEqual([]);
    }),
    { seed: 1, numRuns: 500 },
  );
});

test('ordinary punctuation is left as it is', () => {
  const text = 'Ready: 2 tests pass (src/a_b.js:3), "cross-check" done.';
  expect(inertMarkdown(text)).toBe(text);
});

test('a code span is still set as code, and the rest reads as written', () => {
  expect(lenient.renderInline(inertMarkdown('Call `a_b()` *twice*.'))).toBe(
    'Call <code>a_b()</code> *twice*.',
  );
});
