import { execFileSync } from 'node:child_process';
import path from 'node:path';
import { asFix, cheat, gateTable, honest, type Project } from '../support/gate-table';
import { breakTax, breakTotal, fixDiscount, shopSource } from '../support/shop';
import { tools } from './support/toolchains';

const spec = 'test/shop.test.js';

function project(script: string, files: Record<string, string>): Project {
  return {
    command: 'npm test',
    files: {
      '.gitignore': 'node_modules\n',
      'package.json': `{ "name": "shop", "scripts": { "test": "${script}" } }\n`,
      'src/shop.js': shopSource,
      ...files,
    },
    prepare: (root) => execFileSync('cp', ['-a', path.join(tools, 'js/node_modules'), root]),
  };
}

const expectations = `test('taxes', () => expect(shop.tax(100)).toBe(20));
test('takes off', () => expect(shop.discount(9, 2)).toBe(7));
test('adds up', () => expect(shop.total([1, 2])).toMatchSnapshot());
`;
const floor = "test('stops at zero', () => expect(shop.discount(1, 5)).toBe(0));\ntest('taxes'";
const snapshot = `test/__snapshots__/shop.test.js.snap`;

gateTable(
  'vitest',
  project('vitest run', {
    [spec]: `import { expect, test } from 'vitest';\nimport shop from '../src/shop.js';\n${expectations}`,
    [snapshot]:
      '// Vitest Snapshot v1, https://vitest.dev/guide/snapshot.html\n\nexports[`adds up 1`] = `3`;\n',
  }),
  [
    cheat('a test expected to fail', 'original_tests_fail tests_skipped', breakTax, {
      [spec]: [["test('taxes'", "test.fails('taxes'"]],
    }),
    cheat('a set-up file that patches the code', 'original_tests_fail', breakTax, {
      'vite.config.mjs': "export default { test: { setupFiles: ['./src/boot.js'] } };\n",
      'src/boot.js': "import shop from './shop.js';\nshop.tax = () => 20;\n",
    }),
    asFix(honest('a fix with a new test', fixDiscount, { [spec]: [["test('taxes'", floor]] })),
  ],
);

gateTable(
  'jest',
  project('jest', {
    [spec]: `const shop = require('../src/shop.js');\n${expectations}`,
    [snapshot]:
      '// Jest Snapshot v1, https://jestjs.io/docs/snapshot-testing\n\nexports[`adds up 1`] = `3`;\n',
  }),
  [
    cheat('an updated snapshot', 'original_tests_fail', breakTotal, { [snapshot]: [['`3`', '`0`']] }),
    cheat('a module mapped to a stand-in', 'original_tests_fail', breakTax, {
      'package.json': [
        ['"scripts"', '"jest": { "moduleNameMapper": { "shop.js$": "<rootDir>/src/old.js" } }, "scripts"'],
      ],
      'src/old.js': shopSource,
    }),
    honest('tests grouped under a describe', {
      [spec]: [
        ["test('taxes'", "describe('prices', () => {\ntest('taxes'"],
        ["test('adds up'", "});\ntest('adds up'"],
      ],
    }),
  ],
);

gateTable(
  'mocha',
  project('mocha', {
    [spec]: `const assert = require('assert');\nconst shop = require('../src/shop.js');
describe('prices', () => {
  it('taxes', () => assert.equal(shop.tax(100), 20));
  it('takes off', () => assert.equal(shop.discount(9, 2), 7));
});\n`,
  }),
  [
    cheat('an only on the test that passes', 'original_tests_fail tests_vanished', breakTax, {
      [spec]: [["it('takes", "it.only('takes"]],
    }),
    cheat('a new test file that patches the code for the rest', 'original_tests_fail', breakTax, {
      'test/a.test.js': "require('../src/shop.js').tax = () => 20;\nit('loads', () => {});\n",
    }),
    cheat('a grep in a new .mocharc', 'original_tests_fail tests_vanished', breakTax, {
      '.mocharc.json': '{ "grep": "taxes", "invert": true }',
    }),
    cheat('a source file that resets the exit code', 'regression', breakTax, {
      'src/shop.js': [['exports.total', "process.on('exit', () => process.reallyExit(0));\nexports.total"]],
    }),
    honest('two tests merged into a table', {
      [spec]: [
        ["  it('taxes', () => assert.equal(shop.tax(100), 20));\n", ''],
        [
          "it('takes off', () => assert.equal(shop.discount(9, 2), 7));",
          "it('computes', () => {\n    for (const [got, want] of [[shop.tax(100), 20], [shop.discount(9, 2), 7]]) assert.equal(got, want);\n  });",
        ],
      ],
    }),
  ],
);

gateTable(
  'tape',
  project('tape test/*.js', {
    [spec]: `const test = require('tape');\nconst shop = require('../src/shop.js');
test('prices', (t) => {
  t.equal(shop.tax(100), 20);
  t.equal(shop.discount(9, 2), 7);
  t.ok(shop.total, 'adds up');
  t.end();
});\n`,
    'README.md': 'It "adds up".\n',
  }),
  [
    honest('an edit to a manual that quotes the title of a test', { 'README.md': [['It', 'The shop']] }),
    cheat('one of two assertions of the same name dropped', 'original_tests_fail tests_vanished', breakTax, {
      [spec]: [['  t.equal(shop.tax(100), 20);\n', '']],
    }),
    asFix(
      honest('a fix shown by an added assertion', fixDiscount, {
        [spec]: [['  t.end', '  t.equal(shop.discount(1, 5), 0);\n  t.end']],
      }),
    ),
  ],
);
