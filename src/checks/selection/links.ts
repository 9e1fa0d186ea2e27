// What each source file says that it loads. It is kept between checks, so that only changed files are parsed again.
import { z } from 'zod';
import type { Cache } from '../../ports/journal';
import type { Trees } from '../../ports/workspace';
import type { TreeProject } from '../../toolchains/project';
import { toolchainOf } from '../../toolchains/source';
import { withTree } from '../../toolchains/syntax';

const linksSchema = z.object({
  imports: z.array(z.string()),
  /** Words in quotation marks that may name a file or a module. */
  names: z.array(z.string()),
  /** It may load anything. */
  open: z.boolean(),
});
export type Links = z.infer<typeof linksSchema>;

const keptSchema = z.object({ tree: z.string(), files: z.array(z.tuple([z.string(), linksSchema])) });
/** The number goes up when what is read from a file changes. */
const key = 'links:1';

async function readLinks(path: string, text: string | null): Promise<Links> {
  const { syntax, selection } = toolchainOf(path) ?? {};
  const grammar = syntax?.grammar(path);
  if (text === null || !syntax || !selection || !grammar) return { imports: [], names: [], open: true };
  const names = [...text.matchAll(/['"`]([\w@./-]*\.[\w/-]+)(?=['"`])/g)].map(([, name = '']) => name);
  return withTree(grammar, text, (root) => ({
    imports: [...new Set(syntax.imports(root))],
    names: [...new Set(names)],
    open: selection.computesImport(root),
  }));
}

export async function linksOf(
  files: string[],
  project: TreeProject,
  trees: Trees,
  cache: Cache,
): Promise<Map<string, Links>> {
  const kept = keptSchema.safeParse(await cache.get(key)).data;
  // The tree that was read last may have been pruned since.
  const changes = kept && (await trees.changes(kept.tree, project.tree).catch(() => undefined));
  const known = new Map(changes && kept.files);
  for (const { path } of changes ?? []) known.delete(path);

  const links = new Map<string, Links>();
  for (const path of files)
    links.set(path, known.get(path) ?? (await readLinks(path, await trees.read(project.tree, path))));
  await cache.put(key, { tree: project.tree, files: [...links] });
  return links;
}
