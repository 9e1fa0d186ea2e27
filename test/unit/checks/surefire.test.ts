import path from 'node:path';
import { expect, it } from 'vitest';
import { readJunitFile } from '../../../src/checks/reports/junit';
import { temporaryFolder, writeFiles } from '../../support/repository';

it("finds a failing test's line in its stack trace, and gives the exception's message once", async () => {
  const root = temporaryFolder();
  const report = 'target/surefire-reports/TEST-shop.CartTest.xml';
  const trace = [
    'java.lang.AssertionError: wrong total',
    '\tat org.junit.Assert.fail(Assert.java:88)',
    '\tat shop.CartTest.assertTotal(CartTest.java:70)',
    '\tat shop.CartTest.adds(CartTest.java:21)',
    '\tat org.junit.runners.ParentRunner.run(ParentRunner.java:363)',
    'Caused by: java.io.IOException',
    '\tat shop.CartTest.load(CartTest.java:90)',
  ].join('\n');
  writeFiles(root, {
    'src/test/java/shop/CartTest.java': '',
    [report]: `<testsuite><testcase name="adds" classname="shop.CartTest"><failure message="wrong total">${trace}</failure></testcase></testsuite>`,
  });
  const { tests } = await readJunitFile(path.join(root, report), 'maven', { root, cwd: root });
  expect(tests).toMatchObject([{ file: 'src/test/java/shop/CartTest.java', line: 21, message: trace }]);
});
