// The main journey on the bundled sample: scripted seats, real tests and the real gate.
import { beforeAll, expect, test } from 'vitest';
import type { Editor } from './pages/editor';
import { sampleProject } from './support/sample';
import { useWindow } from './support/suite';
import { themes, useTheme } from './support/window';

let editor: Editor;
let sample: Awaited<ReturnType<typeof sampleProject>>;

beforeAll(async () => {
  sample = await sampleProject();
  editor = await useWindow(sample.root);
});

test('Review Plan starts from the title of an open plan, and asks before code goes to a seat', async () => {
  await editor.openFile('PLAN.md');
  await editor.sidebar.open();
  await editor.titleAction('Review Plan').click();
  await editor.dialog.waitFor();
  await editor.screenshot('1 review plan');
  expect(await editor.decide('Allow')).toMatch(/careful \(scripted\): the local program node/);
  await editor.reaches('4 findings');
});

test('research gives verified anchors, and code flags the file that does not exist', async () => {
  await expect.poll(() => editor.sidebar.rows('Research')).toHaveLength(3);
  expect((await editor.sidebar.rows('Research'))[0]).toBe(
    'cart.js:13, The total that gains a discount code.',
  );
  expect(await editor.run.text('Findings')).toMatch(
    /src\/promotions\.js.*PLAN\.md:7 · Panda, without a model/,
  );
  await editor.screenshot('2 research');
});

test('one page shows each reviewer’s advice, and where they agree and differ', async () => {
  expect(await editor.run.text('Where they agree')).toContain('Rounding is not specified');
  expect(await editor.run.text('Where they differ')).toContain('careful');
  expect(await editor.run.text('Reviews')).toMatch(
    /careful \(scripted\).*recommendation Round the discount down.*alternatives.*risks.*how to verify.*pragmatic \(scripted\)/i,
  );
  expect(await editor.run.violations()).toEqual([]);
  await editor.run.section('Reviews').scrollIntoViewIfNeeded();
  await editor.screenshot('3 advice');
});

test('findings are in the gutter of the plan and the code, and a key steps across files', async () => {
  await expect.poll(() => editor.gutterLines()).toEqual([7, 8, 14]);
  await editor.goToLine(1);
  const stepTo = async (key: string, tab: string, line: number) => {
    await editor.page.keyboard.press(`Control+Alt+${key}`);
    await expect
      .poll(async () => [await editor.activeTab(), await editor.cursorLine()])
      .toEqual([expect.stringContaining(tab), line]);
  };
  await stepTo('BracketRight', 'PLAN.md', 7);
  await stepTo('BracketRight', 'PLAN.md', 8);
  // VS Code 1.99 leaves the thread before it open.
  const shown = process.env.PANDA_TEST_OLD_EDITOR ? editor.page.locator('.review-widget') : editor.thread;
  await shown.getByText('Say which way to round').waitFor();
  await editor.screenshot('4 gutter');
  await stepTo('BracketRight', 'PLAN.md', 14);
  await stepTo('BracketRight', 'cart.js', 10);
  await stepTo('BracketRight', 'cart.js', 13);
  await editor.hover.getByText('The total that gains a discount code.').waitFor();
  expect(await editor.gutterLines()).toEqual([10, 13]);
  await stepTo('BracketLeft', 'cart.js', 10);
  await stepTo('BracketLeft', 'PLAN.md', 14);
});

test('one click drafts a contract that shows the task, commands, seats and limits', async () => {
  await editor.run.click('Draft Contract');
  await editor.reaches('Approve contract');
  expect(await editor.run.text()).toMatch(/What .*Where .*Judged by npm test.*May cost At most 6 attempts/);
  await editor.run.unfold('Read or edit all of it');
  const value = (label: string) => editor.run.field(label).inputValue();
  expect(await value('Objective')).toContain('Discount codes at checkout');
  expect(await value('Non-goals')).toBe('Combining several codes.');
  expect(await value('Constraints')).toContain('All amounts stay in whole cents.');
  expect(await value('Checks')).toBe('npm test');
  expect(await value('Paths')).toContain('src/');
  expect(await value('Attempts')).toBe('6');
  expect(await editor.run.text('Seats')).toMatch(/writer \(scripted\).*Code goes to the local program/);
  expect(await editor.run.violations()).toEqual([]);
  await editor.screenshot('5 contract');
});

test('the loop catches the wrong first draft, repairs it, and writes nothing to the folder', async () => {
  await editor.run.click('Approve');
  await editor.reaches(/(Writing|Checking|Reviewing) · attempt [12]\/6/);
  await editor.screenshot('6 loop');
  await editor.reaches('Review change');
  await expect
    .poll(() => editor.run.text('Attempts'))
    .toMatch(/Attempt 1 of 2: .*now fails.*Attempt 2 of 2, the best: it passes/);
  expect(sample.changes()).toBe('');
});

test('the candidate opens as a diff; Accept applies it, and the workspace is judged ready', async () => {
  await expect.poll(() => editor.activeTab()).toContain('Proposed Change');
  await expect.poll(() => editor.shownText()).toContain('function discount(amount, code)');
  await editor.screenshot('7 diff');
  await editor.titleAction('Accept Change').click();
  await editor.reaches('Ready');
  expect(sample.changes()).toBe(' M src/cart.js\n?? test/discount.test.js\n');
  await expect
    .poll(() => editor.run.text('Tests'))
    .toMatch(/in your folder.*7 tests pass.*2 tests fail without the change/);
  expect(await editor.run.grid()).toEqual(['5 passed', '2 failed', '7 passed', '7 passed']);
  await editor.screenshot('7 verdict');
});

test.each(themes)('the verdict is legible in the %s theme', async (theme) => {
  await useTheme(editor, theme);
  expect(await editor.run.violations()).toEqual([]);
});

test('the verdict turns stale at the first keystroke, and stays so once it is saved', async () => {
  await editor.openFile('src/codes.js');
  await editor.insert(1, '// Issued codes.\n');
  await editor.reaches('Out of date');
  await editor.save();
  await editor.run.button('Check Again').waitFor();
  expect(await editor.status()).toBe('Out of date');
});

test('Undo restores what Panda wrote and leaves the user’s own edit', async () => {
  await editor.command('Panda: Undo');
  await editor.decide('Undo');
  await expect.poll(() => sample.changes()).toBe(' M src/codes.js\n');
});
