// `npm run screenshots` plays the journey on the sample, and rewrites the pictures of the README and the walkthrough.
// With PANDA_TEST_SHOTS set to a folder, it also saves every state there in each theme and in a narrow window.
// It needs pngquant on the PATH.
import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import type { Editor } from './pages/editor';
import { sampleProject } from './support/sample';
import { never, scriptedSeats } from './support/seats';
import { useWindow } from './support/suite';
import { themes, useProfile, useTheme, viewport } from './support/window';

type Picture = { name: string; of: 'page' | 'files' | 'picker' };

async function capture(editor: Editor, state: string, picture?: Picture, open?: () => Promise<void>) {
  const { page } = editor;
  const parts = {
    page: page.locator('.editor-group-container').last(),
    files: editor.group,
    picker: page.locator('.quick-input-widget'),
  };
  for (const theme of themes) {
    await useTheme(editor, theme);
    await open?.();
    await page.mouse.move(20, 600);
    await editor.screenshot(`${state} ${theme}`);
    expect.soft(await editor.run.violations(), `${state}, ${theme}`).toEqual([]);
    if (!picture || theme === 'contrast') continue;
    const box = (await parts[picture.of].boundingBox())!;
    const input = await page.screenshot({ clip: { ...box, height: Math.min(box.height, 600) } });
    // A palette makes these a third of the size, and they ship in the VSIX.
    const reduced = execFileSync('pngquant', ['--nofs', '--strip', '--speed', '1', '128', '-'], { input });
    writeFileSync(`media/walkthrough/${picture.name}-${theme}.png`, reduced);
  }
}

async function captureNarrow(editor: Editor, state: string) {
  if (!process.env.PANDA_TEST_SHOTS) return;
  await editor.page.setViewportSize({ ...viewport, width: 860 });
  await expect.poll(() => editor.run.body.evaluate((body) => body.clientWidth)).toBeLessThan(340);
  await editor.screenshot(`${state} narrow`);
  await editor.page.setViewportSize(viewport);
}

/** A seat that never answers holds the run still. */
async function captureRunning(editor: Editor) {
  const seats = await scriptedSeats();
  seats.script = { review: never };
  await editor.command('Panda: Review Changes');
  await editor.pick('Uncommitted changes');
  await editor.decide('Allow');
  await editor.reaches('Reviewing');
  await capture(editor, 'running');
  await editor.stopFromStatusBar();
  await editor.reaches('Stopped');
  await editor.screenshot('stopped');
  seats.close();
}

test('screenshots', { timeout: 1_200_000 }, async () => {
  const sample = await sampleProject();
  const editor = await useWindow(sample.root, { 'editor.fontSize': 12 });
  await editor.openFile('PLAN.md');
  await editor.sidebar.open();
  await editor.command('Panda: Show Run');
  await editor.run.button(/Check Changes/).waitFor();
  await editor.sidebar.welcomeButton('Check Changes').waitFor();
  await capture(editor, 'empty');

  await editor.command('Panda: Review Plan');
  await editor.decide('Allow');
  await editor.reaches('4 findings');
  await editor.sidebar.row('Findings', 'Rounding').click();
  await editor.thread.getByText('Say which way').waitFor();
  await capture(editor, 'advice', { name: 'plan', of: 'files' });

  await editor.run.click('Draft Contract');
  await editor.reaches('Approve contract');
  await editor.run.button('Approve').waitFor();
  await capture(editor, 'contract', { name: 'contract', of: 'page' });
  await editor.run.unfold('Read or edit all of it');
  await editor.run.section('What may change').scrollIntoViewIfNeeded();
  await editor.screenshot('contract limits');
  await captureNarrow(editor, 'contract');

  await editor.run.click('Approve');
  await expect.poll(() => editor.shownText(), { timeout: 300_000 }).toContain('function discount');
  await editor.command('View: Close Other Editors in Group');
  await capture(editor, 'diff', { name: 'diff', of: 'files' });
  await editor.page.screenshot({ path: 'docs/images/journey.png' });

  await editor.run.click('Accept');
  await editor.reaches('Ready');
  await editor.openFile('src/cart.js');
  await capture(editor, 'verdict', { name: 'verdict', of: 'page' });
  await captureNarrow(editor, 'verdict');
  await (await editor.run.unfold('Timeline')).scrollIntoViewIfNeeded();
  await editor.screenshot('timeline');

  writeFileSync(path.join(sample.root, 'src/cart.js'), sample.read('src/cart.js').replace('495', '395'));
  await editor.reaches('Out of date');
  await editor.command('Panda: Check Changes');
  await editor.reaches('Not ready');
  await editor.run.section('Why it is not ready').waitFor();
  await capture(editor, 'failed');

  if (process.env.PANDA_TEST_SHOTS) await captureRunning(editor);

  useProfile(null);
  await capture(editor, 'seats', { name: 'seats', of: 'picker' }, async () => {
    await editor.command('Panda: Set Up Seats');
    await editor.choice('Another server').waitFor();
  });
});
