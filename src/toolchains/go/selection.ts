import { filesIn, joinPath } from '../../core/paths';
import type { Selection } from '../selection';

const isTestFile = (file: string): boolean => file.endsWith('_test.go');

export const selection: Selection = {
  computesImport: () => false,
  starters: /^os\/exec$/,
  async resolver(project, files) {
    const modules: { name: string; folder: string }[] = [];
    for (const file of await project.manifests('go.mod')) {
      const name = /^module\s+"?([^\s"]+)/m.exec((await project.read(file)) ?? '')?.[1];
      if (name) modules.push({ name, folder: joinPath(file, '..') });
    }
    const packageIn = (folder: string, withTests: boolean): string[] =>
      filesIn(files, folder).filter((file) => file.endsWith('.go') && (withTests || !isTestFile(file)));
    return {
      resolve: (specifier) =>
        modules
          .filter(({ name }) => `${specifier}/`.startsWith(`${name}/`))
          .flatMap(({ name, folder }) =>
            packageIn(joinPath(folder, `.${specifier.slice(name.length)}`), false),
          ),
      implied: (file) => packageIn(joinPath(file, '..'), isTestFile(file)),
    };
  },
};
