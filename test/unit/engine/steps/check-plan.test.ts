import { describe, expect, it } from 'vitest';
import { checkPlan } from '../../../../src/engine/steps/check-plan';
import { stepBench } from '../../../support/step-bench';

const savedPlan = 'Reuse the existing `sendReceipt()` helper.\n';
const bench = await stepBench(
  {
    'src/cart.ts': 'export class Cart {\n  addItem() {}\n}\nexport function computeTotal() {}\n',
    'src/routes/orders.ts': 'export const createOrder = () => {};\n',
    'app/models.py': 'def load_user():\n    pass\n',
    'test/cart.test.ts': '',
    'package.json': '{}',
    'README.md': '',
    '.gitignore': 'config/local.json\n',
    'docs/plan.md': savedPlan,
  },
  { 'config/local.json': '{}' },
);

async function claimsOn(
  text: string,
  path: string | null = null,
  uncovered: { path: string; why: string }[] = [],
) {
  const { context } = bench.run([], {
    goal: 'advice',
    subject: { type: 'plan', plan: { text, path, first_line: 5 } },
  });
  await context.record({ type: 'start_moved', snapshot: { tree: bench.snapshot, uncovered } });
  await checkPlan({ type: 'check_plan' }, context);
  return context.state.plan_claims!;
}
const flagged = async (...args: Parameters<typeof claimsOn>) =>
  (await claimsOn(...args)).map(({ title }) => title.split(' ')[0]);

describe('what a plan takes for granted', () => {
  it.each([
    ['Update `src/billing.ts` to round prices.', ['src/billing.ts']],
    ['Modify src/cart.ts and src/tax/rates.ts.', ['src/tax/rates.ts']],
    ['Add a `--dry-run` flag to `src/cli.ts`.', ['src/cli.ts']],
    ['In `src/checkout.ts`, validate the code.', ['src/checkout.ts']],
    ['Reuse the existing `applyDiscount()` in `src/cart.ts`.', ['applyDiscount']],
    ["Round whatever the price's type, using the existing `roundUp` helper.", ['roundUp']],
    ['`formatPrice` already handles currencies.', ['formatPrice']],
    ['Call `validate_token()` before `load_user()`.', ['validate_token']],
    ['Use `roundCents` from `src/money.ts`.', ['roundCents', 'src/money.ts']],
    ['Change `Cart.removeItem()` so that it throws.', ['Cart.removeItem']],
    ['Rename `calcTotal` to `orderTotal`.', ['calcTotal']],
    ['## Files to modify\n\n- `src/cart.ts`: totals\n- `src/price.ts`: rounding', ['src/price.ts']],
    ['We then update the\n`src/mailer.ts` module.', ['src/mailer.ts']],
  ])('flags %j', async (text, names) => {
    expect(await flagged(text)).toEqual(names);
  });

  it('anchors a claim on its line of the plan, and suggests the file that was meant', async () => {
    expect(await claimsOn('# Plan\n1. Edit `src/route/order.ts`.')).toMatchObject([
      {
        severity: 'major',
        detail: expect.stringContaining('src/routes/orders.ts'),
        anchor: { path: 'plan', side: 'plan', line_start: 6, verified: true },
      },
    ]);
  });

  it("does not take the plan's own words for code", async () => {
    expect(await flagged(savedPlan, 'docs/plan.md')).toEqual(['sendReceipt']);
  });

  it('reports nothing missing that may be in a submodule', async () => {
    const uncovered = [{ path: 'engine', why: 'a submodule that is not initialised' }];
    expect(await flagged('Update `engine/src/step.c` and reuse `step_once()`.', null, uncovered)).toEqual([]);
  });
});

// Model-written plans that are right about this repository.
it.each([
  `# Discount codes

## Steps
1. Create \`src/discounts.ts\` with \`parseCode()\` and \`applyDiscount(cart, code)\`.
2. Update \`computeTotal()\` in \`src/cart.ts\` to call \`applyDiscount()\`.
3. Add a \`discountCode\` field to \`Cart\`, and update \`discounts.ts\` when it changes.
4. Add tests to \`test/discounts.test.ts\`.
5. Change \`createOrder\` to accept \`couponId\` and return \`finalPrice\`.

Use \`structuredClone()\` and \`Intl.NumberFormat\`; call \`Math.round()\` last. This needs Node.js 20.

\`\`\`ts
// src/example.ts: update \`existingThing()\`
\`\`\`
See https://example.com/docs/pricing.html and run \`npm test\`.`,
  `### New files
- \`app/cache.py\` – holds the cache
- \`tests/test_cache.py\`

### Changes
- Wrap \`load_user\` with \`functools.lru_cache\`; use \`cache_clear()\` in tests.
- Move the query from \`app/models.py\` to \`app/queries.py\`.
- Replace the loop with \`bulk_create()\`, and call Django's \`select_related()\`.
- Extract \`build_key\` from \`load_user\`, then update \`build_key\` to hash the id.
- Update \`CHANGELOG.md\` if there is one, and edit \`config/local.json\`.
- \`app/settings_cache.py\` (new) will hold the defaults.`,
  `---
title: refactor pricing
origin: notes/pricing.md
---
In \`computeTotal\` add \`started_at\` (set to \`now\`), \`idle_seconds\` (0) and \`max_age\`.
- [x] Remove \`buildReport()\`.

\`net_total\` replaces \`computeTotal\`. Add an entry to \`Cart\` (\`on: true\`, \`toEntry\`).
Copy the old tool into \`tools/\`, then edit \`tools/run.py\`. Possibly modify \`lefthook.yml\`.
The current parser rejects a name like \`plan-a.md\`. See AGENTS.md/CLAUDE.md, and the existing \`logs/YYYY-MM.md\`.`,
  `We currently compute totals in cart.ts (imported as \`./cart.js\`). I would split \`src/cart.ts\` into
\`src/cart/items.ts\` and \`src/cart/total.ts\`, then remove \`dist/cart.js\`. Rename \`computeTotal\` → \`cartTotal\`.
The UI could use a hook such as \`useCart()\`. Use \`useMemo\` for the total, and call \`revalidatePath()\` from \`next\`.
Add \`zod\` to package.json. Validate with \`z.safeParse()\`. Set \`strictNullChecks\`, and update README.md.
Fix the rounding by introducing \`roundCents\`; update \`src/routes/*.ts\` and \`src/<name>/index.ts\` to match.
Next.js and Vue.js are out of scope. Errors become \`CartError\`. Write the results to \`reports/summary.json\`.`,
])('raises no alarm on a sound plan %#', async (text) => {
  expect(await flagged(text)).toEqual([]);
});
