import { posix } from 'node:path';
import type { Trees } from '../../engine/ports/workspace';
import type { TreeProject } from '../../toolchains/project';
import { isScript, isSource } from './classify';

const limit = 20_000;
const filesPerSearch = 200;
export const escape = (text: string): string => text.replace(/[.*+?^${}()|[\]\\]/g, '\\$&');

/** The path by which other files name a module: without its extension, and a package by its folder. */
export function moduleOf(file: string): string {
  if (file.endsWith('.go')) return posix.dirname(file);
  return isSource(file) ? file.replace(/\.\w+$/, '').replace(/\/(index|__init__)$/, '') : file;
}

/** For each file, the others that import it or, for data, spell out its name. Null when there are too many to tell. */
export async function findReferences(
  trees: Trees,
  project: TreeProject,
  files: string[],
): Promise<Map<string, string[]> | null> {
  const references = new Map<string, string[]>();
  for (let start = 0; start < files.length; start += filesPerSearch) {
    const batch = files.slice(start, start + filesPerSearch);
    const text = [...new Set(batch.map(searchPattern))].join('|');
    const hits = await trees.search(project.tree, { text, regex: true, limit });
    if (hits.length >= limit) return null;
    for (const file of batch) {
      const name = posix.basename(moduleOf(file));
      const users = hits.filter((hit) => hit.path !== file && hit.text.includes(name) && refersTo(file, hit));
      references.set(file, [...new Set(users.map(({ path }) => path))]);
    }
  }
  return references;
}

function searchPattern(file: string): string {
  const name = escape(posix.basename(moduleOf(file)));
  if (file.endsWith('.py')) return `(from|import) .*${name}|[."]${name}:|^ +${name},$`;
  return isSource(file) ? `/${name}(/index)?(\\.[a-z]+)?['"]` : name;
}

function refersTo(file: string, { path, text }: { path: string; text: string }): boolean {
  const module = moduleOf(file);
  const manifest = /(^|\/)(package\.json|pyproject\.toml|setup\.(cfg|py))$/.test(path);
  if (!isSource(path) && !manifest) return false;
  if (!isSource(file)) return !manifest;
  if (file.endsWith('.go'))
    return path.endsWith('.go') && text.includes(`/${module.split('/').slice(-2).join('/')}"`);
  if (file.endsWith('.py')) return !isScript(path) && refersToPython(module, path, text);

  // In a manifest only entry points count, not scripts or a runner's settings.
  if (manifest && !/"(main|module|browser|bin|import|default|types|\.[^"]*)"\s*:/.test(text)) return false;
  return [...text.matchAll(/['"]([^'"\s]*\/[^'"\s]*)['"]/g)].some(([, specifier = '']) => {
    const target = specifier.replace(/\.[cm]?[jt]sx?$/, '').replace(/\/index$/, '');
    if (specifier.startsWith('.') || manifest) return posix.join(posix.dirname(path), target) === module;
    return /^[@~#]/.test(target) && module.endsWith(target.replace(/^[^/]*/, ''));
  });
}

function refersToPython(module: string, path: string, text: string): boolean {
  const [, origin, names = ''] = /^\s*(?:from\s+(\S+)\s+)?import\s+(.*)/.exec(text) ?? [];
  const imported = names === '' ? text.match(/[\w.]+(?=:\w|,$)/g) : names.match(/[\w.]+/g);
  const dotted =
    origin === undefined
      ? (imported ?? [])
      : [origin, ...(imported ?? []).map((name) => `${origin} ${name}`)];
  return dotted.some((name) => {
    const dots = /^\.*/.exec(name)?.[0].length ?? 0;
    const target = name.slice(dots).trim().replace(/[. ]/g, '/');
    if (dots > 0) return posix.join(path, '../'.repeat(dots), target) === module;
    return `/${module}`.endsWith(`/${target}`);
  });
}
