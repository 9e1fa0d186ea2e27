import { glob } from 'tinyglobby';
import type { Missing } from '../toolchain';

export const missing: Missing = {
  pattern: /ModuleNotFoundError: No module named '([\w.]+)'/,
  packageOf: (specifier) => specifier.replace(/\..*/, ''),
  async installedIn(name, cwd) {
    const places = ['{.tox,.nox,.pixi/envs}/*', '*'].flatMap((environment) =>
      ['lib/*', 'Lib'].map((library) => `${environment}/${library}/site-packages/${name}{,.py,.*.so,.*.pyd}`),
    );
    const found = await glob(places, { cwd, dot: true, onlyFiles: false, expandDirectories: false });
    return found.sort()[0]?.replace(/\/(lib\/[^/]+|Lib)\/site-packages\/.*/, '') ?? null;
  },
};
