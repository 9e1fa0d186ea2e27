// Packs the extension and installs it in a throwaway editor, once for the whole suite.
import { execFileSync } from 'node:child_process';
import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { downloadAndUnzipVSCode, resolveCliPathFromVSCodeExecutablePath } from '@vscode/test-electron';
import type { TestProject } from 'vitest/node';
import which from 'which';
import { findCodeServer, startCodeServer } from '../../../scripts/code-server.mjs';
import { packExtension, packFolder } from '../../../scripts/vsix.mjs';
import { toolPath } from '../../support/tool-path';

export interface Installation {
  root: string;
  vsix: string;
  env: Record<string, string>;
  editor: { url: string; browser: string } | { executable: string };
}

declare module 'vitest' {
  interface ProvidedContext {
    installation: Installation;
  }
}

export default async function installEditor(project: TestProject) {
  const root = realpathSync(mkdtempSync(path.join(tmpdir(), 'panda-editor-')));
  const vsixes = [path.join(root, 'panda.vsix')];
  await packExtension(vsixes[0]);
  if (project.vite.config.mode !== 'screenshots') {
    vsixes.push(path.join(root, 'model-provider.vsix'));
    await packFolder(path.join(import.meta.dirname, '..', 'model-provider'), vsixes[1]);
  }
  const env = editorEnvironment(root);
  const shared = { root, vsix: vsixes[0], env };
  const remove = () => {
    const kept = process.env.PANDA_TEST_SHOTS;
    if (kept) cpSync(path.join(root, 'user', 'logs'), path.join(kept, 'logs'), { recursive: true });
    rmSync(root, { recursive: true, force: true, maxRetries: 5 });
  };

  const executable = await desktopEditor();
  if (executable) {
    const places = [`--user-data-dir=${root}/user`, `--extensions-dir=${root}/extensions`];
    const installs = vsixes.flatMap((vsix) => ['--install-extension', vsix]);
    execFileSync(
      resolveCliPathFromVSCodeExecutablePath(executable),
      [...places, '--no-sandbox', ...installs],
      { shell: process.platform === 'win32' },
    );
    project.provide('installation', { ...shared, editor: { executable } });
    return remove;
  }

  const program = findCodeServer();
  const browser = [
    process.env.PANDA_CHROMIUM,
    'chromium-headless-shell',
    'chromium',
    'chromium-browser',
    'google-chrome',
  ]
    .map((name) => name && which.sync(name, { nothrow: true }))
    .find(Boolean);
  if (!program || !browser) {
    throw new Error(
      'The editor suite needs desktop VS Code, or else code-server and Chromium. See docs/architecture.md.',
    );
  }
  const args = fewBuiltIns(program, path.join(root, 'built-in'));
  const server = await startCodeServer({ program, folder: root, vsixes, env, args });
  project.provide('installation', { ...shared, editor: { url: server.url, browser } });
  return async () => {
    await server.stop();
    remove();
  };
}

/** Each window would otherwise start a TypeScript server and a dozen extensions that no test looks at. */
function fewBuiltIns(program: string, folder: string) {
  const all = ['../../share/code-server/lib/vscode', '../../lib/vscode']
    .map((place) => path.join(realpathSync(program), place, 'extensions'))
    .find((place) => existsSync(place));
  if (!all) return [];
  const used =
    'git git-base javascript json json-language-features log markdown-basics theme-defaults theme-seti';
  mkdirSync(folder);
  for (const name of used.split(' ')) symlinkSync(path.join(all, name), path.join(folder, name));
  return ['--builtin-extensions-dir', folder];
}

/** The desktop editor needs a display and a download. PANDA_EDITOR chooses `desktop` or `code-server` outright. */
async function desktopEditor() {
  const chosen = process.env.PANDA_EDITOR;
  const hasDisplay =
    process.platform !== 'linux' || Boolean(process.env.DISPLAY ?? process.env.WAYLAND_DISPLAY);
  if (chosen === 'desktop') return downloadAndUnzipVSCode();
  return chosen || !hasDisplay ? null : downloadAndUnzipVSCode().catch(() => null);
}

/** No key, login, client or local model server of the developer's can be found from here. */
function editorEnvironment(root: string): Record<string, string> {
  const home = path.join(root, 'home');
  // As after a launch from the Dock, git and npm are not on the PATH: only where their installers put them.
  const installed = path.join(home, '.local', 'bin');
  mkdirSync(installed, { recursive: true });
  const linked = process.platform === 'win32' ? [] : ['git', 'npm'];
  for (const tool of linked) symlinkSync(realpathSync(which.sync(tool)), path.join(installed, tool));
  writeFileSync(path.join(home, '.gitconfig'), '[user]\nname = Test\nemail = test@example.com\n');
  const display = Object.entries(process.env).filter(([name]) =>
    /^(DISPLAY|WAYLAND_DISPLAY|XAUTHORITY|SYSTEMROOT|COMSPEC|PATHEXT)$/i.test(name),
  );
  return {
    ...(Object.fromEntries(display) as Record<string, string>),
    PATH: toolPath(path.join(root, 'bin'), linked.length > 0 ? [] : ['git', 'npm']),
    HOME: home,
    USERPROFILE: home,
    SHELL: '/bin/sh',
    LANG: 'C.UTF-8',
    GIT_CONFIG_NOSYSTEM: '1',
    PANDA_HOME: path.join(root, 'state'),
    PANDA_LOCAL_SERVERS: 'none',
    PANDA_SYSTEM_PATHS: 'none',
    // A login shell would bring the developer's PATH back.
    VSCODE_CLI: '1',
  };
}
