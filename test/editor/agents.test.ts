import { readFileSync } from 'node:fs';
import path from 'node:path';
import { execa } from 'execa';
import { beforeAll, expect, test } from 'vitest';
import { version } from '../../package.json';
import type { Editor } from './pages/editor';
import { shop } from './support/shop';
import { useWindow } from './support/suite';
import { installation } from './support/window';

let editor: Editor;

beforeAll(async () => {
  editor = await useWindow(shop().root, { 'chat.disableAIFeatures': false });
});

test('the extension alone installs a plugin that starts without Node on the PATH', async () => {
  await editor.command('Panda: Add to Claude Code, Codex or Cursor…');
  await editor.pick('Cursor');
  await editor.pick('Install with the Stop Hook');
  await editor.notification("Cursor now has Panda's skill and tools").waitFor();
  const settings = readFileSync(path.join(installation.env.HOME, '.cursor', 'mcp.json'), 'utf8');
  const { command, args } = JSON.parse(settings).mcpServers.panda;
  const before = args.slice(0, args.indexOf('mcp'));
  const { stdout } = await execa(command, [...before, '--version'], { extendEnv: false, env: { PATH: '' } });
  expect(stdout).toBe(version);
});

test.skipIf(process.env.PANDA_TEST_OLD_EDITOR)(
  'the editor starts the MCP server and finds its tools',
  async () => {
    await editor.command('MCP: List Servers');
    await editor.pick('Panda');
    await editor.pick('Start Server');
    await editor.command('MCP: List Servers');
    await editor.pick('Panda');
    await editor.pick('Show Output');
    await expect
      .poll(() => editor.page.locator('.panel .view-lines').innerText())
      .toMatch(/Discovered\s8\stools/);
  },
);
