import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';

/** Contents by path; `null` deletes. */
export type Files = Record<string, string | Uint8Array | null>;

export const temporaryFolder = (name = 'folder') =>
  realpathSync.native(mkdtempSync(path.join(tmpdir(), `${name}-`)));

export function writeFiles(root: string, files: Files) {
  for (const [name, content] of Object.entries(files)) {
    const file = path.join(root, name);
    if (content === null) {
      rmSync(file, { recursive: true, force: true });
    } else {
      mkdirSync(path.dirname(file), { recursive: true });
      writeFileSync(file, content);
    }
  }
}

/** A real git repository with the files as its first commit. */
export function repository(files: Files, root = temporaryFolder('repo')) {
  const git = (...args: string[]) =>
    execFileSync('git', args, { cwd: root, encoding: 'utf8', stdio: 'pipe' }).trim();
  const write = (more: Files) => writeFiles(root, more);
  const commit = (more: Files = {}, message = 'Change') => {
    write(more);
    git('add', '-A');
    git('commit', '-q', '--allow-empty', '-m', message);
    return git('rev-parse', 'HEAD');
  };
  git('init', '-q');
  commit(files, 'Start');
  return { root, git, write, commit, read: (name: string) => readFileSync(path.join(root, name), 'utf8') };
}

/** In place of the filter for secrets. */
export const unredacted = async (text) => text;
