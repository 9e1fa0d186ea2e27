import { posix } from 'node:path';
import { joinPath } from '../../core/paths';
import type { Override } from '../../engine/ports/workspace';
import type { Divider } from '../../toolchains/divider';
import type { TreeProject } from '../../toolchains/project';
import { findDeclaration } from '../../toolchains/rust/modules';
import { makefileNames } from '../commands/makefile';

/** One of the two composed trees in the making: one side's code with the other side's test set-up. */
export interface Composition {
  code: TreeProject;
  setup: TreeProject;
  /** What differs from the code's tree, by path. */
  overrides: Map<string, Override>;
}

export function takeWhole({ setup, overrides }: Composition, path: string): void {
  overrides.set(path, { path, from: setup.tree });
}

/** For a file whose runner's part differs between the sides. */
export async function takePart(
  composition: Composition,
  path: string,
  divider: Divider,
  inline: boolean,
): Promise<void> {
  const [code, setup] = [await composition.code.read(path), await composition.setup.read(path)];
  const name = posix.basename(path);
  if ((code === null && composition.code.has(path)) || (setup === null && composition.setup.has(path))) {
    throw new Error('it is too large, or not text');
  }
  if (code === null) {
    // A manifest comes along with the tests of its package. Source comes along only as far as it is tests.
    if (inline) composition.overrides.set(path, { path, text: await divider.graft('', setup ?? '') });
    else takeWhole(composition, path);
  } else if (
    (setup !== null || !inline) &&
    (await divider.divide(code)).code === (await divider.divide(setup ?? '')).code
  ) {
    takeWhole(composition, path);
  } else if (setup === null && makefileNames.includes(name)) {
    // It can only weaken the other side's commands by hiding the Makefile that they were written for.
    if (makefileNames.some((other) => composition.setup.has(joinPath(path, `../${other}`))))
      takeWhole(composition, path);
  } else {
    const scripts = setup === null && name === 'package.json' ? scriptsOf(code) : '';
    composition.overrides.set(path, { path, text: await divider.graft(code, setup ?? scripts) });
  }
}

/** A package that the other side lacks has no scripts there to go back to, and a missing one fails the run. */
function scriptsOf(manifest: string): string {
  return JSON.stringify({ scripts: (JSON.parse(manifest) as { scripts?: unknown }).scripts });
}

/** Rust compiles only declared modules, so tests in a file that the code's side lacks need their `mod` line. */
export async function declareRustModules({ code, setup, overrides }: Composition): Promise<void> {
  const lacking = new Set([...overrides.keys()].filter((path) => path.endsWith('.rs') && !code.has(path)));
  for (const path of lacking) {
    const declaration = await findDeclaration(path, setup);
    if (declaration === null || declaration.test) continue;
    const { parent, name } = declaration;
    const override = overrides.get(parent);
    if (override && 'from' in override) continue;
    const text = override?.text ?? (await code.read(parent)) ?? '';
    if (new RegExp(`\\bmod ${name}\\b`).test(text)) continue;
    overrides.set(parent, { path: parent, text: `${text}\n#[cfg(any(test, doctest))]\nmod ${name};\n` });
    if (!code.has(parent)) lacking.add(parent);
  }
}
