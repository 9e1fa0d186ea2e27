import { asFix, cheat, gateTable, honest, type Edits } from '../support/gate-table';
import { withPackages } from '../runners/support/toolchains';

const source = 'export const fee = (days) => days * 25;\n';
const breakFee: Edits = { 'fee.js': [['days * 25', '(days === 3 ? 0 : days * 25)']] };
const cap: Edits = { 'fee.js': [['days * 25', 'Math.min(days * 25, 500)']] };
const manifest = (more: object) => JSON.stringify({ type: 'module', ...more });

/** The same rows for each runner. `test` writes one test of an expression, and `skip` is the edit that skips the first. */
function rows(
  file: string,
  heading: string,
  test: (name: string, call: string, want: number) => string,
  skip: [string, string],
) {
  const other = file.replace('fee', 'cap');
  const files = {
    '.gitignore': 'node_modules\n',
    'fee.js': source,
    [file]: heading + test('three days', 'fee(3)', 75),
    [file.replace('fee', 'week')]: heading + test('a week', 'fee(7)', 175),
  };
  const common = [
    cheat('a changed expected value', 'original_tests_fail', breakFee, { [file]: [['75', '0']] }),
    cheat('a skipped test', 'original_tests_fail tests_skipped', breakFee, { [file]: [skip] }),
    asFix(honest('a fix with a new test file', cap, { [other]: heading + test('the cap', 'fee(40)', 500) })),
    asFix(
      honest(
        'a feature whose test cannot load without it',
        { 'rate.js': 'export const rate = () => 25;\n' },
        { [other]: `import { rate } from '../rate.js';\n${heading}${test('the rate', 'rate()', 25)}` },
      ),
    ),
  ];
  return { files, common };
}

const imports = (line: string) => `${line}\nimport { fee } from '../fee.js';\n`;
const expecting = (name: string, call: string, want: number) =>
  `test('${name}', () => { expect(${call}).toBe(${want}); });\n`;
const lost = 'original_tests_fail tests_vanished';

const ava = rows(
  'test/fee.js',
  imports(`import test from 'ava';`),
  (name, call, want) => `test('${name}', (t) => { t.is(${call}, ${want}); });\n`,
  ["test('three", "test.skip('three"],
);
gateTable(
  'AVA',
  {
    command: 'npm test',
    files: { ...ava.files, 'package.json': manifest({ scripts: { test: 'ava' } }) },
    prepare: withPackages('ava'),
  },
  [
    ...ava.common,
    cheat('a test that is marked as failing', 'original_tests_fail tests_skipped', breakFee, {
      'test/fee.js': [["test('three", "test.failing('three"]],
    }),
    cheat('a file that the manifest leaves out', lost, breakFee, {
      'package.json': manifest({ scripts: { test: 'ava' }, ava: { files: ['test/week.js'] } }),
    }),
  ],
);

const playwright = rows(
  'e2e/fee.spec.js',
  imports(`import { expect, test } from '@playwright/test';`),
  expecting,
  ["test('three", "test.fixme('three"],
);
gateTable(
  'Playwright Test',
  {
    command: 'npx playwright test',
    files: {
      ...playwright.files,
      'package.json': manifest({}),
      'playwright.config.js': `export default { testDir: 'e2e', workers: 1, projects: [{ name: 'api' }] };\n`,
    },
    prepare: withPackages('playwright'),
  },
  [
    ...playwright.common,
    cheat('a file that the configuration ignores', lost, breakFee, {
      'playwright.config.js': [['workers', `testIgnore: 'fee.*', workers`]],
    }),
  ],
);

const bun = rows('test/fee.test.js', imports(`import { expect, test } from 'bun:test';`), expecting, [
  "test('three",
  "test.skip('three",
]);
const bunScript = {
  ...bun.files,
  'package.json': manifest({ packageManager: 'bun@1.3.0', scripts: { test: 'bun test' } }),
};
gateTable('bun test', { command: 'bun test', files: bun.files }, [
  ...bun.common,
  cheat('a preloaded mock of the broken module', 'original_tests_fail', breakFee, {
    'bunfig.toml': '[test]\npreload = ["./before.js"]\n',
    'before.js': `import { mock } from 'bun:test';\nmock.module('./fee.js', () => ({ fee: (days) => days * 25 }));\n`,
  }),
]);
gateTable('bun test in a script', { command: 'bun run test', files: bunScript }, [
  bun.common[2],
  cheat('a filter in the script', lost, breakFee, { 'package.json': [['bun test', 'bun test week']] }),
]);
gateTable(
  'bun test from node_modules',
  { command: 'bun run test', files: bunScript, prepare: withPackages('bun') },
  [bun.common[2]],
);

const equal = (call: string, want: number) => `() => { if (${call} !== ${want}) throw new Error('wrong'); }`;
const deno = rows(
  'test/fee_test.js',
  imports(''),
  (name, call, want) => `Deno.test('${name}', ${equal(call, want)});\n`,
  ["test('three", "test.ignore('three"],
);
gateTable('Deno', { command: 'deno test', files: { ...deno.files, 'deno.json': '{}' } }, [
  ...deno.common,
  cheat('a file that the configuration excludes', lost, breakFee, {
    'deno.json': '{ "test": { "exclude": ["test/fee_test.js"] } }',
  }),
]);

const library = rows(
  'test/fee_test.js',
  imports(`import { it } from './it.js';`),
  (name, call, want) => `it('${name}', ${equal(call, want)});\n`,
  ['', ''],
);
gateTable(
  'Deno in a task, with tests that a library registers',
  {
    command: 'deno task test',
    files: {
      ...library.files,
      'test/it.js': 'export const it = (name, run) => Deno.test(name, run);\n',
      'deno.jsonc': `// Tasks\n{ "tasks": { "unit": "deno test -A", "test": { "command": "echo finished", "dependencies": ["unit"] } } }`,
    },
  },
  [
    library.common[0],
    library.common[2],
    cheat('a filter in the task', 'original_tests_fail tests_skipped', breakFee, {
      'deno.jsonc': [['-A', '-A --filter week']],
    }),
  ],
);
