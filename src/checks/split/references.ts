import { posix } from 'node:path';
import type { Trees } from '../../ports/workspace';
import { escapeRegExp } from '../../toolchains/data';
import { quotesPathTo } from '../../toolchains/path-modules';
import type { TreeProject } from '../../toolchains/project';
import { isSource, moduleOf, toolchainOf } from '../../toolchains/source';
import { outlineIn } from '../commands/projects';

const limit = 20_000;
const filesPerSearch = 200;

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
      const mentions = new Map<string, string[]>();
      for (const hit of hits) {
        if (hit.path !== file && hit.text.includes(name))
          mentions.set(hit.path, [...(mentions.get(hit.path) ?? []), hit.text]);
      }
      const users: string[] = [];
      for (const [path, lines] of mentions) if (await refersTo(file, path, lines, project)) users.push(path);
      references.set(file, users);
    }
  }
  return references;
}

/** The lines that could name the file: at the end of a path or a dotted name, after a keyword, or in a list. */
function searchPattern(file: string): string {
  const name = escapeRegExp(posix.basename(moduleOf(file)));
  return isSource(file)
    ? `/${name}(/index)?(\\.[a-z]+)?['"]|(from|import) .*${name}|[."]${name}:|^ +${name}( as [^ ]+)?,?.?$`
    : name;
}

async function refersTo(file: string, path: string, lines: string[], project: TreeProject): Promise<boolean> {
  const toolchain = toolchainOf(file);
  if (!toolchain) return isSource(path);
  const isKin = toolchainOf(path) === toolchain || toolchain.files.manifests?.includes(posix.basename(path));
  if (!isKin || !toolchain.modules?.refersTo)
    return isSource(path) && lines.some((line) => quotesPathTo(moduleOf(file), path, line));
  return toolchain.modules.refersTo(moduleOf(file), { path, lines, outline: () => outlineIn(project, path) });
}
