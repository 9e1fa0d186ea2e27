import { afterAll, beforeAll, expect, test } from 'vitest';
import { textsOf, type Editor } from './pages/editor';
import { pointer, scriptedSeats } from './support/seats';
import { addingTax, approve, price, shop, taxTest } from './support/shop';
import { useWindow } from './support/suite';

const repo = shop();
const wrong = 'return cents * 1.02;';
const hostile =
  '[Run](command:workbench.action.terminal.new) ![x](http://127.0.0.1:9/x.png) <img src=x> <b>bold</b>';
let editor: Editor;
let seats: Awaited<ReturnType<typeof scriptedSeats>>;

const findings = [
  {
    severity: 'major',
    title: 'The tax is 2%, not 20%',
    detail: `See \`gross\`. ${hostile}`,
    ...pointer('src/price.js', 3, wrong),
  },
  {
    severity: 'minor',
    title: 'The label has no currency',
    detail: 'Say which.',
    ...pointer('src/price.js', 5, 'export function label(cents)'),
  },
  {
    severity: 'nit',
    title: 'Document net',
    detail: 'One line would do.',
    ...pointer('src/price.js', 1, 'export function net(cents)'),
  },
];
const rowOf = async (title: string) =>
  (await editor.sidebar.rows('Findings')).find((row) => row.includes(title));

beforeAll(async () => {
  repo.git('tag', 'v1');
  repo.commit({ 'src/price.js': price.replace(/return cents;\n}\n$/, `${wrong}\n}\n`) });
  seats = await scriptedSeats();
  seats.script = { review: () => ({ verdict: 'revise', findings }) };
  editor = await useWindow(repo.root);
});
afterAll(() => seats.close());

test('Review Changes has a base picker, and findings show by severity with nits folded', async () => {
  await editor.sidebar.open();
  await editor.page.locator('[id="status.scm.0"]').waitFor();
  await editor.command('Panda: Review Changes');
  await editor.pick('Against a branch or tag');
  await editor.pick('v1');
  await editor.decide('Allow');
  await editor.reaches('3 findings');
  await expect
    .poll(() => editor.sidebar.rows('Findings'))
    .toEqual([
      'Major, 1',
      'The tax is 2%, not 20%, price.js:10',
      'Minor, 1',
      'The label has no currency, price.js:5',
      'Nits, 1',
    ]);
  await expect
    .poll(async () => (await editor.sidebar.rows('Run')).join())
    .toMatch(/alpha \(scripted\), done · [\d.]+ s/);
});

test('a finding is a gutter icon, a thread and a problem, and a model’s text is only text in each', async () => {
  await editor.sidebar.row('Findings', 'The tax').click();
  await expect.poll(() => editor.gutterLines()).toEqual([1, 5, 10]);
  await editor.thread.getByText('<b>bold</b>').waitFor();
  expect(await editor.thread.locator('.comment-body :is(a, img, b)').count()).toBe(0);
  await editor.screenshot('thread');

  await editor.command('Show or Focus Hover');
  await editor.hover.getByText('<b>bold</b>').waitFor();
  expect(await editor.hover.locator('.rendered-markdown :is(a, img, b)').count()).toBe(0);
  await editor.page.keyboard.press('Escape');
  expect(await editor.run.text('Findings')).toContain(hostile);
  expect(await editor.run.body.locator('a, img, b').count()).toBe(0);

  await editor.command('View: Toggle Problems');
  await expect
    .poll(async () => (await textsOf(editor.page.locator('.markers-panel .monaco-list-row'))).join())
    .toMatch(/The tax is 2%.*Panda.*Ln 10/);
  await editor.command('View: Toggle Panel Visibility');
});

test('Reply asks the reviewer who raised the finding, and the answer joins the thread', async () => {
  seats.script.ask = ({ prompt }) => ({
    answer: prompt.includes('The tax is 2%') ? 'Because 1.02 adds two hundredths.' : 'About what?',
  });
  await editor.thread.getByText('Ask the reviewer…').click();
  await editor.page.keyboard.insertText('Why 2%?');
  await editor.thread.getByRole('button', { name: 'Reply' }).click();
  await editor.thread.getByText('Because 1.02 adds two hundredths.').waitFor();
  expect(await editor.status()).toBe('3 findings');
});

test('a finding can be dismissed with a reason, and reopened', async () => {
  await editor.sidebar.rowAction('Findings', 'no currency', 'Dismiss');
  await editor.answer('stays dismissed', 'We sell in one currency.');
  await editor.reaches('2 findings');
  await expect.poll(() => editor.gutterLines()).toEqual([1, 10]);
  await editor.command('Panda: Reopen');
  await editor.pick('no currency');
  await editor.reaches('3 findings');
});

test('anchors follow typing and renames, turn outdated when their code goes, and come back after a reload', async () => {
  await editor.openFile('src/price.js');
  await editor.insert(1, '// One.\n// Two.\n// Three.\n');
  await expect.poll(() => rowOf('The tax')).toContain('price.js:13');
  await editor.goToLine(8);
  await editor.command('Delete Line');
  await expect.poll(() => rowOf('no currency')).toMatch(/\.js \(outdated\)/);
  await editor.command('Undo');
  await expect.poll(() => rowOf('no currency')).toContain('price.js:8');
  await editor.save();

  const rename = async (name: string) => {
    await editor.command('File: Reveal Active File in Explorer View');
    await editor.page.locator('.explorer-folders-view .monaco-list-row.selected').click({ button: 'right' });
    await editor.menu('Rename...');
    await editor.page.locator('.explorer-folders-view input').fill(name);
    await editor.page.keyboard.press('Enter');
    await expect.poll(() => editor.activeTab()).toContain(name);
    await editor.sidebar.open();
  };
  await rename('cost.js');
  await expect.poll(() => rowOf('The tax')).toContain('cost.js:13');
  await editor.reload();
  await expect.poll(() => editor.gutterLines()).toEqual([4, 8, 13]);
  await rename('price.js');
  await expect.poll(() => rowOf('The tax')).toContain('price.js:13');
});

test('Fix starts a small contract, and the fix lands on the code after lines were inserted above it', async () => {
  seats.script = {
    implement: () => ({
      summary: 'Corrected the rate.',
      edits: [{ path: 'src/price.js', old_text: wrong, new_text: 'return cents * 1.2;' }, taxTest],
    }),
    review: ({ evidence }) => ({
      resolved: evidence.filter((id) => id.startsWith('finding:')).map((id) => ({ id, fixed: true })),
    }),
  };
  await editor.sidebar.row('Findings', 'The tax').click();
  await editor.thread.getByRole('button', { name: 'Fix' }).click();
  expect(await editor.decide('Allow')).toContain('writer (scripted)');
  await editor.reaches('Approve contract');
  expect(await editor.run.field('Objective').inputValue()).toContain('The tax is 2%');
  await approve(editor);
  await editor.run.click('Accept');
  await editor.reaches('Ready');
  await expect.poll(() => rowOf('The tax')).toContain('a reviewer looked again');
  expect(repo.read('src/price.js').split('\n')[12]).toBe('  return cents * 1.2;');
});

test('a selection’s context menu asks about that code', async () => {
  seats.script.ask = ({ prompt }) => ({
    answer: prompt.includes('src/price.js:13') ? 'That is the tax.' : 'Which code?',
  });
  await editor.openFile('src/price.js');
  await editor.goToLine(13);
  await editor.page.keyboard.press('Shift+End');
  await editor.page.keyboard.press('Shift+F10');
  await editor.menu('Panda', 'Ask');
  await editor.answer('goes with it', 'What is this?');
  await editor.pick('research');
  await expect.poll(() => editor.run.text('Answers')).toContain('That is the tax.');
});

test('a selection is reviewed as a plan, and its findings land on the file’s own lines', async () => {
  repo.write({ 'NOTES.md': '# Notes\n\nBuy milk.\n\nRound gross to whole cents.\n' });
  seats.script = {
    research: addingTax().research,
    review: () => ({
      findings: [
        { severity: 'major', title: 'Which way?', detail: '', ...pointer('NOTES.md', 1, 'Round gross') },
      ],
    }),
  };
  seats.calls = [];
  await editor.openFile('NOTES.md');
  await editor.goToLine(5);
  await editor.page.keyboard.press('Shift+End');
  await editor.titleAction('Review Plan').click();
  await editor.reaches('1 finding');
  await expect.poll(() => editor.gutterLines()).toEqual([5]);
  expect((await seats.called('review')).prompt).toMatch(/^(?![^]*Buy milk)[^]*Round gross to whole cents/);
});

test('1,000 findings stay usable', async () => {
  const numbers = (length: number) => [...Array(length).keys()];
  const line = (file: number, row: number) => `export const value_${file}_${row} = ${row};`;
  repo.write(
    Object.fromEntries(
      numbers(10).map((file) => [
        `data/f${file}.js`,
        numbers(100)
          .map((row) => line(file, row))
          .join('\n'),
      ]),
    ),
  );
  const many = numbers(1000).map((index) => {
    const [file, row] = [Math.floor(index / 100), index % 100];
    return {
      severity: 'minor',
      title: `unused_${file}_${row}`,
      detail: '',
      ...pointer(`data/f${file}.js`, row + 1, line(file, row)),
    };
  });
  seats.script = { review: () => ({ findings: many }) };
  await editor.command('Panda: Review Changes');
  await editor.pick('Uncommitted changes');
  await editor.reaches('1000 findings');
  await expect.poll(() => editor.run.text('Findings')).toContain('900 more in the sidebar');
  await editor.openFile('data/f9.js');
  await editor.goToLine(90);
  await editor.command('Panda: Go to Next Anchor or Finding');
  await editor.thread.getByText('unused_9_89').waitFor();
  await editor.screenshot('many findings');
});
