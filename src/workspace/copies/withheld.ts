import path, { posix } from 'node:path';
import { z } from 'zod';
import { digest } from '../../core/digest';
import { withholding } from '../../core/secrets';
import type { TreeId } from '../../core/snapshot';
import { mapInBatches, readRecord, replaceFile } from '../../system/files';
import { GitError } from '../git/command';
import type { Store } from '../git/store';
import { changedEntries, LINK, OPAQUE } from '../trees/entries';
import { listTree } from '../trees/listing';

const findingsSchema = z.object({
  tree: z.string(),
  patterns: z.string(),
  excluded: z.array(z.string()),
  links: z.array(z.object({ path: z.string(), id: z.string() })),
});
type Findings = z.infer<typeof findingsSchema>;

/** The paths that a seat's copy must not hold: excluded and secret files, and links that lead out. */
export async function withheldPaths(store: Store, tree: TreeId, patterns: string[]): Promise<string[]> {
  const record = path.join(store.home, 'snapshots', 'withheld.json');
  const isExcluded = withholding(patterns);
  const rules = digest([patterns, 'in any case, and secret files']);
  const last = await readRecord(record, findingsSchema);
  // Going by what changed since the last tree spares a pass over every path.
  let findings = last?.patterns === rules ? await updated(store, last, tree, isExcluded) : null;
  if (!findings) {
    const { paths, links } = await listTree(store, tree);
    const excluded = await mapInBatches(paths, (file) => (isExcluded(file) ? file : null), 2000);
    findings = {
      tree,
      patterns: rules,
      excluded: excluded.filter((file) => file !== null),
      links,
    };
  }
  await replaceFile(record, JSON.stringify(findings));
  return [...findings.excluded, ...(await linksOut(store, findings.links))];
}

/** Null if the last tree has been pruned. */
async function updated(
  store: Store,
  last: Findings,
  tree: TreeId,
  isExcluded: (file: string) => boolean,
): Promise<Findings | null> {
  const changes = await changedEntries(store, last.tree, tree).catch((error: unknown) => {
    if (error instanceof GitError) return null;
    throw error;
  });
  if (!changes) return null;
  const changed = new Set(changes.map((change) => change.path));
  const excluded = last.excluded.filter((file) => !changed.has(file));
  const links = last.links.filter((link) => !changed.has(link.path));
  for (const { path: file, after } of changes) {
    if (after && after.mode !== OPAQUE && isExcluded(file)) excluded.push(file);
    if (after?.mode === LINK) links.push({ path: file, id: after.id });
  }
  return { ...last, tree, excluded, links };
}

/** Links that leave the tree or enter `.git`, directly or by way of other links. */
async function linksOut(store: Store, links: Findings['links']): Promise<string[]> {
  const targets = new Map(
    await mapInBatches(links, async (link) => [link.path, (await store.body(link.id)).toString()] as const),
  );
  const staysInside = (link: string): boolean => {
    const pending = link.split('/');
    const reached: string[] = [];
    for (let hops = 0, name = pending.shift(); name !== undefined; name = pending.shift()) {
      if (name === '..') {
        if (reached.pop() === undefined) return false;
      } else if (name !== '' && name !== '.') {
        const target = targets.get([...reached, name].join('/'))?.replaceAll('\\', '/');
        if (target === undefined) reached.push(name);
        else if (posix.isAbsolute(target) || /^[a-z]:/i.test(target) || ++hops > 40) return false;
        else pending.unshift(...target.split('/'));
      }
    }
    return !reached.includes('.git');
  };
  return [...targets.keys()].filter((link) => !staysInside(link));
}
