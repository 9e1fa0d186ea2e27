import { posix } from 'node:path';
import type { ChangeRequest } from '../../ports/checks';
import type { Cache } from '../../ports/journal';
import { byEnding, type Resolver, type Selection } from '../../toolchains/selection';
import { toolchainOf } from '../../toolchains/source';
import { projectInTree } from '../commands/projects';
import { classify } from '../split/classify';
import { linksOf } from './links';

/** To parse more would take longer than most suites. */
const mostFiles = 10_000;

export interface Graph {
  /** The source files of the languages that can be followed. */
  files: string[];
  /** For each file, those that load it or name it. */
  users: Map<string, Set<string>>;
  /** Files that an import leads to, as opposed to a mention. */
  imported: Set<string>;
  /** Files that may load anything. */
  open: string[];
}

/** Null where there are too many files. */
export async function readGraph(
  { trees, snapshot, changes, rules }: ChangeRequest,
  cache: Cache,
): Promise<Graph | null> {
  const project = await projectInTree(trees, snapshot);
  const files = project.files.filter((path) => toolchainOf(path)?.selection);
  if (files.length > mostFiles) return null;
  const all = [...new Set([...project.files, ...changes.map(({ path }) => path)])].sort();
  const ending = byEnding(all, (path) => path);
  const resolvers = new Map<Selection, Resolver>();
  const graph: Graph = { files, users: new Map(), imported: new Set(), open: [] };

  for (const [path, { imports, names, open }] of await linksOf(files, project, trees, cache)) {
    const selection = toolchainOf(path)?.selection;
    if (!selection) continue;
    const resolver = resolvers.get(selection) ?? (await selection.resolver(project, all));
    resolvers.set(selection, resolver);

    const resolved = imports.map((specifier) => resolver.resolve(specifier, path));
    const loaded = [...resolved.flatMap((found) => found ?? []), ...(resolver.implied?.(path) ?? [])];
    const mentioned = names
      .filter((name) => !imports.includes(name))
      .flatMap((name) => {
        const module = selection.mentions?.test(name) ? (resolver.resolve(name, path) ?? []) : [];
        return module.length > 0 ? module : ending(posix.normalize(name).replace(/^(\.*\/)+/, ''));
      });
    for (const file of loaded) graph.imported.add(file);
    for (const file of [...loaded, ...mentioned])
      if (file !== path) graph.users.set(file, (graph.users.get(file) ?? new Set<string>()).add(path));

    const starts = imports.some((name) => selection.starters.test(name)) && classify(path, rules) !== 'code';
    if (open || starts || resolved.includes(null)) graph.open.push(path);
  }
  return graph;
}

/** The files, and all that lead to them. */
export function leadingTo(files: string[], { users }: Graph): string[] {
  const found = new Set(files);
  for (const file of found) for (const user of users.get(file) ?? []) found.add(user);
  return [...found];
}
