import path from 'node:path';
import which from 'which';
import { splitRecords, type Git } from './command';
import type { ObjectFormat } from './private-repository';

/** Where a repository keeps things. In a linked worktree or a submodule, none of them is under `.git/`. */
export interface Layout {
  gitDir: string;
  index: string;
  objects: string;
  format: ObjectFormat;
}

export interface Settings {
  sparse: boolean;
  /** Filters whose program is not installed, and the settings that switch them off. */
  missingFilters: string[];
  config: string[];
}

export async function readLayout(git: Git): Promise<Layout> {
  const asked = [
    '--absolute-git-dir',
    '--git-path',
    'index',
    '--git-path',
    'objects',
    '--show-object-format',
  ];
  const [gitDir = '', index = '', objects = '', format] = (await git.text(['rev-parse', ...asked])).split(
    '\n',
  );
  return {
    gitDir,
    index: path.resolve(git.place.cwd, index),
    objects: path.resolve(git.place.cwd, objects),
    format: format === 'sha256' ? 'sha256' : 'sha1',
  };
}

export async function readSettings(git: Git): Promise<Settings> {
  const wanted = '^(core\\.sparsecheckout|filter\\..*\\.(clean|process))$';
  const records = splitRecords(await git.bytes(['config', '-z', '--get-regexp', wanted], { allow: [1] }));
  const values = new Map(records.map((record) => record.split('\n', 2) as [string, string | undefined]));
  const missing = new Set<string>();
  for (const [key, command = ''] of values) {
    const filter = /^filter\.(.*)\.\w+$/.exec(key)?.[1];
    const program = /^git[- ]lfs\b/.test(command) ? 'git-lfs' : /^[\w.-]+(?=\s|$)/.exec(command)?.[0];
    if (filter === undefined || program === undefined) continue;
    const { PATH, Path } = git.place.env;
    if ((await which(program, { path: PATH ?? Path ?? '', nothrow: true })) === null) missing.add(filter);
  }
  return {
    sparse:
      values.has('core.sparsecheckout') &&
      !/^(false|no|off|0)$/i.test(values.get('core.sparsecheckout') ?? ''),
    missingFilters: [...missing],
    config: [...missing].flatMap((name) =>
      ['required=false', 'clean=', 'smudge=', 'process='].map((setting) => `filter.${name}.${setting}`),
    ),
  };
}
