import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { locateQuote, quoteStands, treePath } from '../../../src/core/findings/anchors';

const file = [
  'function total(items) {',
  '\tlet sum = 0;',
  '',
  '\tfor (const item of items) sum += item.price;',
  '\tif (!items) return null;',
  '\treturn sum;',
  '}',
  'function first(items) {',
  '\tif (!items) return null;',
  '\tconst limit = 10;',
  '\tconnect("s3cr3t-value", limit);',
  '\t404: notFound,',
  '}',
].join('\r\n');
const at = (line_start: number, line_end = line_start) => ({ line_start, line_end });

describe('locating a quote', () => {
  it.each([
    ['at its lines', 'return sum;', at(6), at(6)],
    ['on other lines than the model said', 'const limit = 10;', at(8), at(10)],
    ['one of two copies, at the lines given', 'if (!items) return null;', at(9), at(9)],
    ['one of two copies, inside the range given', 'if (!items) return null;', at(8, 13), at(9)],
    ['part of a line', 'sum += item.price', at(0), at(4)],
    ['other indentation, line ends and blank lines', '  let sum = 0;\n  for (const item', at(2), at(2, 4)],
    ['with diff markers', '@@ -1 +1 @@\n-\tlet sum;\n+\tlet sum = 0;', at(1), at(2)],
    ['with line numbers', '5\tif (!items) return null;\n6\treturn sum;', at(5), at(5, 6)],
    ['with both', '6 | +return sum;', at(1), at(6)],
    ['in a code fence', '```js\nreturn sum;\n```', at(1), at(6)],
    ['that really starts with a number', '404: notFound,', at(1), at(12)],
    ['with a redacted span', 'connect("[REDACTED]", limit);', at(1), at(11)],
  ])('verifies a quote: %s', (_name, quote, given, expected) => {
    expect(locateQuote(file, quote, given)).toMatchObject({ found: true, ...expected });
  });

  it.each([
    ['', 'trivial'],
    [' \n\t', 'trivial'],
    ['}', 'trivial'],
    ['function', 'trivial'],
    ['+ });', 'trivial'],
    ['[REDACTED]', 'trivial'],
    ['return total;', 'absent'],
    ['const limit = 1', 'absent'],
    ['-\treturn sum;', 'absent'],
    ['disconnect("[REDACTED]", limit);', 'absent'],
    ['if (!items) return null;', 'ambiguous'],
  ])('leaves %j dangling as %s', (quote, why) => {
    expect(locateQuote(file, quote, at(7))).toMatchObject({ found: false, why });
  });

  it('reads removed lines of a diff on the base side', () => {
    expect(locateQuote(file, '-\treturn sum;\n+\treturn 0;', at(1), 'base')).toMatchObject(at(6));
  });
});

describe('anchor rules on generated files', () => {
  const seed = { seed: 20_26, numRuns: 300 };
  const code = fc.stringMatching(/^[a-z(){};=+ .-]{0,20}$/);
  const files = fc
    .array(code, { minLength: 1, maxLength: 30 })
    .map((lines) => lines.map((line, index) => `name${index} ${line}`));

  it('finds a unique quote at its true lines, whatever lines and dressing the model gives', () => {
    const dress = fc.constantFrom<(line: string, number: number) => string>(
      (line) => line,
      (line) => `    ${line}\r`,
      (line) => `+${line}`,
      (line, number) => `${number}: ${line}`,
    );
    fc.assert(
      fc.property(files, fc.nat(), fc.nat(3), fc.integer(), dress, (lines, start, more, said, dressed) => {
        const first = start % lines.length;
        const quoted = lines.slice(first, first + more + 1);
        const quote = quoted.map((line, index) => dressed(line, first + index + 1)).join('\n');
        const location = locateQuote(lines.join('\n'), quote, at(said));
        expect(location).toMatchObject({ found: true, ...at(first + 1, first + quoted.length) });
      }),
      seed,
    );
  });

  it('never verifies words that the file does not hold', () => {
    fc.assert(
      fc.property(files, fc.nat(), (lines, start) => {
        const line = (start % lines.length) + 1;
        expect(locateQuote(lines.join('\n'), `${lines[line - 1]} INVENTED`, at(line)).found).toBe(false);
      }),
      seed,
    );
  });

  it('gives an anchor that stands at its own lines and verifies again unmoved', () => {
    fc.assert(
      fc.property(fc.array(code, { maxLength: 12 }), fc.nat(), fc.nat(14), (lines, pick, said) => {
        const text = lines.join('\n');
        const location = locateQuote(text, lines[pick % lines.length] ?? '', at(said));
        fc.pre(location.found);
        if (!location.found) return;
        const own = lines.slice(location.line_start - 1, location.line_end).join('\n');
        expect(quoteStands(own, location.quote)).toBe(true);
        expect(locateQuote(text, location.quote, location)).toEqual(location);
      }),
      seed,
    );
  });
});

it.each([
  ['./src//a.ts', 'src/a.ts'],
  ['src\\lib\\..\\a.ts', 'src/a.ts'],
  ['文档 x/é.js', '文档 x/é.js'],
  ['../a.ts', null],
  ['src/../../a.ts', null],
  ['/a.ts', null],
  ['C:\\a.ts', null],
  ['sub/.GIT/config', null],
])('reads the path %j as %j', (given, expected) => {
  expect(treePath(given)).toBe(expected);
});
