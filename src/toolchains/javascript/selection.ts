import { isBuiltin } from 'node:module';
import { isListed, joinPath } from '../../core/paths';
import { asRecord } from '../data';
import type { TreeProject } from '../project';
import { byEnding, type Resolver, type Selection } from '../selection';
import { childrenOf, field, nodesOf, type Node } from '../syntax';
import { parseManifest } from './package-scripts';
import { isScript, script } from './syntax';

const extension = new RegExp(`(\\.d)?\\.(${script}|json)$`);
const moduleOf = (file: string): string => file.replace(extension, '').replace(/(^|\/)index$/, '');

const isFixed = (name: Node | undefined): boolean =>
  name?.type === 'string' || (name?.type === 'template_string' && !name.text.includes('${'));

function computesImport(root: Node): boolean {
  if (!/\b(import|require)\s*[(.]/.test(root.text)) return false;
  return nodesOf(root, 'call_expression').some((call) => {
    const callee = field(call, 'function')?.text ?? '';
    if (/^(import\.meta\.glob|require\.context)$/.test(callee)) return true;
    return /^(import|require)$/.test(callee) && !isFixed(childrenOf(field(call, 'arguments'))[0]);
  });
}

async function resolver(project: TreeProject, files: readonly string[]): Promise<Resolver> {
  const [folders, libraries] = [new Map<string, string>(), new Set<string>()];
  for (const file of await project.manifests('package.json')) {
    const manifest = parseManifest(await project.read(file));
    if (typeof manifest.name === 'string') folders.set(manifest.name, file.slice(0, -'package.json'.length));
    for (const [key, asked] of Object.entries(manifest))
      if (/dependencies$/i.test(key)) for (const name of Object.keys(asRecord(asked))) libraries.add(name);
  }
  const ending = byEnding(files, moduleOf);
  const packages = new Map<string, string[]>();
  const orNull = (found: string[]): string[] | null => (found.length > 0 ? found : null);

  return {
    resolve(written, from) {
      const specifier = written.replace(/\?.*/, '');
      if (/^\.\.?(\/|$)/.test(specifier)) {
        const target = joinPath(from, `../${specifier}`);
        const modules = [target, moduleOf(target)].flatMap((name) =>
          ending(name).filter((file) => moduleOf(file) === name),
        );
        return orNull([...new Set([...(isListed(files, target) ? [target] : []), ...modules])]);
      }
      if (isBuiltin(specifier) || /^\w+:/.test(specifier)) return [];
      const name = specifier.split('/', specifier.startsWith('@') ? 2 : 1).join('/');
      const folder = folders.get(name);
      // A package's entry points lead to built files, so any of its source may be behind them.
      if (folder !== undefined) {
        const own = packages.get(name) ?? files.filter((file) => file.startsWith(folder) && isScript(file));
        packages.set(name, own);
        return own;
      }
      if (libraries.has(name)) return [];
      // Aliases are set in many tools' own ways, and nearly all keep the end of the path.
      const aliased = moduleOf(specifier.replace(/^[@~#$]([^/]*\/)?/, ''));
      return aliased === '' ? null : orNull(ending(aliased));
    },
  };
}

export const selection: Selection = {
  computesImport,
  starters: /^((node:)?(child_process|worker_threads|cluster)|execa|cross-spawn|tinyexec|zx|shelljs)$/,
  mentions: /^\.\.?\/\w/,
  resolver,
};
