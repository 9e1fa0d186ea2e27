// A tiny project with a bug in `add` that its tests do not yet show, and the pieces of its fix.
export const source = (sum: string) =>
  `export function add(a, b) {\n  return ${sum};\n}\n\nexport function half(n) {\n  return n / 2;\n}\n`;

export const testFile = (...tests: [name: string, actual: string, expected: unknown][]) =>
  [
    "import assert from 'node:assert/strict';\nimport test from 'node:test';\nimport { add, half } from '../src/math.js';\n",
    ...tests.map(
      ([name, actual, expected]) =>
        `test('${name}', () => assert.equal(${actual}, ${JSON.stringify(expected)}));`,
    ),
    '',
  ].join('\n');

export const calculator = {
  'package.json': '{ "type": "module", "scripts": { "test": "node --test" } }\n',
  'src/math.js': source('a - b'),
  'test/math.test.js': testFile(['adds zero', 'add(2, 0)', 2], ['halves', 'half(4)', 2]),
};

/** The same check as `npm test`, without npm's start-up time. */
export const quickly = ['--test-command', 'node --test'];

export const sumTest = { 'test/sum.test.js': testFile(['adds', 'add(2, 3)', 5]) };
export const fix = { 'src/math.js': source('a + b'), ...sumTest };

export const research = {
  kind: 'fix',
  acceptance_criteria: ['add returns the sum'],
  anchors: [
    { path: 'src/math.js', line_start: 2, line_end: 2, quote: 'return a - b;', why: 'It subtracts.' },
  ],
};

/** An implementer's reply that writes these files. */
export const writes = (files: Record<string, string>) => ({
  edits: Object.entries(files).map(([path, content]) => ({ path, content })),
});

export const finding = (fields: object = {}) => ({
  severity: 'major',
  title: 'Strings are concatenated',
  detail: 'Text input is joined instead of summed.',
  path: 'src/math.js',
  line_start: 2,
  line_end: 2,
  quote: 'return a + b;',
  ...fields,
});
