import { renameSync } from 'node:fs';
import { afterAll, beforeAll, expect, test } from 'vitest';
import type { Editor } from './pages/editor';
import { never, scriptedSeats } from './support/seats';
import { addingTax, draftTask, pointerAtTax, price, shop } from './support/shop';
import { useWindow } from './support/suite';
import { installedFile } from './support/window';

const repo = shop();
let editor: Editor;
let seats: Awaited<ReturnType<typeof scriptedSeats>>;

beforeAll(async () => {
  seats = await scriptedSeats();
  seats.script = addingTax();
  editor = await useWindow(repo.root);
});
afterAll(() => seats.close());

test('an edit in the form is saved, and a guardrail beside its field blocks approval', async () => {
  await draftTask(editor, { consent: true });
  const first = await editor.run.approval('hash');
  await editor.run.edit('Checks', 'node --test || true');
  await editor.reaches('Contract needs work');
  await expect.poll(() => editor.run.text('Commands that will run')).toContain('cannot fail');
  expect(await editor.run.button('Approve').isDisabled()).toBe(true);
  await expect.poll(() => editor.run.body.getByRole('alert').innerText()).toContain('Saved.');
  await editor.screenshot('guardrail');

  await editor.run.edit('Checks', 'node --test');
  await editor.reaches('Approve contract');
  await expect.poll(() => editor.run.approval('hash')).toBe(first);
});

test('a value past its ceiling is refused and the field falls back', async () => {
  await editor.run.edit('Attempts', '99');
  await editor.notification(/99|at most|ceiling/).waitFor();
  await expect.poll(() => editor.run.field('Attempts').inputValue()).toBe('6');
  await editor.command('Notifications: Clear All Notifications');
});

test('a click applies the coach’s suggestion', async () => {
  await editor.run.edit('Paths', '.');
  await editor.run.section('What may change').getByRole('button', { name: 'Apply suggestion' }).click();
  await expect.poll(() => editor.run.field('Paths').inputValue()).toContain('src/');
});

test('typing elsewhere never interrupts; a change in scope visibly voids the approval', async () => {
  const snapshot = await editor.run.approval('snapshot');
  await editor.openFile('NOTES.md');
  await editor.insert(1, 'A thought.\n');
  await editor.save();
  repo.write({ 'src/price.js': `${price}// Later.\n` });
  await expect
    .poll(() => editor.run.body.getByRole('alert').innerText())
    .toMatch(/^\s*src\/price\.js changed/);
  await expect.poll(() => editor.run.approval('snapshot')).not.toBe(snapshot);
  await editor.reaches('Approve contract');
  await editor.page.keyboard.insertText('Still typing.');
  await expect.poll(() => editor.shownText()).toContain('Still typing.');
  await editor.save();
});

test('the keyboard alone rejects a contract, and nothing was written or paid for', async () => {
  await editor.run.unfold('Read or edit all of it');
  await editor.run.field('Have the reviewers read this contract first').focus();
  await editor.run.tabTo('Reject');
  await editor.page.keyboard.press('Enter');
  await editor.reaches('Rejected');
  expect(seats.calls.map(({ role }) => role)).toEqual(['research']);
  repo.git('checkout', '.');
});

test('a task file becomes a contract', async () => {
  const task = { objective: 'Tax from a file', implement: { enabled: true, max_attempts: 4 } };
  repo.write({ 'panda-task.json': `// Comments are allowed.\n${JSON.stringify(task)}` });
  await editor.openFile('panda-task.json');
  await editor.command('Panda: Run Task File');
  await editor.reaches('Approve contract');
  await expect.poll(() => editor.run.field('Objective').inputValue()).toBe('Tax from a file');
  expect(await editor.run.field('Attempts').inputValue()).toBe('4');
  await editor.run.click('Reject');
  await editor.reaches('Rejected');
  repo.git('clean', '-f');
});

test('approval, findings and Stop work when no webview ever loads', async () => {
  const script = installedFile('dist/webview.js');
  renameSync(script, `${script}.away`);
  try {
    // A new window, since this one has the script in its cache.
    editor = await useWindow(repo.root);
    // A dialog of VS Code 1.99 does not scroll.
    if (process.env.PANDA_TEST_OLD_EDITOR) await editor.page.setViewportSize({ width: 1440, height: 1200 });
    seats.script = { ...addingTax(), implement: never };
    await draftTask(editor);
    await editor.sidebar.open();
    await editor.sidebar.row('Run', /^Approve$/).click();
    await editor.dialog.waitFor();
    await editor.screenshot('native approval');
    expect(await editor.decide('Read All of It')).toMatch(
      /WHAT Make gross add 20% tax.*WHERE.*node --test.*MAY COST/,
    );
    await editor.dialog.getByText('STOP RULES').waitFor();
    expect(await editor.decide('Approve')).toContain('writer (scripted)');
    await seats.called('implement');
    await editor.command('Panda: Stop');
    await editor.reaches('Stopped');

    seats.script = {
      ...addingTax(),
      review: () => ({
        findings: [{ severity: 'minor', title: 'Name the rate', detail: '', ...pointerAtTax }],
      }),
    };
    await editor.command('Panda: Resume');
    await editor.reaches('Review change');
    await editor.sidebar.row('Findings', 'Name the rate').click();
    await editor.thread.getByText('Name the rate').waitFor();
    await editor.command('Panda: Accept Change');
    await editor.reaches('Ready');
    expect(await editor.run.banner.count()).toBe(0);
  } finally {
    renameSync(`${script}.away`, script);
  }
});
