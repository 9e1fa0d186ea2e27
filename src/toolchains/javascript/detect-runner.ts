import type { Site } from '../site';
import type { Detected } from '../toolchain';
import { valueAt } from '../data';
import { parseManifest } from './package-scripts';

/** Playwright's own set-up writes no test script, and AVA needs none. */
export async function detectRunner({ files, read }: Site): Promise<Detected> {
  const manifest = parseManifest(await read('package.json'));
  const commands = [
    ...(valueAt(manifest, ['devDependencies', 'ava']) ? ['npx --no -- ava'] : []),
    ...(files.some((file) => /^playwright\.config\.[cm]?[jt]s$/.test(file))
      ? ['npx --no -- playwright test']
      : []),
  ];
  return { commands };
}
