import { existsSync, readdirSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import which from 'which';

type Env = NodeJS.ProcessEnv;

/** Where installers and version managers put programs. `*` is a version, and the newest comes first. */
const homeFolders = [
  '.local/bin',
  'bin',
  '.claude/local',
  '.opencode/bin',
  '.npm-global/bin',
  '.volta/bin',
  '.bun/bin',
  '.deno/bin',
  '.cargo/bin',
  'go/bin',
  '.asdf/shims',
  '.pyenv/shims',
  '.rbenv/shims',
  '.local/share/mise/shims',
  '.local/share/pnpm',
  'Library/pnpm',
  '.local/share/fnm/aliases/default/bin',
  'Library/Application Support/fnm/aliases/default/bin',
  '.nvm/versions/node/*/bin',
  '.nix-profile/bin',
];
const windowsHomeFolders = ['AppData/Roaming/npm', 'AppData/Local/Microsoft/WinGet/Links', 'scoop/shims'];
const systemFolders = [
  '/opt/homebrew/bin',
  '/usr/local/bin',
  '/usr/local/go/bin',
  '/opt/local/bin',
  '/home/linuxbrew/.linuxbrew/bin',
  '/snap/bin',
];

interface Lookup {
  path: string | null;
  /** The folders searched, in order. */
  tried: string[];
}

/** Looks in the environment's PATH and then under its home folder, and nowhere else. */
export async function findExecutable(name: string, env: Env): Promise<Lookup> {
  // A relative entry would find whatever the current folder holds, which may be the code under review.
  const folders = [...pathFolders(env), ...foldersUnderHome(env)].filter((folder) => path.isAbsolute(folder));
  const tried = path.isAbsolute(name) ? [path.dirname(name)] : [...new Set(folders)];
  for (const folder of tried) {
    const found = await which(path.resolve(folder, name), { nothrow: true, pathExt: env.PATHEXT });
    if (found) return { path: found, tried };
  }
  return { path: null, tried };
}

/**
 * An editor started from the Dock or a menu lacks the shell's PATH. This adds the usual folders after it, so that
 * nothing which was already found changes. Only a host may ask for the system-wide ones.
 */
export function widenPath(env: Env, { systemWide = false } = {}): Env {
  const usual = [
    ...foldersUnderHome(env),
    ...(systemWide && process.platform !== 'win32' ? systemFolders : []),
  ];
  const folders = new Set([...pathFolders(env), ...usual.filter((folder) => existsSync(folder))]);
  return { ...env, [pathName(env)]: [...folders].join(path.delimiter) };
}

/**
 * Windows looks in the current folder before the PATH, so a `git.exe` in the code under review would run in git's
 * place. Given a whole path, it looks nowhere else.
 */
export function trustedProgram(name: string, env: Env, platform = process.platform): string {
  if (platform !== 'win32') return name;
  const folders = pathFolders(env, platform).filter((folder) => path.isAbsolute(folder));
  const found = folders.map((folder) => path.join(folder, `${name}.exe`)).find((file) => existsSync(file));
  return found ?? path.join(folders[0] ?? path.parse(process.execPath).root, `${name}.exe`);
}

export function homeFolder(env: Env): string {
  return givenHome(env) ?? homedir();
}

function givenHome(env: Env): string | undefined {
  return (process.platform === 'win32' ? [env.USERPROFILE, env.HOME] : [env.HOME]).find(Boolean);
}

function pathName(env: Env, platform = process.platform): string {
  if (platform !== 'win32') return 'PATH';
  return Object.keys(env).find((name) => name.toUpperCase() === 'PATH') ?? 'Path';
}

function pathFolders(env: Env, platform = process.platform): string[] {
  return (env[pathName(env, platform)] ?? '')
    .split(platform === 'win32' ? ';' : ':')
    .map((folder) => folder.replace(/^"(.*)"$/, '$1'))
    .filter(Boolean);
}

function foldersUnderHome(env: Env): string[] {
  const windows = process.platform === 'win32';
  const home = givenHome(env);
  if (!home) return [];
  return [...homeFolders, ...(windows ? windowsHomeFolders : [])].flatMap((pattern) => {
    const [before = '', after] = pattern.split('*');
    const folder = path.join(home, before);
    return after === undefined ? [folder] : versionsIn(folder).map((name) => path.join(folder, name, after));
  });
}

function versionsIn(folder: string): string[] {
  try {
    return readdirSync(folder).sort((a, b) => b.localeCompare(a, 'en', { numeric: true }));
  } catch {
    return [];
  }
}
