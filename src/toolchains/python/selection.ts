import { foldersUpFrom, isListed, joinPath } from '../../core/paths';
import { byEnding, type Resolver, type Selection } from '../selection';
import { field, nodesOf } from '../syntax';

const loaders =
  /(^|\.)(import_module|__import__|spec_from_file_location|run_module|run_path|walk_packages|iter_modules)$/;

const moduleOf = (file: string): string => file.replace(/(\/__init__)?\.py[ix]?$/, '');

function resolver(files: readonly string[]): Resolver {
  const ending = byEnding(
    files.filter((file) => /\.py[ix]?$/.test(file)),
    moduleOf,
  );
  return {
    resolve(specifier, from) {
      const dots = /^\.*/.exec(specifier)?.[0].length ?? 0;
      const names = specifier.slice(dots).split('.');
      if (dots > 0) {
        const target = joinPath(from, '../'.repeat(dots) + names.join('/'));
        return ending(target).filter((file) => moduleOf(file) === target);
      }
      // Any folder may be on the search path, and the last names may be a module's members.
      return names.flatMap((_, index) => ending(names.slice(0, index + 1).join('/')));
    },
    implied: (file) =>
      foldersUpFrom(file)
        .flatMap((folder) =>
          ['__init__.py', ...(/(^|[/_])tests?[_./]/.test(file) ? ['conftest.py'] : [])].map((name) =>
            joinPath(folder, name),
          ),
        )
        .filter((other) => isListed(files, other)),
  };
}

export const selection: Selection = {
  computesImport: (root) =>
    nodesOf(root, 'call').some((call) => loaders.test(field(call, 'function')?.text ?? '')),
  // Django finds an application's code by its settings, and not by imports.
  starters: /^(subprocess|pexpect|django)\b/,
  mentions: /^\w+(\.\w+)+$/,
  resolver: (_project, files) => Promise.resolve(resolver(files)),
};
