import { execFile } from 'node:child_process';
import { constants } from 'node:fs';
import {
  copyFile,
  mkdir,
  readdir,
  readFile,
  readlink,
  realpath,
  stat,
  symlink,
  writeFile,
} from 'node:fs/promises';
import path from 'node:path';
import { promisify } from 'node:util';
import { ifPresent } from '../../system/disk';
import { mapInBatches, pathInside, removeAll } from '../../system/files';
import { folderCloner, isWindows } from '../../system/platform';
import { toolchains } from '../../toolchains/all';
import { anyOf } from '../../toolchains/file-kinds';
import { allPatterns, isInstalledName } from '../../toolchains/files';
import { relocateText, type Relocation } from '../../toolchains/relocation';
import { TOOL_CACHE } from './surroundings';

const copyRules = toolchains.flatMap(({ copy }) => copy ?? []);
/** Where installers write the absolute path of the project or of its environment. */
const INSTALL_RECORD = anyOf(
  /(^|\/)(\.?bin|Scripts)\/[^/]+$/,
  ...copyRules.map(({ installRecords }) => installRecords),
);
const CACHE = allPatterns('caches');
const MAX_RECORD_BYTES = 2 ** 20;

/** Reflinks where the file system has them. Never a hard link, through which a check could change the original. */
export async function cloneFile(from: string, to: string): Promise<void> {
  await ifPresent(copyFile(from, to, constants.COPYFILE_FICLONE));
}

/** Copies installed dependencies, and points their links and install records at the copy. */
export async function cloneDependency(
  dependency: string,
  relocation: Relocation,
  { windows = isWindows(), cloner = folderCloner() } = {},
): Promise<void> {
  const { from, to, signal } = relocation;
  // The folder itself may be a link, as when worktrees share one.
  const real = await ifPresent(realpath(path.join(from, dependency)));
  if (real === null) return;
  await mkdir(path.dirname(path.join(to, dependency)), { recursive: true });
  const moved = copyRules.find((rules) => rules.moved?.files.test(dependency))?.moved;
  if (moved)
    return writeFile(
      path.join(to, dependency),
      moved.rewrite(await readFile(real, 'utf8'), dependency, relocation),
    );
  if (!(await stat(real)).isDirectory()) return cloneFile(real, path.join(to, dependency));

  const isCloned = cloner !== null && (await cloneWhole(cloner, real, path.join(to, dependency), signal));

  const cloneLink = async (file: string): Promise<void> => {
    const target = path.resolve(from, path.dirname(file), await readlink(path.join(from, file)));
    const own = pathInside(real, target);
    const inside = own === null ? pathInside(from, target) : path.join(dependency, own);
    const link = path.join(to, file);
    if (isCloned) await removeAll(link);
    // Without a privilege, Windows links only to folders.
    if (windows && (await ifPresent(stat(target)))?.isFile()) return cloneFile(target, link);
    if (windows) return symlink(inside === null ? target : path.join(to, inside), link, 'junction');
    return symlink(
      inside === null ? target : path.relative(path.dirname(link), path.join(to, inside)) || '.',
      link,
    );
  };
  await walk(from, dependency, async (file, kind) => {
    signal.throwIfAborted();
    if (kind === 'folder') {
      await mkdir(path.join(to, file), { recursive: true });
      return;
    }
    if (kind === 'cache') return isCloned ? removeAll(path.join(to, file)) : undefined;
    if (kind === 'link') return cloneLink(file);
    if (!isCloned) await cloneFile(path.join(from, file), path.join(to, file));
    const text = await recordText(to, file);
    const relocated = text === null ? null : relocateText(text, relocation);
    if (relocated !== null && relocated !== text)
      await writeFile(
        path.join(to, file),
        copyRules.reduce((mended, rules) => rules.mendRecord?.(mended, to) ?? mended, relocated),
      );
  });
}

/** False where the disk cannot clone, as between two volumes. */
async function cloneWhole(
  [program = '', ...flags]: string[],
  from: string,
  to: string,
  signal: AbortSignal,
): Promise<boolean> {
  try {
    await promisify(execFile)(program, [...flags, `${from}/.`, to], { signal });
    return true;
  } catch {
    await removeAll(to);
    return false;
  }
}

/** Links and install records among the copy's dependencies that lead to the workspace. */
export async function leaksIn(dependency: string, relocation: Relocation): Promise<string[]> {
  const leaks: string[] = [];
  await walk(relocation.to, dependency, async (file, kind) => {
    const text = kind === 'file' ? await recordText(relocation.to, file) : null;
    if (text !== null && relocateText(text, relocation) !== text) leaks.push(file);
    if (kind === 'link' && (await leadsBack(file, relocation))) leaks.push(file);
  });
  return leaks;
}

export async function leadsBack(link: string, { from, to }: Relocation): Promise<boolean> {
  const target = await ifPresent(realpath(path.join(to, link)));
  return target !== null && pathInside(from, target) !== null && pathInside(to, target) === null;
}

type Visit = (file: string, kind: 'folder' | 'file' | 'link' | 'cache') => Promise<void>;

async function walk(root: string, top: string, visit: Visit): Promise<void> {
  for (let folders = [top]; folders.length > 0;) {
    const listings = await mapInBatches(folders, async (folder) => {
      const entries = await ifPresent(readdir(path.join(root, folder), { withFileTypes: true }));
      if (entries) await visit(folder, 'folder');
      // Compiled caches name the workspace's files, and may be stale.
      const caches = (entries ?? []).filter((entry) => entry.isDirectory() && isCache(folder, entry.name));
      for (const { name } of caches) await visit(`${folder}/${name}`, 'cache');
      const kept = (entries ?? []).filter((entry) => !caches.includes(entry));
      return kept.map((entry) => ({ entry, file: `${folder}/${entry.name}` }));
    });
    const entries = listings.flat();
    await mapInBatches(entries, async ({ entry, file }) => {
      if (entry.isFile() || entry.isSymbolicLink()) await visit(file, entry.isFile() ? 'file' : 'link');
    });
    folders = entries.filter(({ entry }) => entry.isDirectory()).map(({ file }) => file);
  }
}

function isCache(folder: string, name: string): boolean {
  return TOOL_CACHE.test(name) && (CACHE.test(name) || isInstalledName(path.posix.basename(folder)));
}

async function recordText(root: string, file: string): Promise<string | null> {
  const stats = INSTALL_RECORD.test(file) ? await ifPresent(stat(path.join(root, file))) : null;
  if (!stats || stats.size > MAX_RECORD_BYTES) return null;
  const bytes = await readFile(path.join(root, file));
  return bytes.includes(0) ? null : bytes.toString();
}
