import type { Accounts, Observed } from '../../ports/checks';
import { toolchainOf } from '../../toolchains/source';
import { outlineIn } from '../commands/projects';
import type { Change } from './change';

const spelled = (text: string): string => text.toLowerCase().replace(/[-_.]/g, '_');

/** Packages that the change begins to import, and that only this machine has: nothing in the commit would install them. */
export async function findUndeclared(
  change: Change,
  { root, outside }: Observed,
): Promise<Accounts['undeclared']> {
  const found = new Map<string, string>();
  for (const { path } of outside.installed.length > 0 ? change.changes : []) {
    const toolchain = toolchainOf(path);
    const system = toolchain?.dependencies;
    if (!system?.strayPackage) continue;
    const known = new Set((await outlineIn(change.before, path))?.imports);
    const imports = (await outlineIn(change.after, path))?.imports.filter((each) => !known.has(each)) ?? [];

    for (const specifier of imports) {
      const stray = await system.strayPackage(specifier, path, { root, installed: outside.installed });
      // Whatever runs the tests is there by other means.
      if (!stray || found.has(stray.name) || toolchain?.runners?.some(({ name }) => name === stray.name))
        continue;
      const manifests = change.after.files.filter((file) => system.declaredIn(file));
      const texts = await Promise.all(
        manifests.map(async (file) => spelled((await change.after.read(file)) ?? '')),
      );
      const word = new RegExp(`(?<!\\w)${spelled(stray.name)}(?!\\w)`);
      if (texts.length === 0 || texts.some((text) => word.test(text))) continue;
      if (!(await isImportedAtBase(specifier, change))) found.set(stray.name, stray.path);
    }
  }
  return [...found].map(([name, path]) => ({ name, path }));
}

async function isImportedAtBase(specifier: string, change: Change): Promise<boolean> {
  const [top = ''] = /^(@[^/]+\/)?[^/.]+/.exec(specifier) ?? [];
  const hits = await change.trees.search(change.base, { text: top, word: true, limit: 500 });
  for (const path of new Set(hits.map((hit) => hit.path))) {
    const imports = (await outlineIn(change.before, path))?.imports ?? [];
    if (imports.some((each) => each === top || each.startsWith(`${top}/`) || each.startsWith(`${top}.`)))
      return true;
  }
  return false;
}
