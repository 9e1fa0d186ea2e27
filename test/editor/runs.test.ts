import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { execa } from 'execa';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { openJournal } from '../../src/journal';
import { temporaryFolder } from '../support/repository';
import type { Editor } from './pages/editor';
import { never, scriptedSeats } from './support/seats';
import { addingTax, price, shop } from './support/shop';
import { useWindow } from './support/suite';
import { installation, installedFile, installedTools } from './support/window';

const [first, second] = [shop(), shop()];
let editor: Editor;
let seats: Awaited<ReturnType<typeof scriptedSeats>>;

const isAlive = (pid: number) => {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
};
const panda = (...args: string[]) => {
  const env = { ...installation.env, PATH: [installation.env.PATH, installedTools].join(path.delimiter) };
  return execa(process.execPath, [installedFile('dist/panda.js'), ...args], {
    cwd: second.root,
    env,
    extendEnv: false,
    reject: false,
    stdin: 'ignore',
  });
};

beforeAll(async () => {
  const workspace = path.join(temporaryFolder(), 'two.code-workspace');
  writeFileSync(
    workspace,
    JSON.stringify({
      folders: [
        { name: 'first', path: first.root },
        { name: 'second', path: second.root },
      ],
    }),
  );
  seats = await scriptedSeats();
  editor = await useWindow(workspace);
  await editor.sidebar.open();
});
afterAll(() => seats.close());

test('with several folders Panda asks which; Stop ends a seat at work, and Resume carries on', async () => {
  seats.script = { research: never };
  await editor.command('Panda: Run Task');
  await editor.pick('first');
  await editor.answer('What should change?', 'Make gross add 20% tax');
  expect(await editor.decide('Allow')).toContain('Send code from first');
  const { pid } = await seats.called('research');
  await editor.reaches('Researching');
  await expect
    .poll(() => editor.sidebar.rows('Run'))
    .toContainEqual(expect.stringContaining('writer (scripted), working'));
  await editor.stopFromStatusBar();
  await editor.reaches('Stopped');
  await expect.poll(() => isAlive(pid)).toBe(false);

  seats.script = { ...addingTax(), implement: never };
  await editor.run.click('Resume');
  await editor.reaches('Approve contract');
});

test('a click on the status bar opens the run; a reload in mid-run ends the seat and offers to resume', async () => {
  await editor.command('View: Close All Editors');
  await editor.statusItem.click();
  await editor.run.click('Approve');
  const { pid } = await seats.called('implement');
  await editor.reaches('Writing · attempt 1/6');
  seats.script = addingTax();
  await editor.reload();
  await editor.notification('cut short').getByRole('button', { name: 'Resume' }).click();
  await editor.reaches('Review change');
  await expect.poll(() => isAlive(pid)).toBe(false);
  await editor.command('Panda: Accept Change');
  await editor.reaches('Ready');
  expect([first, second].map((repo) => repo.read('src/price.js').includes('1.2'))).toEqual([true, false]);
});

test('a run from the terminal appears live, survives 5,000 events and a reload, and is approved in the editor', async () => {
  let release = () => {};
  const released = new Promise<void>((resolve) => (release = resolve));
  const script = addingTax();
  seats.script = { research: (call) => released.then(() => script.research!(call)), implement: never };
  const directory = path.join(temporaryFolder(), 'run');
  const ended = panda(
    'run',
    '--task',
    'Tax from the terminal',
    '--privacy-mode',
    'full-context',
    '--output-dir',
    directory,
  );
  await editor.reaches('Researching');
  release();
  expect((await ended).exitCode).toBe(3);
  await editor.reaches('Approve contract');

  const journal = await openJournal(directory);
  const context = { cycle: 0, phase: null, attempt: 1, input_digest: null, idempotency_key: null };
  const events = [...Array(2500).keys()].flatMap((index) => {
    const key = `${index} ${'k'.repeat(2000)}`;
    return [
      { type: 'step_started', key, phase: 'contract', label: `Step ${index}`, seat: null },
      { type: 'step_finished', key },
    ] as const;
  });
  await Promise.all(
    [...events, { type: 'run_waiting', on: 'approval' } as const].map((event) =>
      journal.append(event, context),
    ),
  );
  await journal.close();

  await editor.command('Panda: Show Run');
  await editor.reload();
  await expect.poll(() => editor.run.text()).toMatch(/from the terminal.*Tax from the terminal/);
  seats.calls = [];
  await editor.run.click('Approve');
  await seats.called('implement');
  await expect.poll(() => editor.run.text('Timeline')).toContain('the last 200 steps');
  await editor.run.click('Stop');
  await editor.reaches('Stopped');
});

test('Stop in the editor ends the tests of a run in the terminal, and History opens earlier runs', async () => {
  const marker = path.join(temporaryFolder(), 'pid');
  second.write({
    'src/price.js': `${price}\n`,
    'hang.cjs': `require('fs').writeFileSync(${JSON.stringify(marker)}, String(process.pid)); setInterval(() => {}, 1000);`,
  });
  const ended = panda('check', '--no-review', '--test-command', 'node hang.cjs');
  await editor.reaches(/Checking/);
  await expect.poll(() => existsSync(marker) && readFileSync(marker, 'utf8')).toBeTruthy();
  await editor.stopFromStatusBar();
  await editor.reaches('Stopped');
  expect((await ended).exitCode).not.toBe(0);
  await expect.poll(() => isAlive(Number(readFileSync(marker, 'utf8')))).toBe(false);

  await editor.sidebar.open();
  await editor.sidebar.row('History', 'Make gross add 20% tax').click();
  await editor.reaches('Ready');
});
