import { existsSync, lstatSync } from 'node:fs';
import { readdir, readFile, stat } from 'node:fs/promises';
import path, { posix } from 'node:path';
import picomatch from 'picomatch';
import { glob } from 'tinyglobby';
import type { CheckRules } from '../../core/contract';
import { digest, sha256 } from '../../core/digest';
import { pathMatcher } from '../../core/paths';
import type { TreeId } from '../../core/snapshot';
import type { Outside } from '../../ports/workspace';
import { ifPresent } from '../../system/disk';
import { ancestorsOf, mapInBatches } from '../../system/files';
import { allNames, allPatterns, insideInstalled, isInstalledName } from '../../toolchains/files';
import type { Store } from '../git/store';
import { pathFault } from '../safe-path';
import { generatedFinder } from '../snapshots/generated';
import { filesOnDisk, looseAmong } from '../snapshots/ignored';
import { entryAt } from '../trees/entries';

/** What checks use that a snapshot does not hold. Paths are relative to the root. */
export interface Surroundings {
  /** Installed dependencies, with a stamp that changes when they do. */
  dependencies: Record<string, string>;
  /** Files that go to the check copy as they are. */
  carried: string[];
  /** The digest of the tree's manifests and lock files. */
  locks: string;
}

/** Projects often ignore these, and they decide which dependencies are used. */
const ALWAYS_CARRIED = new Set([...allNames('locks'), ...allNames('carried')]);
const DECLARATIONS = [...ALWAYS_CARRIED, ...allNames('manifests')];
/** Where package managers install or keep their settings, when the project ignores the folder. */
const INSTALLED_FOLDERS = allNames('installedIfIgnored');
/** What tools write among the dependencies while they run. */
export const TOOL_CACHE = allPatterns('toolCaches');

const STAMPED_FILES = 5000;
const MAX_HASHED_BYTES = 4 * 2 ** 20;

interface Request {
  tree: TreeId;
  rules: CheckRules;
  outside: string[];
}

export async function readSurroundings(
  store: Store,
  request: Request & { folder: string },
): Promise<Surroundings> {
  const { tree, outside, folder } = request;
  const dependencies = await stampsOf(store.root, installedAmong(store.root, outside));
  const folders = new Set([
    '.',
    ...ancestorsOf(`${folder}/`),
    ...Object.keys(dependencies).map((each) => posix.dirname(each)),
  ]);
  const lockPaths = [...folders].sort().flatMap((each) => DECLARATIONS.map((name) => posix.join(each, name)));
  const locks = await mapInBatches(lockPaths, async (file) => [file, (await entryAt(store, tree, file))?.id]);
  return {
    dependencies,
    carried: await carriedFiles(store, request),
    locks: digest(locks.filter(([, id]) => id !== undefined)),
  };
}

/** Sorts what lies outside the tree by how it reaches the copy. */
export async function sortOutside(store: Store, request: Request): Promise<Outside> {
  const installed = installedAmong(store.root, request.outside);
  const carried = await carriedFiles(store, request);
  const isInstalled = pathMatcher(installed);
  const [files, folders] = [new Set(carried), new Set(carried.flatMap(ancestorsOf))];
  const loose: string[] = [];
  for (const entry of looseAmong(store.root, request.outside)) {
    const name = entry.replace(/\/$/, '');
    const isCarried = folders.has(name)
      ? (await filesOnDisk(store.root, [entry])).every((file) => files.has(file.path))
      : files.has(entry);
    if (!isCarried && !isInstalled(name)) loose.push(entry);
  }
  return { installed, carried, loose };
}

async function carriedFiles(store: Store, { tree, rules, outside }: Request): Promise<string[]> {
  const findGenerated = generatedFinder(store.root);
  const carried = [
    ...outside.filter(
      (file) => ALWAYS_CARRIED.has(posix.basename(file)) && !file.endsWith('/') && !findGenerated(file),
    ),
    ...(await filesNamedBy(store.root, rules.carry_files)),
  ];
  // The tree's own version of a file is the one under judgement.
  const absent = await mapInBatches([...new Set(carried)].sort(), async (file) =>
    (await entryAt(store, tree, file))?.mode.match(/^1[02]0/) ? [] : [file],
  );
  return absent.flat();
}

export function installedAmong(root: string, outside: string[]): string[] {
  const findGenerated = generatedFinder(root);
  // A rule such as `vendor/*` ignores what a folder holds, and not the folder.
  const emptied = new Set(
    outside
      .filter((file) =>
        INSTALLED_FOLDERS.some((evidence) => evidence.includes('/') && `/${file}`.endsWith(`/${evidence}`)),
      )
      .map((file) => posix.dirname(file)),
  );
  const installed = outside.flatMap((file) => {
    if (emptied.has(posix.dirname(file))) return [file.replace(/\/$/, '')];
    const generated = findGenerated(file);
    if (generated) return generated.kind === 'dependency' ? [generated.path] : [];
    // An environment may also be a link to one that lies elsewhere.
    if (!file.endsWith('/')) return findGenerated(`${file}/`)?.kind === 'dependency' ? [file] : [];
    const isInstalled = INSTALLED_FOLDERS.some(
      (evidence) =>
        evidence.split('/')[0] === posix.basename(file) && existsSync(path.join(root, file, '..', evidence)),
    );
    return isInstalled ? [file.slice(0, -1)] : [];
  });
  return [...new Set(installed)].sort();
}

/** Those where nothing is installed are left out. */
export async function stampsOf(root: string, installed: string[]): Promise<Record<string, string>> {
  const stamps = await mapInBatches(installed, (each) => stampOf(path.join(root, each)), 4);
  return Object.fromEntries(installed.flatMap((each, at) => (stamps[at] ? [[each, stamps[at]]] : [])));
}

export async function digestSurroundings(root: string, surroundings: Surroundings): Promise<string> {
  const { dependencies, locks, carried } = surroundings;
  const files = await mapInBatches(carried, async (file) => {
    const stats = await ifPresent(stat(path.join(root, file)));
    if (!stats?.isFile()) return [file, null];
    const bytes =
      stats.size > MAX_HASHED_BYTES ? null : await readFile(path.join(root, file)).catch(() => null);
    return [file, bytes ? sha256(bytes) : [stats.size, stats.mtimeMs]];
  });
  return digest({ dependencies, locks, files });
}

async function filesNamedBy(root: string, patterns: string[]): Promise<string[]> {
  const found = await mapInBatches(patterns, async (written) => {
    const pattern = written.replace(/^(\.\/)+/, '').replace(/\/+$/, '');
    if (pathFault(pattern) !== null) return [];
    if ((await ifPresent(stat(path.join(root, pattern))))?.isFile()) return [pattern];
    const isInstalled = picomatch.scan(pattern).base.split('/').some(isInstalledName);
    const ignore = ['**/.git', ...(isInstalled ? [] : insideInstalled)];
    return (await glob([pattern, `${pattern}/**`], { cwd: root, dot: true, ignore })).filter(
      pathMatcher([pattern]),
    );
  });
  return found.flat();
}

/**
 * Sizes and times of the files nearest the top, where installers keep their records: always every package's own
 * folder, and deeper as far as the budget goes. Null when nothing is installed there.
 */
export async function stampOf(target: string): Promise<string | null> {
  const top = await ifPresent(stat(target));
  if (!top?.isDirectory()) return top && digest([top.size, top.mtimeMs]);
  const rows: string[] = [];
  let level = [''];
  for (let depth = 0; level.length > 0 && (depth < 2 || rows.length < STAMPED_FILES); depth++) {
    const deeper = await mapInBatches(level, async (folder) => {
      const entries = await readdir(path.join(target, folder), { withFileTypes: true }).catch(() => []);
      const kept = entries
        .filter(({ name }) => !TOOL_CACHE.test(name))
        .sort((a, b) => (a.name < b.name ? -1 : 1));
      return kept.map((entry) => ({ file: `${folder}/${entry.name}`, isFolder: entry.isDirectory() }));
    });
    const entries = deeper.flat();
    const allowed = depth < 2 ? Infinity : STAMPED_FILES - rows.length;
    const describe = ({ file, isFolder }: (typeof entries)[number], at: number): string => {
      const stats =
        isFolder || at >= allowed ? undefined : lstatSync(target + file, { throwIfNoEntry: false });
      return `${file} ${stats?.size ?? ''} ${stats?.mtimeMs ?? ''}`;
    };
    for (const row of await mapInBatches([...entries.entries()], ([at, entry]) => describe(entry, at), 1000))
      rows.push(row);
    level = entries.filter((entry) => entry.isFolder).map((entry) => entry.file);
  }
  return rows.length === 0 ? null : sha256(rows.join('\n'));
}
