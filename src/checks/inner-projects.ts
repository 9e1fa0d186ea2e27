// A repository may hold several projects, each with its own manifest and tests.
import { posix } from 'node:path';
import { foldersUpFrom, joinPath } from '../core/paths';
import type { Trees } from '../ports/workspace';
import { toolchains } from '../toolchains/all';
import { escapeRegExp } from '../toolchains/data';
import { isInstalledName } from '../toolchains/files';
import type { TreeProject } from '../toolchains/project';
import type { Toolchain } from '../toolchains/toolchain';

/** A manifest in such a folder belongs to a sample, or to someone else's code. */
const aside =
  /^(\..*|_*(tests?|specs?|e2e|fixtures?|testdata|examples?|samples?|demos?|templates?|docs?|bench(es|marks?)?|fuzz|vendor|third[-_]?party)_*|.*\{\{.*)$/i;
const DEEPEST = 4;
const prose = /\.(md|mdx|rst|adoc)$|(^|\/)(LICEN[CS]E|CODEOWNERS|\.gitignore)$|^\.github\//;
/** How manifests of any kind give their package its name. */
const ownName = /(?:\bname"?\s*[:=]\s*["']?|^module\s+|<artifactId>)([\w@./-]+)/gm;

const marksOf = ({ files }: Toolchain): string[] => [...(files.manifests ?? []), ...(files.marks ?? [])];
const allMarks = new Set(toolchains.flatMap(marksOf));

export const isWithin = (folder: string, path: string): boolean =>
  folder === '' || path === folder || path.startsWith(`${folder}/`);

export const marksProject = (toolchain: Toolchain, project: TreeProject, folder: string): boolean =>
  marksOf(toolchain).some((name) => project.has(joinPath(folder, name)));

/** The folders below this one that hold a manifest, each after those above it. */
export function innerProjects({ files }: TreeProject, folder: string): string[] {
  const marked = files
    .filter((file) => allMarks.has(file.slice(file.lastIndexOf('/') + 1)))
    .map((file) => joinPath(file, '..'))
    .filter((each) => each !== folder && isWithin(folder, each));
  return [...new Set(marked)].sort().filter((each) => {
    const names = posix.relative(`/${folder}`, `/${each}`).split('/');
    return names.length <= DEEPEST && !names.some((name) => aside.test(name) || isInstalledName(name));
  });
}

/** The projects that hold a changed file, and those that use them. A file of no project may concern any. */
export async function affectedProjects(
  all: string[],
  changed: string[],
  trees: Trees,
  project: TreeProject,
): Promise<string[]> {
  if (all.length < 2) return all;
  const affected = new Set<string>();
  for (const file of changed) {
    const owner = foldersUpFrom(file).find((folder) => all.includes(folder));
    if (owner !== undefined) affected.add(owner);
    else if (!prose.test(file)) return all;
  }
  // A set's loop also visits what is added on the way.
  for (const used of affected) {
    for (const user of all)
      if (!affected.has(user) && (await uses(user, used, trees, project))) affected.add(user);
  }
  return all.filter((folder) => affected.has(folder));
}

/** By its package's name in a manifest, or by its folder's name in a path. Running one too many costs only time. */
async function uses(user: string, used: string, trees: Trees, project: TreeProject): Promise<boolean> {
  // What lies inside a project, such as its web site, names it too, and is seldom even installed.
  if (isWithin(used, user)) return false;
  const manifestsOf = async (folder: string): Promise<string> =>
    (await Promise.all([...allMarks].map((name) => project.read(joinPath(folder, name))))).join('\n');
  const names = [...(await manifestsOf(used)).matchAll(ownName)].slice(0, 2).map(([, name = '']) => name);
  const asked = await manifestsOf(user);
  const isAsked = (name: string): boolean =>
    new RegExp(`(?<![\\w/-])${escapeRegExp(name).replace(/[-_]/g, '[-_]')}(?![\\w-])`, 'i').test(asked);
  if (names.some(isAsked)) return true;

  const name = escapeRegExp(posix.basename(used));
  const text = `[/"']${name}[/"']|\\.\\./(.*/)?${name}|(from|import) ${name}[ .]`;
  const under = user === '' ? undefined : user;
  const hits = await trees.search(project.tree, { text, regex: true, under, limit: 50 });
  return hits.length === 50 || hits.some(({ path }) => !prose.test(path));
}
