import { chmodSync, readFileSync, statSync } from 'node:fs';
import path from 'node:path';
import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
import type { Editor } from './pages/editor';
import { pointer, scriptedSeats } from './support/seats';
import { addingTax, approve, price, propose, shop, testFile } from './support/shop';
import { useWindow } from './support/suite';

const awkward = {
  'src/latin1.txt': Buffer.from('caf\xe9\nrate=0\n', 'latin1'),
  'src/mixed.txt': Buffer.from('one\r\ntwo\nrate=0\n'),
  'src/wide.txt': Buffer.from('\ufeffone\r\nrate=0\r\n', 'utf16le'),
  'src/run.sh': Buffer.from('# caf\xe9\nrate=0\n', 'latin1'),
};
const config = {
  verification_commands: ['node --test'],
  mutation_policy: { allowed_paths: ['src/', 'test/'], max_changed_files: 300 },
};
const repo = shop({
  ...awkward,
  'src/spaces.txt': 'kept   \nrate=0\n',
  'src/typed.txt': 'rate=0\n',
  '.panda/config.json': JSON.stringify(config),
});
const bytesOf = (file: string) => readFileSync(path.join(repo.root, file));
const rate = (file: string) => ({ path: file, old_text: 'rate=0', new_text: 'rate=2' });
const comment = {
  path: 'src/price.js',
  old_text: 'export function net',
  new_text: '// Unasked for.\nexport function net',
};
let editor: Editor;
let seats: Awaited<ReturnType<typeof scriptedSeats>>;

beforeAll(async () => {
  chmodSync(path.join(repo.root, 'src/run.sh'), 0o755);
  repo.commit();
  seats = await scriptedSeats();
  editor = await useWindow(repo.root, { 'files.trimTrailingWhitespace': true });
  await editor.sidebar.open();
});
beforeEach(() => {
  repo.git('checkout', '.');
  repo.git('clean', '-fd');
});
afterAll(() => seats.close());

test('a note sends the change back, and Reject leaves every byte as it was', async () => {
  // A tree of its own, since the review of a tree is kept for later runs.
  seats.script = addingTax({ path: 'src/first.js', content: 'export {};\n' });
  await propose(editor, { consent: true });
  seats.script.implement = ({ prompt }) => ({
    summary: prompt.includes('Add a comment') ? 'Commented.' : 'No note came.',
    edits: [comment],
  });
  await editor.titleAction('Send Back with a Note').click();
  await editor.answer('What should be different?', 'Add a comment');
  await expect.poll(() => editor.run.text('Proposed change')).toContain('Commented.');
  await expect.poll(() => editor.shownText()).toContain('Unasked for');
  await editor.titleAction('Reject').click();
  await editor.decide('Reject');
  await editor.reaches('Rejected');
  expect(repo.git('status', '--porcelain')).toBe('');
});

test('a file or a hunk can be rejected, and what is kept is checked and reviewed again', async () => {
  seats.script = addingTax(comment, { path: 'src/extra.js', content: 'export {};\n' });
  await propose(editor);
  await editor.sidebar.untick('extra.js');
  await editor.sidebar.row('Proposed Change', 'Unasked for').click();
  // VS Code 1.99 does not tell a menu which file of a diff was clicked.
  if (process.env.PANDA_TEST_OLD_EDITOR) await editor.sidebar.untick('Unasked for');
  else {
    await editor.line('// Unasked for.').click({ button: 'right' });
    await editor.menu('Reject or Keep This Hunk');
  }
  await expect.poll(() => editor.run.text('Proposed change')).toContain('rejected 2 parts');
  await editor.screenshot('rejected hunk');
  seats.calls = [];
  await editor.run.click('Accept What Is Kept');
  await editor.reaches('Ready');
  expect(repo.git('status', '--porcelain')).toBe('M src/price.js\n?? test/tax.test.js');
  expect(repo.read('src/price.js')).toMatch(/^export function net[^]*cents \* 1\.2/);
  expect(seats.calls.map(({ role }) => role)).toEqual(['review']);
});

test('unsaved typing, legacy encodings, mixed line ends and modes survive, and the saved bytes are what is judged', async () => {
  seats.script = addingTax(...Object.keys(awkward).map(rate), rate('src/spaces.txt'));
  await propose(editor);
  await editor.openFile('src/price.js');
  await editor.insert(5, '// My typing.\n');
  seats.calls = [];
  await editor.run.click('Accept');
  await editor.decide('Write and Keep My Typing');
  await editor.reaches('Out of date');
  await expect.poll(() => editor.run.banner.innerText()).toContain('unsaved typing in src/price.js');

  expect(await editor.shownText()).toMatch(/My typing.*cents \* 1\.2/);
  expect(repo.read('src/price.js')).toMatch(/^(?![^]*My typing)[^]*cents \* 1\.2/);
  for (const [file, before] of Object.entries(awkward)) {
    expect(bytesOf(file).toString('latin1'), file).toBe(before.toString('latin1').replace('0', '2'));
  }
  expect(statSync(path.join(repo.root, 'src/run.sh')).mode & 0o777).toBe(0o755);
  expect(repo.read('src/spaces.txt')).toBe('kept\nrate=2\n');
  expect(seats.calls.find(({ role }) => role === 'review')?.prompt).toMatch(/\+\s*kept\n/);
  await editor.revert();
});

test('a second repair starts from the bytes that format-on-save made', async () => {
  const [file, formatted] = ['src/spaces.txt', 'kept\nrate=2\n'];
  const first = addingTax(rate(file));
  const tooLow = {
    severity: 'major',
    title: 'The rate is too low',
    detail: '',
    ...pointer(file, 2, 'rate=2'),
  };
  seats.script = {
    ...first,
    implement: (call) =>
      call.read(file) === formatted
        ? {
            summary: 'Raised the rate.',
            edits: [{ path: file, old_text: formatted, new_text: 'kept\nrate=3\n' }],
          }
        : first.implement!(call),
    review: ({ read, evidence }) =>
      read(file) === formatted
        ? { verdict: 'revise', findings: [tooLow] }
        : { resolved: evidence.filter((id) => id.startsWith('finding:')).map((id) => ({ id, fixed: true })) },
  };
  await propose(editor);
  await editor.run.click('Accept');
  await editor.reaches('Needs you');
  await editor.run.click('Fix');
  await editor.reaches('Approve contract');
  await approve(editor);
  await editor.run.click('Accept');
  await editor.reaches('Ready');
  expect(repo.read(file)).toBe('kept\nrate=3\n');
});

test('Undo gives back exact bytes in spite of format-on-save, and still keeps the typing', async () => {
  seats.script = addingTax({ ...rate('src/spaces.txt'), new_text: 'rate=4' });
  await propose(editor);
  await editor.run.click('Accept');
  await editor.reaches('Ready');
  await editor.openFile('src/price.js');
  await editor.insert(5, '// My typing.\n');
  await editor.command('Panda: Undo');
  await editor.decide('Undo');
  await editor.decide('Write and Keep My Typing');
  await editor.notification('Restored').waitFor();
  expect(repo.git('status', '--porcelain')).toBe('');
  await expect.poll(() => editor.shownText()).toMatch(/^(?!.*1\.2).*My typing/);
  await editor.revert();
});

test('typing that lands in a save of the change is not taken for the formatter, and Undo keeps it', async () => {
  seats.script = addingTax(rate('src/typed.txt'));
  await propose(editor);
  await editor.openFile('src/typed.txt');
  await editor.command('Panda: Accept Change');
  await editor.reaches('Out of date');
  expect(repo.read('src/typed.txt')).toBe('mine rate=2\n');
  await editor.command('Panda: Undo');
  await editor.decide('Undo');
  await editor.notification('Not restored').waitFor();
  expect([repo.git('status', '--porcelain'), repo.read('src/typed.txt')]).toEqual([
    'M src/typed.txt',
    'mine rate=2\n',
  ]);
});

test('a file edited elsewhere while the window was closed marks the change out of date, and nothing is written', async () => {
  seats.script = addingTax();
  await propose(editor);
  const newer = `${price}// Newer work.\n`;
  await editor.reload(() => repo.write({ 'src/price.js': newer }));
  await editor.reaches('Out of date');
  await expect
    .poll(() => editor.sidebar.rows('Proposed Change'))
    .toContainEqual(expect.stringContaining('price.js, out of date'));
  await editor.command('Panda: Accept Change');
  await editor.screenshot('out of date');
  await editor.decide('Compare');
  await expect.poll(() => editor.activeTab()).toContain('yours');
  expect(repo.git('status', '--porcelain')).toBe('M src/price.js');
  expect(repo.read('src/price.js')).toBe(newer);
});

test('changed tests have their own diff and their own accept step', async () => {
  seats.script = {};
  repo.write({
    'src/price.js': price.replace('return cents;', 'return cents - 1;'),
    'test/price.test.js': testFile('net is the price itself', 'price.net(100), 99'),
  });
  await editor.command('Panda: Check Changes');
  await editor.reaches('Needs you');
  await editor.run.click('Show Changed Tests');
  await expect.poll(() => editor.shownText()).toContain('price.net(100), 99');
  await editor.screenshot('changed tests');
  await editor.titleAction('Accept Changed Tests').click();
  await editor.decide('Accept Changed Tests');
  await editor.reaches('Ready');
  await expect.poll(() => editor.run.text('Good to know')).toMatch(/accepted/i);
});

test('each changed test has its kind, its own diff and its own tick', async () => {
  const checks = (...lines: string[]) =>
    `import assert from 'node:assert/strict';\nimport { test } from 'node:test';\nimport * as fees from '../src/fees.js';\n${lines.join('\n')}\n`;
  const check = (name: string, claim: string) => `test('${name}', () => assert.${claim});`;
  const fees = (...parts: string[]) => parts.map((part) => `export const ${part};\n`).join('');
  repo.commit({
    'src/fees.js': fees(
      'late = (days) => days * 25',
      'cap = () => 500',
      'grace = () => 3',
      'due = (day) => day + 21',
      'fax = () => 9',
    ),
    'test/fees.test.js': checks(
      check('a day late', 'equal(fees.late(1), 25)'),
      check('the cap', 'equal(fees.cap(), 500)'),
      check('days of grace', 'equal(fees.grace(), 3)'),
      check('three weeks', 'equal(fees.due(1), 22)'),
      check('by fax', 'equal(fees.fax(), 9)'),
      check('grace is short', 'ok(fees.grace() < 7)'),
    ),
  });
  repo.write({
    'src/fees.js': fees(
      'overdue = (days) => days * 25',
      'cap = () => 600',
      'grace = () => 3',
      'due = ({ day }) => day + 21',
    ),
    'test/fees.test.js': checks(
      check('a day late', 'equal(fees.overdue(1), 25)'),
      check('the cap', 'equal(fees.cap(), 600)'),
      check('days of grace', 'notEqual(fees.grace(), undefined)'),
      check('three weeks', 'equal(fees.due({ day: 1 }), 22)'),
    ),
  });
  seats.script = {
    review: ({ prompt }) => ({
      changed_tests: [...prompt.matchAll(/"(test:\w+)".*"the cap"/g)].map(([, id]) => ({
        id,
        asked_for: true,
        why: 'The cap is raised on purpose.',
      })),
    }),
  };
  await editor.command('Panda: Check Changes');
  await editor.reaches('Needs you');
  const list = editor.run.section('Changed tests');
  await expect
    .poll(() => list.locator('li strong').allInnerTexts())
    .toEqual([
      'Weakened',
      'Removed',
      'Expects something else',
      'Rewritten',
      'Removed with its code',
      'Follows the source',
    ]);
  expect(await editor.run.text('Changed tests')).toContain('alpha (scripted): asked for. The cap is raised');
  expect(await editor.run.violations()).toEqual([]);
  await list.getByRole('checkbox', { name: 'the cap' }).check();
  await editor.screenshot('each changed test');
  await list.locator('li').last().scrollIntoViewIfNeeded();
  await editor.screenshot('each changed test, the rest');
  await editor.run.click('Accept 1 Test');
  await expect.poll(() => list.getByRole('checkbox').count()).toBe(3);
  for (const box of await list.getByRole('checkbox').all()) await box.check();
  await editor.run.click('Accept 3 Tests');
  await editor.reaches('Ready');
  expect(await editor.run.banner.innerText()).toContain('You accepted 4 changed tests.');
});

test('a diff of 200 files stays usable', async () => {
  const files = [...Array(198).keys()].map((index) => ({
    path: `src/many/m${index}.js`,
    content: `export const many = ${index};\n`,
  }));
  seats.script = addingTax(...files);
  await propose(editor);
  await expect.poll(() => editor.activeTab()).toContain('200 files');
  await expect.poll(() => editor.shownText()).toContain('export const many = 0');
  await editor.sidebar.untick('m0.js');
  await editor.run.click('Accept What Is Kept');
  await editor.reaches('Ready');
  expect(repo.git('status', '--porcelain', '-uall').split('\n')).toHaveLength(199);
});
