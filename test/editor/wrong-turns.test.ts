// One window, worked off the straight road. With PANDA_TEST_SHOTS, it saves what a small screen shows of each turn.
import { afterAll, beforeAll, expect, test } from 'vitest';
import type { Editor } from './pages/editor';
import { never, pointer, scriptedSeats } from './support/seats';
import {
  addingTax,
  approve,
  draftTask,
  grossIs,
  price,
  propose,
  shop,
  taxTest,
  testFile,
} from './support/shop';
import { useWindow } from './support/suite';
import { useTheme, type themes } from './support/window';

const config = {
  verification_commands: ['node --test'],
  mutation_policy: { allowed_paths: ['src/', 'test/'] },
};
const repo = shop({
  '.panda/config.json': JSON.stringify(config),
  'src/rates.txt': 'rate=0\n\n\n\n\n\nend\n',
});
let editor: Editor;
let seats: Awaited<ReturnType<typeof scriptedSeats>>;

async function picture(name: string, theme: (typeof themes)[number]) {
  if (!process.env.PANDA_TEST_SHOTS) return;
  await useTheme(editor, theme);
  await editor.screenshot(`small ${name}`);
}
const reset = () => void [repo.git('checkout', '.'), repo.git('clean', '-fd')];
const findings = async () => (await editor.sidebar.rows('Findings')).join('\n');

beforeAll(async () => {
  seats = await scriptedSeats();
  editor = await useWindow(repo.root, { 'files.autoSave': 'afterDelay', 'files.autoSaveDelay': 3000 });
  await editor.page.setViewportSize({ width: 1366, height: 768 });
  await editor.sidebar.open();
});
afterAll(() => seats.close());

test('with nothing changed, Panda says so and offers the last commit', async () => {
  repo.commit({ 'src/price.js': price.replace('{cents} cents', '{cents} ct') });
  await editor.command('Panda: Check Changes');
  await editor.decide('Allow');
  await editor.reaches('Nothing to check');
  await picture('nothing changed', 'light');
  await editor.run.click('Check the Last Commit');
  await editor.reaches('Ready');
  await expect
    .poll(() => editor.sidebar.rows('History'))
    .toEqual([
      expect.stringMatching(/^Check price\.js, Ready · .*\d\d:\d\d · editor$/),
      expect.stringContaining('Nothing to check'),
    ]);
  await picture('passed with an unrun line', 'dark');
  await editor.command('Notifications: Clear All Notifications');
});

const wrong = 'return cents * 1.02;';
test('a finding is reproduced, a failed reply keeps its text, and a fix closes that finding alone', async () => {
  repo.write({ 'src/price.js': repo.read('src/price.js').replace(/return cents;\n}\n$/, `${wrong}\n}\n`) });
  const raised = [
    {
      severity: 'major',
      title: 'The tax is 2%, not 20%',
      detail: 'It multiplies by 1.02.',
      ...pointer('src/price.js', 10, wrong),
      reproduction: taxTest,
    },
    {
      severity: 'minor',
      title: 'The label has no currency',
      detail: 'Say which.',
      ...pointer('src/price.js', 5, 'export function label(cents)'),
    },
  ];
  seats.script = { review: () => ({ verdict: 'revise', findings: raised }), ask: () => 'No JSON at all.' };
  await editor.command('Panda: Review Changes');
  await editor.pick('Uncommitted changes');
  await editor.reaches('2 findings');
  await editor.sidebar.rowAction('Findings', 'The tax', 'Reproduce');
  await editor.notification('Reproduced').waitFor();
  await editor.command('Notifications: Clear All Notifications');

  await editor.sidebar.row('Findings', 'no currency').click();
  await editor.thread.getByText('Ask the reviewer…').click();
  await editor.page.keyboard.insertText('Which one?');
  await editor.thread.getByRole('button', { name: 'Reply' }).click();
  await editor.thread.getByText(/No answer.*JSON/).waitFor();
  await picture('failed reply', 'dark');
  seats.script.ask = ({ prompt }) => ({ answer: prompt.includes('Which one?') ? 'Euros.' : 'What?' });
  await editor.thread.getByRole('button', { name: 'Ask Again' }).click();
  await editor.answer('Your question', null);
  await editor.thread.getByText('Euros.').waitFor();

  seats.script = {
    implement: () => ({
      summary: 'Corrected the rate.',
      edits: [{ path: 'src/price.js', old_text: wrong, new_text: 'return cents * 1.2;' }],
    }),
  };
  await editor.sidebar.rowAction('Findings', 'The tax', 'Fix');
  await editor.decide('Allow');
  await editor.reaches('Approve contract');
  expect(await findings()).toContain('no currency');
  await picture('contract', 'light');
  await approve(editor);
  await editor.run.click('Accept');
  await editor.reaches('Ready');
  expect(repo.read(taxTest.path)).toBe(taxTest.content);
  await expect
    .poll(findings)
    .toMatch(/no currency[^]*Closed, 1\nThe tax.*fixed · its test now passes · run \w+/);
  await picture('one finding fixed', 'contrast');
});

test('findings belong to their branch, and outlast their run', async () => {
  await editor.command('Panda: Put Run Away');
  await editor.openFile('src/price.js');
  repo.git('checkout', '-qb', 'other');
  await expect.poll(() => editor.gutterLines()).toEqual([]);
  repo.git('checkout', '-q', 'main');
  await expect.poll(() => editor.gutterLines()).toEqual([5]);
  await editor.sidebar.rowAction('Findings', 'no currency', 'Dismiss');
  await editor.answer('stays dismissed', 'One currency.');
  await expect.poll(findings).toMatch(/no currency, dismissed · run/);
  reset();
});

test('each attempt has its own diff and failures, and a note stands', async () => {
  const edit = (old_text: string, new_text: string) => ({ path: 'src/price.js', old_text, new_text });
  const drafts = [
    [grossIs('cents * 1.1'), taxTest],
    [edit('net(cents) {\n  return cents;', 'net(cents) {\n  return cents / 1.2;')],
  ];
  seats.script = { ...addingTax(), implement: () => ({ summary: 'Added the tax.', edits: drafts.shift() }) };
  await draftTask(editor);
  await editor.run.edit('Attempts', '2');
  await editor.run.body.getByRole('alert').getByText('Saved.').waitFor();
  // The editor redraws the sidebar a moment after the page, and loses a click that falls into that.
  await editor.page.waitForTimeout(1500);
  await editor.sidebar.row('Run', /^Approve$/).click();
  await editor.reaches('Needs you');
  await expect.poll(() => editor.run.banner.innerText()).toContain('attempt 1 of 2, the best');
  expect(await editor.run.text('Why it is not ready')).not.toContain('net is the price itself');
  await picture('attempts', 'dark');
  await editor.run.click('Attempt 2 of 2');
  await expect.poll(() => editor.run.text('Why it is not ready')).toContain('net is the price itself');
  await expect.poll(() => editor.shownText()).toContain('cents / 1.2');
  await editor.sidebar.row('Run', 'Attempt 1 of 2').click();
  await expect.poll(() => editor.run.banner.innerText()).toContain('the best');

  seats.script.implement = () => ({
    edits: [edit('1.1', '1.2'), { path: 'NOTES.md', content: '# Notes\n\nTax is 20%.\n' }],
    summary: 'Corrected the rate, and noted it.',
  });
  await editor.run.click('Send Back…');
  await editor.answer('What should be different?', 'The rate is 20%');
  await editor.run.button('Allow NOTES.md…').waitFor();
  expect(await editor.run.text('Your notes')).toContain('The rate is 20%');
  await picture('a file outside the contract', 'light');
});

test('a file outside the contract is shown, and allowed by a new approval; Stop in its review can be resumed', async () => {
  await editor.run.click('Show the Refused Change');
  await expect.poll(() => editor.shownText()).toContain('Tax is 20%.');
  seats.script.review = never;
  seats.calls = [];
  await editor.run.click('Allow NOTES.md…');
  await editor.reaches('Approve contract');
  await editor.run.click('Approve');
  expect((await seats.called('review')).prompt).toContain('The rate is 20%');
  await editor.stopFromStatusBar();
  await editor.reaches('Stopped');
  seats.script = {};
  await editor.command('Panda: Resume');
  await editor.reaches('Review change');
  await editor.command('Panda: Accept Change');
  await editor.reaches('Ready');
  expect(repo.read('NOTES.md')).toContain('Tax is 20%.');
});

test('Undo names what it restored and what it left', async () => {
  repo.write({ 'NOTES.md': 'My own notes.\n' });
  await editor.command('Panda: Undo');
  await editor.decide('Undo');
  await editor.reaches('Partly undone');
  await expect
    .poll(() => editor.run.banner.innerText())
    .toMatch(/Restored src\/price\.js.*Not restored.*NOTES\.md/);
  await picture('partly undone', 'contrast');
  reset();
});

test('an unticked hunk survives a reload, and with auto save and typing the rest is written whole', async () => {
  const comment = {
    path: 'src/price.js',
    old_text: 'export function net',
    new_text: '// Unasked for.\nexport function net',
  };
  seats.script = addingTax(comment, { path: 'src/rates.txt', old_text: 'rate=0', new_text: 'rate=2' });
  await propose(editor);
  await editor.sidebar.untick('Unasked for');
  await editor.reload();
  await expect.poll(() => editor.run.text('Proposed change')).toContain('rejected 1 part');

  await editor.openFile('src/rates.txt');
  await editor.goToLine(7);
  await editor.page.keyboard.insertText('my ');
  await editor.sidebar.row('Run', /^Accept$/).click();
  await editor.line('end').click();
  await editor.page.keyboard.press('End');
  await editor.page.keyboard.type(' and I go on typing all the while', { delay: 40 });
  await expect
    .poll(() => repo.read('src/rates.txt'))
    .toBe('rate=2\n\n\n\n\n\nmy end and I go on typing all the while\n');
  expect(repo.read('src/price.js')).toMatch(/^export function net[^]*cents \* 1\.2/);
  expect(repo.read(taxTest.path)).toBe(taxTest.content);
  await editor.reaches('Out of date');
  reset();
});

test('after a branch switch and a rename in mid-run nothing is written, and the change applies once back', async () => {
  const script = addingTax();
  seats.script = {
    ...script,
    review() {
      repo.git('checkout', '-qb', 'renamed');
      repo.git('mv', 'src/price.js', 'src/cost.js');
      repo.commit();
      seats.script = script;
      return {};
    },
  };
  await draftTask(editor);
  await editor.run.click('Approve');
  await editor.reaches('Out of date');
  await picture('branch switched', 'light');
  expect(repo.git('status', '--porcelain')).toBe('');

  repo.git('checkout', '-q', 'main');
  await editor.reaches('Review change');
  await editor.command('Panda: Accept Change');
  await editor.reaches('Ready');
  expect(repo.read('src/price.js')).toContain('cents * 1.2');
  reset();
});

test('the automatic check follows the disk, takes no focus, and a newer change replaces it', async () => {
  seats.calls = [];
  await editor.command('Panda: Turn Automatic Check On or Off');
  await editor.openFile('NOTES.md');
  repo.write({
    'test/slow.test.js': testFile('slow', 'price.net(1), 1'),
    'src/price.js': `${price}await new Promise((done) => setTimeout(done, 200_000));\n`,
  });
  await editor.reaches('Checking');
  repo.write({ 'src/price.js': price.replace('return cents;', 'return cents + 1;') });
  await editor.reaches('Not ready');
  await editor.command('Notifications: Clear All Notifications');
  await picture('failing test', 'contrast');
  expect((await editor.sidebar.rows('History')).join()).not.toContain('Stopped');
  repo.write({
    'test/slow.test.js': null,
    'test/price.test.js': testFile('net is the price itself', 'price.net(100), 101'),
  });
  await editor.reaches('Needs you');
  await picture('changed test', 'light');
  expect([await editor.activeTab(), seats.calls, await editor.notifications()]).toEqual(['NOTES.md', [], []]);
});
