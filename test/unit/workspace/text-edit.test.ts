import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { decodeText } from '../../../src/system/text';
import { encodeLike, encodingOf } from '../../../src/system/text-encoding';
import { replacePart, replaceWhole } from '../../../src/workspace/trees/text-edit';

const seeded = { seed: 20_26, numRuns: 300 };

const textOf = (...units: string[]) => fc.string({ unit: fc.constantFrom(...units), maxLength: 12 });
const awkward = textOf('a', 'b;', ' ', '\t', '\n', '\r\n', '\r', '$&', '$$', 'é', '😀');
const oneLine = textOf('a', ' ', '\t', '$&', '$$', "$'", 'é');

describe('edits to generated files', () => {
  it('put the new text in as it is, and keep every character around it', () => {
    fc.assert(
      fc.property(awkward, oneLine, awkward, (before, fresh, after) => {
        expect(replacePart(`${before}<OLD>${after}`, '<OLD>', `<${fresh}>`)).toEqual({
          text: `${before}<${fresh}>${after}`,
        });
      }),
      seeded,
    );
  });

  it('change nothing when the new text is the old', () => {
    fc.assert(
      fc.property(awkward, awkward, awkward, (before, middle, after) => {
        const [quote, text] = [`<${middle}>`, `${before}<${middle}>${after}`];
        expect(replacePart(text, quote, quote)).toEqual({ text });
        expect(replaceWhole(text, text)).toEqual({ text });
      }),
      seeded,
    );
  });

  it("give new lines the file's line ends, whichever the model used", () => {
    const lines = fc.array(oneLine, { minLength: 1, maxLength: 4 });
    const end = fc.constantFrom('\n', '\r\n');
    fc.assert(
      fc.property(lines, lines, lines, end, end, (above, fresh, below, own, models) => {
        const file = (middle: string[], lineEnd: string) => [...above, ...middle, ...below, ''].join(lineEnd);
        const [old, text] = [file(['<OLD>'], own), file(fresh, own)];
        expect(replacePart(old, `<OLD>${models}`, fresh.join(models) + models)).toEqual({ text });
        expect(replaceWhole(old, file(fresh, models))).toEqual({ text });
      }),
      seeded,
    );
  });

  it('refuse a quote that stands twice, or not at all', () => {
    fc.assert(
      fc.property(awkward, awkward, awkward, (before, between, after) => {
        const text = `${before}<OLD>${between}<OLD>${after}`;
        expect([replacePart(text, '<OLD>', 'new'), replacePart(text, '<OTHER>', 'new')]).toEqual([
          { problem: expect.stringContaining('more than one place') },
          { problem: expect.stringContaining('not found') },
        ]);
      }),
      seeded,
    );
  });

  it('get back every byte of whatever is taken for text', () => {
    const mark = fc.constantFrom<number[]>([], [0xef, 0xbb, 0xbf], [0xff, 0xfe], [0xfe, 0xff]);
    const pieces = fc.array(
      fc.oneof(mark, fc.constantFrom([97], [97, 0], [0, 97], [0xe9], [0xd8, 0xd8], [10])),
    );
    fc.assert(
      fc.property(mark, pieces, (start, rest) => {
        const bytes = Buffer.from([...start, ...rest.flat()]);
        const decoded = decodeText(bytes);
        fc.pre(decoded !== null && encodingOf(decoded) !== null);
        expect(encodeLike(decoded, decoded.text)).toEqual(bytes);
      }),
      seeded,
    );
  });
});
