import { posix } from 'node:path';
import { asRecord } from '../data';
import { dataDivider, tomlFormat } from '../data-divider';
import { withTree } from '../syntax';
import type { SetUp } from '../toolchain';
import { declareModules, isTestOnlyModule } from './modules';
import { grammar, syntax } from './syntax';

const testKeys = ['test', 'package.autotests', 'lib.test', 'lib.doctest', 'lib.harness', 'profile.test'];

const manifestDivider = dataDivider(tomlFormat, ({ bin }) => {
  const ofBinaries = Object.keys(asRecord(bin)).flatMap((index) => [
    `bin.${index}.test`,
    `bin.${index}.harness`,
  ]);
  return [...testKeys, ...ofBinaries].map((key) => key.split('.'));
});

export const setUp: SetUp = {
  dividerFor: (path) => (posix.basename(path) === 'Cargo.toml' ? manifestDivider : null),
  async kindOf(path, project) {
    if (!(await isTestOnlyModule(path, project))) return 'code';
    const hasTests = await withTree(
      grammar,
      (await project.read(path)) ?? '',
      (root) => syntax.tests(root).length > 0,
    );
    return hasTests ? 'test' : 'support';
  },
  // A file of tests can also be a module of another.
  async entangles(files, { trees, project }) {
    const modules = files.flatMap((path) => /(\w+)\.rs$/.exec(path)?.[1] ?? []).join('|');
    const query = { text: `mod (${modules});|(${modules})\\.rs"`, regex: true, limit: 1000 };
    const hits = modules === '' ? [] : await trees.search(project.tree, query);
    return hits.some(({ path }) => /(^|\/)tests\/.*\.rs$/.test(path));
  },
  complete: declareModules,
};
