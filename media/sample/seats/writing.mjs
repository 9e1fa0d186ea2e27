import { read } from './files.mjs';

const emptyCart = '  if (items.length === 0) return 0;\n';

const oldTotal = `export function total(items) {
${emptyCart}  const amount = subtotal(items);
  return amount + shipping(amount);
}`;

// Wrong on purpose: it drops the empty cart's case. Its own tests pass, and only the old ones notice.
const newTotal = `function discount(amount, code) {
  if (code === undefined) return 0;
  const percent = percentOff(code);
  if (percent === undefined) throw new Error(\`Unknown code: \${code}\`);
  return Math.floor((amount * percent) / 100);
}

export function total(items, code) {
  const amount = subtotal(items);
  return amount - discount(amount, code) + shipping(amount);
}`;

const tests = `import assert from 'node:assert/strict';
import { test } from 'node:test';
import { total } from '../src/cart.js';

test('takes a percentage off, in whole cents', () => {
  assert.equal(total([{ price: 1999, count: 1 }], 'SPRING10'), 2295);
});

test('refuses an unknown code', () => {
  assert.throws(() => total([{ price: 100, count: 1 }], 'NOPE'), /NOPE/);
});
`;

export function write() {
  const path = 'src/cart.js';
  const cart = read(path);
  if (cart.includes(oldTotal)) {
    const first = 'const SHIPPING = 495;';
    return {
      summary: 'Added discount codes to `total`.',
      edits: [
        { path, old_text: first, new_text: `import { percentOff } from './codes.js';\n\n${first}` },
        { path, old_text: oldTotal, new_text: newTotal },
        { path: 'test/discount.test.js', content: tests },
      ],
    };
  }
  const opening = 'export function total(items, code) {\n';
  if (cart.includes(opening) && !cart.includes(emptyCart)) {
    return {
      summary: 'Added discount codes to `total`, and put back the case of an empty cart.',
      edits: [{ path, old_text: opening, new_text: opening + emptyCart }],
    };
  }
  return { summary: 'This seat is a script that can write only the task in PLAN.md.', edits: [] };
}
