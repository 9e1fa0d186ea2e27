import { execFileSync } from 'node:child_process';
import { readFileSync, symlinkSync } from 'node:fs';
import path from 'node:path';

export const tools = process.env.PANDA_TEST_TOOLS;

/** A Maven project with JUnit 5 whose plugins are all in the offline repository. */
export const pom = readFileSync(path.join(import.meta.dirname, '../pom.xml'), 'utf8');

/** The environment with Node 22 in place of the Node that runs these tests. */
export const withNode22 = () => ({
  ...process.env,
  PATH: [path.join(tools, 'node22/node_modules/node/bin'), process.env.PATH].join(path.delimiter),
});

/**
 * Gives a project jest, mocha, tape, vitest 3, c8, nyc, cross-env and tsx. A link costs nothing; `copy` makes a
 * real folder, as a project that Panda clones needs.
 */
export function withNodeModules(root: string, how: 'link' | 'copy' = 'link') {
  const installed = path.join(tools, 'js/node_modules');
  if (how === 'link') symlinkSync(installed, path.join(root, 'node_modules'));
  else execFileSync('cp', ['-a', installed, root]);
  return root;
}

/** Gives a project the packages that an install.sh has put in one of its folders. */
export const withPackages = (folder: string) => (root: string) =>
  symlinkSync(path.join(tools, folder, 'node_modules'), path.join(root, 'node_modules'));
