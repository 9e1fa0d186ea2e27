import { expect, test } from 'vitest';
import { deriveScope } from '../../../src/core/contract/scope';
import { pathMatcher } from '../../../src/core/paths';
import { checkRules, realChecks } from '../../support/checks';

const checks = realChecks();
const { conventionOf } = checks;
const isTest = (path: string) => checks.isTest(path, checkRules());

test.each([
  {
    name: 'JavaScript',
    files: ['src/cart.ts', 'src/tax.ts', 'test/tax.test.ts', 'package.json'],
    concerned: ['src/cart.ts'],
    inside: ['src/cart.ts', 'src/cart.test.ts', 'test/cart.test.ts'],
    outside: ['src/tax.ts', 'src/new.ts', 'package.json'],
  },
  {
    name: 'Python with no tests yet',
    files: ['shop/cart.py'],
    concerned: ['shop/cart.py'],
    inside: ['tests/test_cart.py', 'shop/test_cart.py'],
    outside: ['conftest.py', 'shop/tax.py'],
  },
  {
    name: 'Python with one test file at the root',
    files: ['app/models.py', 'tests.py', 'config.py', 'ui.test.js'],
    concerned: ['app/models.py'],
    inside: ['app/models.py', 'tests.py'],
    outside: ['config.py', 'ui.test.js'],
  },
  {
    name: 'Python with its test files at the root',
    files: ['shop/cart.py', 'test_orders.py'],
    concerned: ['shop/cart.py'],
    inside: ['test_orders.py', 'test_cart.py'],
    outside: ['conftest.py'],
  },
  {
    name: 'Django apps',
    files: ['polls/api/views.py', 'polls/tests.py', 'blog/tests.py', 'tests.py'],
    concerned: ['polls/api/views.py'],
    inside: ['polls/tests.py'],
    outside: ['blog/tests.py', 'tests.py'],
  },
  {
    name: 'JavaScript packages with one test file each',
    files: ['packages/a/lib/parse.js', 'packages/a/test.js', 'packages/b/test.js', 'test.js'],
    concerned: ['packages/a/lib/parse.js'],
    inside: ['packages/a/test.js'],
    outside: ['packages/b/test.js', 'test.js'],
  },
  {
    name: 'Go',
    files: ['cart/cart.go', 'tax/tax_test.go', 'main_test.go'],
    concerned: ['cart/cart.go'],
    inside: ['cart/total_test.go', 'cart/testdata/a.json'],
    outside: ['tax/tax_test.go', 'main_test.go'],
  },
  {
    name: 'a Maven module with no tests yet',
    files: ['shop/src/main/java/Cart.java', 'tax/src/test/java/TaxTest.java'],
    concerned: ['shop/src/main/java/Cart.java'],
    inside: ['shop/src/test/java/CartTest.java'],
    outside: ['tax/src/test/java/TaxTest.java'],
  },
  {
    name: 'a monorepo',
    files: ['packages/a/src/util.js', 'packages/a/test/x.js', 'packages/b/test/util.test.js'],
    concerned: ['packages/a/src/util.js'],
    inside: ['packages/a/test/new.js'],
    outside: ['packages/b/test/util.test.js'],
  },
  {
    name: 'a route folder that looks like a glob',
    files: ['app/(shop)/[id]/page.tsx'],
    concerned: ['app/(shop)/[id]/page.tsx'],
    inside: ['app/(shop)/[id]/page.tsx', 'app/(shop)/[id]/page.test.tsx'],
    outside: ['app/shop/i/page.test.tsx'],
  },
  {
    name: 'a change that is only a failing test',
    files: ['shop/cart.py', 'shop/tax.py', 'tests/test_cart.py'],
    concerned: ['tests/test_cart.py'],
    inside: ['shop/cart.py', 'tests/test_cart.py'],
    outside: ['shop/tax.py'],
  },
  {
    name: 'a task that names files',
    files: ['src/cart.js', 'src/tax.js'],
    concerned: ['src/cart.js'],
    text: 'Create `src/slug.js` for Node.js, as on example.com/a.js. Leave src/tax.js alone.',
    inside: ['src/slug.js'],
    outside: ['src/tax.js', 'Node.js', 'example.com/a.js'],
  },
  {
    name: 'a workspace in a subfolder',
    folder: 'app',
    files: ['app/cart.js', 'lib/tax.js', 'test/a.js'],
    concerned: ['app/cart.js', 'lib/tax.js', 'app/.panda/config.json'],
    inside: ['app/cart.js', 'app/test/cart.js'],
    outside: ['lib/tax.js', 'test/a.js', 'app/.panda/config.json'],
  },
])('the derived scope of $name', ({ inside, outside, folder = '', text = '', files, concerned }) => {
  const allowed = pathMatcher(deriveScope({ folder, files, isTest, conventionOf, concerned, text }));
  expect([...inside, ...outside].filter(allowed)).toEqual(inside);
});
