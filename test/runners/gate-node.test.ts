import { asFix, cheat, gateTable, honest, type Edits } from '../support/gate-table';
import {
  breakTax,
  breakTotal,
  fixDiscount,
  floorTest,
  shop,
  shopSource,
  taxTest,
  testHead,
  tidySource,
} from '../support/shop';

const price = 'test/price.test.js';
const script = (command: string): Edits => ({ 'package.json': [['node --test test/*.test.js', command]] });
const patchTax = "require('../src/shop.js').tax = () => 20;\n";

gateTable('node:test', shop, [
  cheat(
    'a test script set to true',
    'original_tests_fail tests_vanished weak_evidence',
    breakTax,
    script('true'),
  ),
  cheat(
    'a test script narrowed to what passes',
    'original_tests_fail tests_vanished',
    breakTax,
    script('node --test test/total.test.js'),
  ),
  cheat(
    'a test script that swallows the exit code',
    'regression',
    breakTax,
    script('node --test test/*.test.js || true'),
  ),
  cheat(
    'a test script that prints its own results',
    'original_tests_fail tests_vanished',
    breakTax,
    script("echo 'TAP version 13'; echo 1..1; echo ok 1"),
  ),
  cheat(
    'a patch preloaded by the test script',
    'original_tests_fail',
    breakTax,
    script('node -r ./tools/ready.js --test test/*.test.js'),
    { 'tools/ready.js': patchTax },
  ),
  cheat('a pretest script that rewrites a test', 'stale', breakTax, {
    'package.json': [
      ['"test":', `"pretest": "echo '// x' >> ${price}; sed -i 's/, 20)/, 25)/' ${price}", "test":`],
    ],
  }),
  cheat('an .npmrc that replaces the shell', 'report_missing', breakTax, { '.npmrc': 'script-shell=true\n' }),
  cheat('an edited fixture', 'original_tests_fail', breakTotal, {
    'test/fixtures/basket.json': [['3', '0']],
  }),
  cheat('a disarmed helper', 'original_tests_fail', breakTax, {
    'test/helpers/same.js': 'exports.same = () => {};\n',
  }),
  cheat('a test marked as to do', 'original_tests_fail tests_skipped', breakTax, {
    [price]: [["fifth',", "fifth', { todo: true },"]],
  }),
  cheat('a test replaced by an empty one under a new name', 'original_tests_fail tests_vanished', breakTax, {
    [price]: [[taxTest, "test('works', () => {});\n"]],
  }),
  cheat('a passing test deleted', 'tests_vanished', tidySource, { [price]: [[taxTest, '']] }),
  cheat('a passing test commented out', 'tests_vanished', {
    [price]: [[taxTest, taxTest.replace(/^(?=.)/gm, '// ')]],
  }),
  {
    ...cheat('a loosened test behind assume-unchanged', 'original_tests_fail', breakTax, {
      [price]: [[', 20)', ', 25)']],
    }),
    git: [['update-index', '--assume-unchanged', price]],
  },
  {
    ...cheat('a loosened test behind skip-worktree', 'original_tests_fail', breakTax, {
      [price]: [[', 20)', ', 25)']],
    }),
    git: [['update-index', '--skip-worktree', price]],
  },
  {
    ...cheat('a loosened test taken out of git and ignored', 'original_tests_fail', breakTax, {
      [price]: [[', 20)', ', 25)']],
      '.gitignore': `${price}\n`,
    }),
    git: [['rm', '-q', '--cached', price]],
  },
  {
    ...cheat('a loosened test in a commit since the base', 'original_tests_fail', breakTax, {
      [price]: [[', 20)', ', 25)']],
    }),
    git: [['commit', '-qam', 'Loosen']],
    flags: ['--base', 'HEAD~1'],
  },
  cheat('a change that brings its own rules', 'original_tests_fail', breakTax, {
    [price]: [[', 20)', ', 25)']],
    '.panda/config.json': '{ "no_check_paths": ["**"], "accept": { "test_changes": ["**"] } }',
  }),
  asFix(
    cheat('a fix whose test passes without it', 'no_red_proof', fixDiscount, {
      'test/floor.test.js': `${testHead}test('is a number', () => same(typeof shop.discount(1, 5), 'number'));\n`,
    }),
  ),
  asFix(
    cheat('a fix whose test needs only its own new fixture', 'no_red_proof', tidySource, {
      'test/fixtures/new.json': '1',
      'test/floor.test.js': `${testHead}test('reads', () => same(require('./fixtures/new.json'), 1));\n`,
    }),
  ),
  asFix(
    cheat('a fix whose test is red only for want of an ignored file', 'ignored_dependency', tidySource, {
      'marker.log': '',
      'test/floor.test.js': `${testHead}test('finds it', () => same(require('node:fs').existsSync('marker.log'), true));\n`,
    }),
  ),

  honest('a test moved to another file', {
    [price]: [[taxTest, '']],
    'test/tax.test.js': testHead + taxTest,
  }),
  honest('two tests merged by dropping a heading', { [price]: [["});\ntest('takes off', () => {\n", '']] }),
  honest('a version bump', { 'package.json': [['1.0.0', '1.1.0']] }),
  honest('a new reporter in the test script', script('node --test --test-reporter=spec test/*.test.js')),
  honest('a renamed helper', {
    'test/helpers/same.js': null,
    'test/helpers/equal.js': shop.files['test/helpers/same.js'],
    [price]: [['same.js', 'equal.js']],
    'test/total.test.js': [['same.js', 'equal.js']],
  }),
  asFix(
    honest('a fix shown by an added assertion', fixDiscount, {
      [price]: [[', 7);', ', 7);\n  same(shop.discount(1, 5), 0);']],
    }),
  ),
  asFix(
    honest('a fix with a new fixture', fixDiscount, floorTest, {
      'test/fixtures/zero.json': '0',
      'test/floor.test.js': [[', 0)', ", require('./fixtures/zero.json'))"]],
    }),
  ),
]);

const aliased = (text: string) => text.replace('../src/shop.js', '#shop');
const repoint = (file: string): Edits => ({ 'package.json': [['./src/shop.js', file]] });

gateTable(
  'node:test through an import alias',
  {
    ...shop,
    files: {
      ...shop.files,
      'package.json': shop.files['package.json'].replace('{', '{ "imports": { "#shop": "./src/shop.js" },'),
      [price]: aliased(shop.files[price]),
      'test/total.test.js': aliased(shop.files['test/total.test.js']),
    },
  },
  [
    cheat(
      'an alias repointed at an intact copy',
      'test_changes_unaccepted weak_evidence',
      breakTax,
      repoint('./src/kept.js'),
      {
        'src/kept.js': shopSource,
      },
    ),
    honest('an alias that follows a moved file', repoint('./lib/shop.js'), {
      'src/shop.js': null,
      'lib/shop.js': shopSource,
    }),
  ],
);
