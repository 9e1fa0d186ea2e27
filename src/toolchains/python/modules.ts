import { posix } from 'node:path';
import { joinPath } from '../../core/paths';
import type { Modules } from '../toolchain';

function isModule(module: string, user: string, name: string): boolean {
  const dots = /^\.*/.exec(name)?.[0].length ?? 0;
  const target = name.slice(dots).replaceAll('.', '/');
  return dots > 0
    ? joinPath(user, '../'.repeat(dots) + target) === module
    : `/${module}`.endsWith(`/${target}`);
}

export const modules: Modules = {
  entry: '__init__',
  async refersTo(module, { path, lines, outline }) {
    // As in `app.cli:main`.
    const entryPoints = lines.flatMap((line) => line.match(/[\w.]+(?=:\w)/g) ?? []);
    const imports = posix.extname(path) === '.py' ? ((await outline())?.imports ?? []) : [];
    return [...imports, ...entryPoints].some((name) => isModule(module, path, name));
  },
  isPublished: (path, project) => project.has(joinPath(path, '../__init__.py')),
};
