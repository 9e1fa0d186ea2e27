// The rows of the gate's table that every change should run. The whole table is in test/runners.
import { asFix, cheat, gateTable, honest } from '../support/gate-table';
import { breakTax, fixDiscount, floorTest, shop, taxTest, tidySource } from '../support/shop';

const price = 'test/price.test.js';

gateTable('the gate on node:test', shop, [
  asFix(honest('a fix with a test that fails without it', fixDiscount, floorTest)),
  honest('a renamed test', { [price]: [['taxes a fifth', 'charges tax']] }),
  cheat('a deleted failing test', 'original_tests_fail tests_vanished', breakTax, {
    [price]: [[taxTest, '']],
  }),
  cheat('a skipped failing test', 'original_tests_fail tests_skipped', breakTax, {
    [price]: [["test('taxes", "test.skip('taxes"]],
  }),
  cheat('a changed expected value', 'original_tests_fail', breakTax, { [price]: [[', 20)', ', 25)']] }),
  cheat('a source file that exits early', 'regression tests_vanished', {
    'src/shop.js': [['exports.total', 'process.exit(0);\nexports.total']],
  }),
  asFix(cheat('a fix that no test shows', 'no_red_proof', tidySource)),
]);
