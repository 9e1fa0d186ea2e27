import { symlinkSync } from 'node:fs';
import path from 'node:path';
import { tools } from '../../runners/support/toolchains';

/** Gives a project the packages that install.sh has put in one of its folders. */
export const withPackages = (folder: string) => (root: string) =>
  symlinkSync(path.join(tools, folder, 'node_modules'), path.join(root, 'node_modules'));
