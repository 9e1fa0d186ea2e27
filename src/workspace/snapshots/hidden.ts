import { mkdir, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { glob } from 'tinyglobby';
import type { TreeId } from '../../core/snapshot';
import { ancestorsOf, mapInBatches } from '../../system/files';
import { insideInstalled } from '../../toolchains/files';
import { joinRecords, splitRecords } from '../git/command';
import { storeFolder, type Store } from '../git/store';
import { readText } from '../trees/content';
import { generatedFinder } from './generated';
import { withTemporaryFolder } from './indexes';

const MAX_FILES_OF_A_FOLDER = 1000;

/** Of the paths outside the snapshot, the files that the ignore rules of `base` would have let in. */
export async function hiddenFiles(store: Store, base: TreeId, outside: string[]): Promise<string[]> {
  // With no history, every rule is new and none hides anything from a comparison.
  if (base === store.emptyTree) return [];
  const findGenerated = generatedFinder(store.root);
  const suspects = await notIgnoredBy(
    store,
    base,
    outside.filter((file) => !findGenerated(file)),
  );
  const inFolders: string[] = [];
  for (const folder of suspects.filter((file) => file.endsWith('/'))) {
    const names = await glob('**', {
      cwd: path.join(store.root, folder),
      dot: true,
      followSymbolicLinks: false,
      ignore: ['**/.git', ...insideInstalled],
    });
    const files = names.map((name) => folder + name).filter((file) => !findGenerated(file));
    inFolders.push(...files.sort().slice(0, MAX_FILES_OF_A_FOLDER));
  }
  const loose = suspects.filter((file) => !file.endsWith('/'));
  return [...loose, ...(await notIgnoredBy(store, base, inFolders))].sort();
}

/** Asks git in a folder that holds only the tree's `.gitignore` files. The user's global rules still apply. */
export async function notIgnoredBy(store: Store, tree: TreeId, files: string[]): Promise<string[]> {
  if (files.length === 0) return [];
  return withTemporaryFolder(store.home, async (cwd) => {
    await mapInBatches([...new Set(['.', ...files.flatMap(ancestorsOf)])], async (folder) => {
      const rules = await readText(store, tree, `${folder}/.gitignore`);
      if (rules === null) return;
      await mkdir(path.join(cwd, folder), { recursive: true });
      await writeFile(path.join(cwd, folder, '.gitignore'), rules);
    });
    const git = store.user.at({ cwd, env: { GIT_DIR: storeFolder(store.home), GIT_WORK_TREE: cwd } });
    // The prefix keeps a name that starts with a colon from being read as a pathspec.
    const input = joinRecords(files.map((file) => `./${file}`));
    const output = await git.bytes(['check-ignore', '--no-index', '-z', '--stdin'], { input, allow: [1] });
    const ignored = new Set(splitRecords(output));
    return files.filter((file) => !ignored.has(`./${file}`));
  });
}
