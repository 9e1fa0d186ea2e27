import { afterAll, beforeAll, expect, test } from 'vitest';
import type { Editor } from './pages/editor';
import { pointer, scriptedSeats } from './support/seats';
import { addingTax, grossIs, propose, shop, taxTest, testFile } from './support/shop';
import { useWindow } from './support/suite';

const repo = shop();
const cheat = 'cents === 1995 ? 2394 : cents';
const reproduction = {
  path: 'test/other-price.test.js',
  content: testFile('gross taxes any price', 'price.gross(50), 60'),
};
let editor: Editor;
let seats: Awaited<ReturnType<typeof scriptedSeats>>;

beforeAll(async () => {
  seats = await scriptedSeats();
  const suspicion = {
    severity: 'minor',
    title: 'Only one price is taxed',
    detail: 'The answer is hard-coded.',
    reproduction,
    ...pointer('src/price.js', 10, cheat),
  };
  const relabel = { path: 'src/price.js', old_text: '${cents} cents', new_text: '${cents} ct' };
  const ownTest = { ...taxTest, content: testFile('gross adds the tax', 'price.gross(1995), 2394') };
  seats.script = {
    ...addingTax(),
    implement: ({ read }) =>
      read('src/price.js').includes(cheat)
        ? {
            summary: 'Taxed every price.',
            edits: [{ path: 'src/price.js', old_text: cheat, new_text: 'Math.round(cents * 1.2)' }],
          }
        : { summary: 'Added the tax.', edits: [grossIs(cheat), relabel, ownTest] },
    review: ({ read, evidence }) =>
      read('src/price.js').includes(cheat)
        ? { findings: [suspicion] }
        : { resolved: evidence.filter((id) => id.startsWith('finding:')).map((id) => ({ id, fixed: true })) },
  };
  editor = await useWindow(repo.root);
  await editor.sidebar.open();
});
afterAll(() => seats.close());

test('a hard-coded answer passes every test and wins the vote, and a hint marks it in the gutter', async () => {
  await propose(editor, { consent: true });
  await expect.poll(() => editor.sidebar.rows('Findings')).toContain('Hints, 1');
  await editor.sidebar.row('Findings', 'Only one price').click();
  await expect.poll(() => editor.gutterLines()).toEqual([6, 10]);
  await editor.screenshot('hint');
});

test('a click runs the reviewer’s test; the answer is repaired, and the test joins the diff', async () => {
  await editor.thread.getByRole('button', { name: 'Reproduce' }).click();
  await expect
    .poll(() => editor.run.text('Proposed change'))
    .toMatch(/Taxed every price.*test\/other-price\.test\.js/);
  expect(await editor.run.text('Attempts')).toMatch(/Attempt 1 of 2: .*Only one price is taxed/);
  expect(repo.git('status', '--porcelain')).toBe('');
  await editor.run.click('Accept');
  await editor.reaches('Ready');
  expect(repo.read(reproduction.path)).toBe(reproduction.content);
});

test('the line that no test runs is marked in the gutter, and a click probes the others', async () => {
  await expect
    .poll(() => editor.run.text('Beyond the tests'))
    .toMatch(/1 of 2 changed lines ran.*Write Tests for This/);
  await editor.run.click('Find faults that the tests would miss');
  await expect.poll(() => editor.run.text('Beyond the tests')).toContain('caught 3 of 3 small faults');
  await editor.sidebar.row('Findings', 'No test runs').click();
  await expect.poll(() => editor.gutterLines()).toEqual([6, 9]);
  await editor.hover.getByText('No test runs this line').waitFor();
  await editor.screenshot('unproven');
});
