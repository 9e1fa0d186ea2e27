import { mkdirSync, readdirSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { _electron, chromium } from 'playwright-core';
import { inject } from 'vitest';
import which from 'which';
import { Editor } from '../pages/editor';

export const installation = inject('installation');
export const installedTools = path.join(installation.env.HOME, '.local', 'bin');
export const profileFile = path.join(installation.env.HOME, '.config', 'panda', 'preferences.json');

/** A file of the installed extension. */
export function installedFile(file: string) {
  const extensions = path.join(installation.root, 'extensions');
  return path.join(
    extensions,
    readdirSync(extensions).find((name) => name.startsWith('panda-review'))!,
    file,
  );
}

const quietSettings = {
  'workbench.startupEditor': 'none',
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'workbench.colorTheme': 'Default Dark Modern',
  'workbench.tips.enabled': false,
  'workbench.welcomePage.walkthroughs.openOnInstall': false,
  'workbench.reduceMotion': 'on',
  'window.dialogStyle': 'custom',
  'window.menuStyle': 'custom',
  'security.workspace.trust.enabled': false,
  'editor.minimap.enabled': false,
  'editor.autoIndent': 'none',
  'editor.cursorBlinking': 'solid',
  'editor.quickSuggestions': { other: false },
  'files.autoSave': 'off',
  'comments.openView': 'never',
  'chat.disableAIFeatures': true,
  'git.openRepositoryInParentFolders': 'never',
  'git.blame.statusBarItem.enabled': false,
  'remote.autoForwardPorts': false,
  'telemetry.telemetryLevel': 'off',
  'update.mode': 'none',
  'extensions.autoCheckUpdates': false,
  'extensions.ignoreRecommendations': true,
  'json.schemaDownload.enable': false,
  'npm.fetchOnlinePackageInfo': false,
  'typescript.disableAutomaticTypeAcquisition': true,
  'typescript.tsserver.useSyntaxServer': 'always',
};

function writeJson(file: string, value: object) {
  mkdirSync(path.dirname(file), { recursive: true });
  writeFileSync(file, JSON.stringify(value, null, 2));
}

// The editor's own Git extension does not look beyond the PATH.
const machineSettings = { 'git.path': realpathSync(which.sync('git')) };

function useSettings(settings: object) {
  const folder = path.join(installation.root, 'user');
  // An extension host on a server reads its proxy from the machine's settings.
  const network = Object.entries(settings).filter(([name]) => name.startsWith('http.'));
  writeJson(path.join(folder, 'Machine', 'settings.json'), {
    ...machineSettings,
    ...Object.fromEntries(network),
  });
  writeJson(path.join(folder, 'User', 'settings.json'), {
    ...quietSettings,
    ...machineSettings,
    ...settings,
  });
}

/** Null takes the profile away. */
export function useProfile(profile: object | null) {
  if (profile) writeJson(profileFile, { schema_version: 1, profile });
  else rmSync(profileFile, { force: true });
}

const themeNames = {
  light: ['Light Modern', 'vscode-light'],
  contrast: ['Dark High Contrast', 'vscode-high-contrast'],
  dark: ['Dark Modern', 'vscode-dark'],
};
export const themes = Object.keys(themeNames) as (keyof typeof themeNames)[];

/** Waits until the run's page has it too. */
export async function useTheme(editor: Editor, theme: (typeof themes)[number]) {
  const [name, kind] = themeNames[theme];
  await editor.command('Preferences: Color Theme');
  await editor.search('Select Color Theme', name);
  await editor.run.body.and(editor.run.frame.locator(`.${kind}`)).waitFor();
}

export const viewport = { width: 1440, height: 900 };
const offline = [
  '--disable-gpu',
  '--disable-quic',
  '--no-first-run',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
];

/** A new window on a folder, a workspace file, or nothing. */
export async function openWindow(target: string | null, settings: object = {}) {
  useSettings(settings);
  const { editor, root, env } = installation;
  if ('executable' in editor) {
    const places = [`--user-data-dir=${root}/user`, `--extensions-dir=${root}/extensions`];
    const args = [
      ...places,
      '--no-sandbox',
      '--password-store=basic',
      '--skip-release-notes',
      '--new-window',
      ...(target ? [target] : []),
    ];
    const app = await _electron.launch({ executablePath: editor.executable, args, env });
    const page = await app.firstWindow();
    await page.setViewportSize(viewport);
    return new Editor(page, () => app.close()).loaded();
  }
  // Each window has a new browser profile, and all share the cache that holds the compiled workbench.
  const browser = await chromium.launchPersistentContext('', {
    executablePath: editor.browser,
    args: [...offline, `--disk-cache-dir=${root}/browser-cache`],
    viewport,
    reducedMotion: 'reduce',
  });
  const [page] = browser.pages();
  page.on('dialog', (dialog) => void dialog.accept());
  const query = target
    ? `${target.endsWith('.code-workspace') ? 'workspace' : 'folder'}=${encodeURIComponent(target)}`
    : 'ew=true';
  await page.goto(`${editor.url}/?${query}`, { timeout: 120_000 });
  return new Editor(page, async () => {
    // Leaving the page tells the server to end its extension host.
    await page.goto('about:blank');
    await browser.close();
  }).loaded();
}
