import { at, read } from './files.mjs';

export function research() {
  return {
    kind: 'feature',
    acceptance_criteria: ['An empty cart still costs nothing.'],
    anchors: [
      ...at('src/cart.js', 'export function total(items', { why: 'The total that gains a discount code.' }),
      ...at('src/codes.js', 'export function percentOff(code)', {
        why: 'Already turns a code into a percentage.',
      }),
      ...at('test/cart.test.js', 'an empty cart costs nothing', { why: 'Behaviour that must not change.' }),
    ],
  };
}

const rounding = () =>
  at('PLAN.md', 'Take its percentage off the subtotal.', {
    severity: 'major',
    title: 'Rounding is not specified',
    detail: '10% of 1,999 cents is 199.9. Say which way to round, or totals stop being whole cents.',
  });

export function reviewPlan(name) {
  if (name === 'careful') {
    return {
      verdict: 'revise',
      summary: 'The approach is sound, but two decisions about money are left open.',
      findings: [
        ...rounding(),
        ...at('src/cart.js', 'return amount >= FREE_SHIPPING_FROM ? 0 : SHIPPING;', {
          severity: 'minor',
          title: 'A discount can cost the customer free shipping',
          detail: 'A $50 order with `SPRING10` falls below the threshold and saves only 5 cents.',
        }),
      ],
      recommendation: 'Round the discount down, and decide shipping before the discount.',
      alternatives: ['Discount each line, which makes partial refunds simpler.'],
      risks: ['Fractions of a cent reach the payment provider.'],
      verification: [
        'Test a price that does not divide by ten.',
        'Test an order of exactly $50 with a code.',
      ],
    };
  }
  return {
    verdict: 'accept',
    summary: 'A small change that fits the code as it is.',
    findings: [
      ...rounding(),
      ...at('PLAN.md', 'An unknown code is refused with an error.', {
        severity: 'nit',
        title: 'Name the code in the error',
        detail: 'It makes a typing mistake easy to spot.',
      }),
    ],
    recommendation: 'Go ahead, and reuse `percentOff`.',
    alternatives: [],
    risks: ['Callers of `total` do not expect it to throw.'],
    verification: ['Keep the existing cart tests as they are.'],
  };
}

export function reviewChange(name) {
  if (!read('src/cart.js').includes('function discount(')) {
    return {
      verdict: 'abstain',
      summary: 'This seat is a script that can review only the task in PLAN.md.',
      findings: [],
    };
  }
  if (name !== 'careful')
    return {
      verdict: 'accept',
      summary: 'It reuses `percentOff` and the new tests state the plan.',
      findings: [],
    };
  return {
    verdict: 'accept',
    summary: 'Amounts stay whole cents, and shipping is decided before the discount.',
    findings: at('src/cart.js', 'if (code === undefined) return 0;', {
      severity: 'minor',
      title: 'An empty code is refused',
      detail: 'A form that sends an empty string for "no code" would get an error.',
    }),
  };
}
