import { existsSync, readFileSync, readdirSync, renameSync, statSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { chatReply, httpError, mockServer } from '../support/mock-server';
import { textsOf, type Editor } from './pages/editor';
import { price, shop, taxTest } from './support/shop';
import { useWindow } from './support/suite';
import { installation, installedTools, profileFile, useProfile } from './support/window';

const stateFiles = () =>
  existsSync(installation.env.PANDA_HOME)
    ? readdirSync(installation.env.PANDA_HOME, { recursive: true })
    : [];

/** A window has one as soon as anything but the stubs of activation has loaded. */
const pandaLogs = () =>
  readdirSync(path.join(installation.root, 'user', 'logs'), { recursive: true, withFileTypes: true })
    .filter(({ name }) => name === 'Panda.log')
    .map((log) => path.join(log.parentPath, log.name));

test('the VSIX is under 3 MB', () => {
  expect(statSync(installation.vsix).size).toBeLessThan(3_000_000);
});

test('with no folder, the welcome view and the walkthrough lead to a sample that has its own seats', async () => {
  useProfile(null);
  const editor = await useWindow(null);
  await editor.command('Panda: Check Changes');
  await editor.notification('none is open').getByRole('button', { name: 'Open Folder' }).waitFor();

  await editor.command('Welcome: Open Walkthrough...');
  await editor.pick('Get Started with Panda');
  await editor.page.getByText('Accept a tested change').waitFor();
  await editor.sidebar.open();
  const picture = editor.page.getByAltText('A verdict, with what the old and the new tests showed');
  await expect
    .poll(() => picture.evaluate((image: HTMLImageElement) => image.naturalWidth))
    .toBeGreaterThan(0);
  await editor.screenshot('walkthrough');

  await Promise.all([
    editor.page.waitForEvent('load'),
    editor.sidebar.welcomeButton('Open Sample Project').click(),
  ]);
  await editor.loaded();
  await editor.openFile('PLAN.md');
  await editor.command('Panda: Review Plan');
  expect(await editor.decide('Allow')).toContain('pragmatic (scripted)');
  await editor.reaches('4 findings');
  expect(existsSync(profileFile)).toBe(false);
});

test('in an untrusted workspace no command runs', async () => {
  const before = stateFiles();
  const repo = shop();
  const editor = await useWindow(repo.root, {
    'security.workspace.trust.enabled': true,
    'security.workspace.trust.startupPrompt': 'never',
    'panda.automaticCheck': true,
  });
  repo.write({ 'src/price.js': '' });
  await editor.sidebar.open();
  await editor.sidebar.welcomeButton('Manage Workspace Trust').waitFor();
  await editor.command('Panda: Check Changes');
  await editor
    .notification('Restricted Mode')
    .getByRole('button', { name: 'Manage Workspace Trust' })
    .waitFor();
  expect(stateFiles()).toEqual(before);
});

test('Set Up Project shows the commands that it proved, and saves them', async () => {
  useProfile(null);
  const repo = shop({ '.panda/config.json': null });
  const editor = await useWindow(repo.root);
  await editor.command('Panda: Set Up Project');
  await editor.page.getByText('Panda can check this project').waitFor();
  await editor.screenshot('set-up-project');
  expect(await editor.decide('Save')).toMatch(/npm test: \d+ tests? passed/);
  await editor.notification('Commit .panda/config.json').waitFor();
  expect(JSON.parse(repo.read('.panda/config.json'))).toEqual({ verification_commands: ['npm test'] });
});

describe('in a project with no seats', () => {
  const repo = shop({ 'PLAN.md': '', '.panda/config.json': null });
  const key = ['made', 'up', 'key', '4711'].join('-');
  let editor: Editor;
  let before: unknown;

  beforeAll(async () => {
    useProfile(null);
    before = [stateFiles(), pandaLogs()];
    editor = await useWindow(repo.root);
  });

  const ask = async () => {
    await editor.command('Panda: Ask');
    await editor.answer('Each reviewer answers alone', 'What does gross do?');
    await editor.pick('research');
  };

  test('once active, it loads and does nothing before first use', async () => {
    console.info(`The editor timed Panda’s activation at ${await editor.activationMs()} ms.`);
    await editor.openFile('PLAN.md');
    expect([stateFiles(), pandaLogs()]).toEqual(before);
  });

  test.skipIf(process.platform === 'win32')('missing git gets its next step', async () => {
    const git = path.join(installedTools, 'git');
    renameSync(git, `${git}.away`);
    try {
      await editor.command('Panda: Check Changes');
      await editor.notification(/git/i).getByRole('button', { name: 'Set Tool Paths' }).waitFor();
    } finally {
      renameSync(`${git}.away`, git);
    }
    expect(await editor.notifications()).toHaveLength(1);
  });

  test('an empty plan and a missing seat each get one message with a button', async () => {
    await editor.command('Notifications: Clear All Notifications');
    await editor.command('Panda: Review Plan');
    await editor.notification('The plan is empty').getByRole('button', { name: 'Type a Plan' }).click();
    await editor.answer('Type or paste the plan', 'Add the tax to gross.');
    await editor
      .notification(/seat|reviewer/)
      .getByRole('button', { name: 'Set Up Seats' })
      .waitFor();
    expect(await editor.notifications()).toHaveLength(1);
    await editor.command('Notifications: Clear All Notifications');
  });

  test('Check Changes needs no seat, finds tools off the PATH, and links a reason to its test and output', async () => {
    repo.write({ 'src/price.js': price.replace('return cents;', 'return cents + 1;') });
    await editor.sidebar.open();
    await editor.screenshot('welcome');
    await editor.sidebar.welcomeButton('Check Changes').click();
    await editor.reaches('Not ready');
    await editor.run
      .section('Why it is not ready')
      .getByRole('button', { name: /net is the price itself/ })
      .click();
    await expect.poll(() => editor.activeTab()).toContain('price.test.js');
    await editor.screenshot('not ready');
    expect(await editor.run.text('Good to know')).toContain('"Panda: Set Up Seats"');
    await editor.run.click('Show output');
    await expect.poll(() => editor.activeTab()).toContain('Output');
    expect(await editor.run.violations()).toEqual([]);
  });

  test('the Source Control title checks again, and Show Report opens the report', async () => {
    repo.write({
      'src/price.js': price.replace(/return cents;\n}\n$/, 'return cents * 1.2;\n}\n'),
      [taxTest.path]: taxTest.content,
    });
    await editor.page.locator('.activitybar [aria-label^="Source Control"]').first().click();
    await editor.page.locator('.scm-view').first().hover();
    await editor.page.locator('.sidebar').getByRole('button', { name: 'Check Changes' }).click();
    await editor.reaches('Checks passed');
    await editor.notification('by itself').getByRole('button', { name: 'Turn On' }).waitFor();
    await editor.command('Panda: Show Report');
    await expect.poll(() => editor.activeTab()).toContain('Panda report');
    await expect.poll(() => editor.shownText()).toMatch(/checks.passed/i);
  });

  test('a seat is set up by quick pick; a wrong key, a bad reply and a dead server each say what to do', async () => {
    let reply = JSON.stringify({ answer: 'It adds the tax.' });
    const server = await mockServer(({ path, headers }) => {
      if (path.endsWith('/models')) return { body: { data: [{ id: 'small-model' }] } };
      return headers.authorization === `Bearer ${key}`
        ? chatReply(reply)
        : httpError(401, 'Incorrect API key');
    });
    await editor.command('Panda: Set Up Seats');
    await editor.pick('Another server');
    await editor.screenshot('seats');
    await editor.confirmPicks();
    await editor.answer('address', server.url);
    await editor.answer('secret storage', 'wrong');
    await editor.pick('small-model');
    await editor.notification('Seats saved').waitFor();
    await editor.command('Notifications: Clear All Notifications');

    await ask();
    await editor.decide('Allow');
    await editor.reaches('Incomplete');
    await expect.poll(() => editor.run.text('Answers')).toMatch(/401.*"Panda: Set API Key"/);
    expect(await editor.run.banner.innerText()).toContain('The server refused the key for');
    await editor.screenshot('wrong key');

    await editor.command('Panda: Set Up Seats');
    await editor.pick('Another server');
    await editor.confirmPicks();
    await editor.answer('address', `${server.url}/`);
    await editor.answer('secret storage', 'wrong again');
    await editor.pick('small-model');
    await editor.notification('Seats saved').waitFor();
    expect(JSON.parse(readFileSync(profileFile, 'utf8')).profile.agents).toHaveLength(1);

    await editor.run.click('Set API Key…');
    await editor.answer('secret storage', key);
    await editor.reaches('Answered');
    await expect.poll(() => editor.run.text('Answers')).toContain('It adds the tax.');
    expect(readFileSync(profileFile, 'utf8')).not.toContain(key);

    reply = 'Sure! Here are my thoughts.';
    await editor.run.field('Follow-up question').fill('How much?');
    await editor.run.click('Ask');
    await editor.reaches('Incomplete');
    await expect.poll(() => editor.run.text('Answers')).toMatch(/No answer.*JSON/);
    expect(await editor.run.text('Conversation')).toMatch(
      /What does gross do\?.*It adds the tax\..*How much\?/,
    );
    expect(JSON.stringify(server.requests.at(-1)?.body)).toContain('It adds the tax.');

    await server.close();
    await editor.run.click('Try Again');
    await expect
      .poll(() => editor.run.text('Answers'))
      .toMatch(/No answer.*127\.0\.0\.1.*(reach|running)|No answer.*reach/);
  });

  test('the log tells what happened and holds no key', async () => {
    await editor.command('Panda: Show Log');
    await expect
      .poll(async () => (await textsOf(editor.page.locator('.part.panel .view-lines'))).join())
      .toContain('incomplete');
    const text = pandaLogs()
      .map((log) => readFileSync(log, 'utf8'))
      .join('');
    expect(text).toContain('Command panda.ask');
    expect(text).not.toContain(key);
    await editor.command('View: Toggle Panel Visibility');
  });

  test('a broken profile opens from its message, and its schema marks the fault', async () => {
    writeFileSync(profileFile, '// My seats\n{ "schema_version": 1, "profile": { "agnets": [] } }\n');
    await ask();
    await editor.notification('agnets').getByRole('button', { name: 'Open File' }).click();
    await editor.page.locator('.squiggly-warning').first().waitFor();
    expect(await editor.page.locator('.squiggly-error').count()).toBe(0);
  });

  test.skipIf(process.env.PANDA_TEST_OLD_EDITOR)(
    'one of the editor’s own models is a seat, and reads code through Panda’s tools',
    async () => {
      useProfile(null);
      await editor.command('Panda: Set Up Seats');
      await editor.pick('Scripted echo');
      await editor.confirmPicks();
      await expect.poll(() => existsSync(profileFile)).toBe(true);
      await ask();
      expect(await editor.decide('Allow')).toContain('language model provider');
      await editor.reaches('Answered');
      await expect.poll(() => editor.run.text('Answers')).toMatch(/I read:.*export function gross/);
    },
  );
});
