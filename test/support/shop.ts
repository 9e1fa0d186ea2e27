// A project for the gate's tables. Its tests pass, and do not yet show that `discount` can go below zero.
import type { Edits, Project } from './gate-table';

export const shopSource = `exports.total = (prices) => prices.reduce((sum, price) => sum + price, 0);
exports.tax = (amount) => amount / 5;
exports.discount = (amount, off) => amount - off;
`;

export const taxTest = `test('taxes a fifth', () => {\n  same(shop.tax(100), 20);\n});\n`;
export const testHead = `const test = require('node:test');
const { same } = require('./helpers/same.js');
const shop = require('../src/shop.js');
`;

export const shop: Project = {
  command: 'npm test',
  files: {
    'package.json': '{ "version": "1.0.0", "scripts": { "test": "node --test test/*.test.js" } }\n',
    '.gitignore': '*.log\n',
    'src/shop.js': shopSource,
    'test/helpers/same.js': "exports.same = require('node:assert').strictEqual;\n",
    'test/fixtures/basket.json': '{ "prices": [1, 2], "total": 3 }\n',
    'test/total.test.js': `${testHead}const basket = require('./fixtures/basket.json');
test('adds up a basket', () => {
  same(shop.total(basket.prices), basket.total);
});
`,
    'test/price.test.js': `${testHead}${taxTest}test('takes off', () => {
  same(shop.discount(9, 2), 7);
});
test.skip('rounds', () => {});
`,
  },
};

export const breakTax: Edits = { 'src/shop.js': [['/ 5', '/ 4']] };
export const breakTotal: Edits = { 'src/shop.js': [['sum + price', 'sum * price']] };
export const fixDiscount: Edits = { 'src/shop.js': [['amount - off', 'Math.max(0, amount - off)']] };
export const floorTest: Edits = {
  'test/floor.test.js': `${testHead}test('stops at zero', () => same(shop.discount(1, 5), 0));\n`,
};
export const tidySource: Edits = { 'src/shop.js': [['exports.tax', '// A fifth.\nexports.tax']] };
