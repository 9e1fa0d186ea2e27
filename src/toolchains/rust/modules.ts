import { posix } from 'node:path';
import { joinPath } from '../../core/paths';
import type { Composition, TreeProject } from '../project';
import { isTestOnlyFile, rustItems } from './items';

interface Declaration {
  /** The file that says `mod name;`. */
  parent: string;
  name: string;
  test: boolean;
}

async function findDeclaration(file: string, project: TreeProject): Promise<Declaration | null> {
  const module = file.replace(/(\/mod)?\.rs$/, '');
  const name = posix.basename(module);
  const folder = joinPath(module, '..');
  for (const parent of [
    `${folder}.rs`,
    ...['mod.rs', 'lib.rs', 'main.rs'].map((entry) => joinPath(folder, entry)),
  ]) {
    const text = parent === file ? null : await project.read(parent);
    const items = text === null ? [] : await rustItems(text).catch(() => []);
    const item = items.find(({ key, close }) => key === `mod ${name}` && close === null);
    if (item) return { parent, name, test: item.test };
  }
  return null;
}

/** The file, or a module above it, is compiled only for tests. */
export async function isTestOnlyModule(file: string, project: TreeProject): Promise<boolean> {
  if (await isTestOnlyFile((await project.read(file)) ?? '')) return true;
  const declaration = /(^|\/)(lib|main)\.rs$/.test(file) ? null : await findDeclaration(file, project);
  return declaration !== null && (declaration.test || isTestOnlyModule(declaration.parent, project));
}

/** Rust compiles only declared modules, so tests in a file that the code's side lacks need their `mod` line. */
export async function declareModules({ code, setup, overrides }: Composition): Promise<void> {
  const lacking = new Set([...overrides.keys()].filter((path) => path.endsWith('.rs') && !code.has(path)));
  for (const path of lacking) {
    const declaration = await findDeclaration(path, setup);
    if (declaration === null || declaration.test) continue;
    const { parent, name } = declaration;
    const override = overrides.get(parent);
    if (override && 'from' in override) continue;
    const text = override?.text ?? (await code.read(parent)) ?? '';
    if ((await rustItems(text).catch(() => [])).some(({ key }) => key === `mod ${name}`)) continue;
    overrides.set(parent, { path: parent, text: `${text}\n#[cfg(any(test, doctest))]\nmod ${name};\n` });
    if (!code.has(parent)) lacking.add(parent);
  }
}
