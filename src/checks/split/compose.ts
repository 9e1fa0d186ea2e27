import { joinPath } from '../../core/paths';
import { toolchains } from '../../toolchains/all';
import type { Reach } from '../../toolchains/commands';
import type { Divider } from '../../toolchains/divider';
import type { Composition } from '../../toolchains/project';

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
  } else if (setup === null && divider.namesakes?.includes(path.slice(path.lastIndexOf('/') + 1))) {
    // It can only weaken the other side's commands by hiding the file that they were written for.
    if (divider.namesakes.some((other) => composition.setup.has(joinPath(path, `../${other}`))))
      takeWhole(composition, path);
  } else {
    composition.overrides.set(path, {
      path,
      text: await divider.graft(code, setup ?? divider.standIn?.(code) ?? ''),
    });
  }
}

/** For a file that holds runner settings among others. */
export function dividerFor(path: string, reaches: Reach[]): Divider | null {
  return toolchains.map(({ setUp }) => setUp?.dividerFor?.(path, reaches)).find(Boolean) ?? null;
}
