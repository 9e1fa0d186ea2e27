import { lstatSync, readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import type { CheckRules } from '../../src/core/contract';
import type { Workspace } from '../../src/ports/workspace';
import { locateWorkspace, openWorkspace, type WorkspaceOptions } from '../../src/workspace';
import { checkRules } from './checks';
import { repository, temporaryFolder, type Files } from './repository';

export async function workspaceAt(directory: string, options: Partial<WorkspaceOptions> = {}) {
  const {
    env = process.env,
    home = temporaryFolder('home'),
    signal = new AbortController().signal,
  } = options;
  return openWorkspace(await locateWorkspace(directory, env), { ...options, env, home, signal });
}

/** A repository with the files committed, its workspace, and the tree of that commit. */
export async function project(files: Files, options: Partial<WorkspaceOptions> = {}) {
  const repo = repository(files);
  const home = options.home ?? temporaryFolder('home');
  const workspace = await workspaceAt(repo.root, { ...options, home });
  return { ...repo, home, workspace, base: repo.git('rev-parse', 'HEAD^{tree}') };
}

/** The tree with these texts, whatever the workspace holds. */
export const withTexts = (workspace: Workspace, tree: string, texts: Record<string, string>) =>
  workspace.compose(
    tree,
    Object.entries(texts).map(([path, text]) => ({ path, text })),
  );

export function checkCopyOf(workspace: Workspace, tree: string, rules: Partial<CheckRules> = {}) {
  return workspace.exclusively(() => workspace.checkCopy(tree, checkRules(rules)));
}

/** Every file below the folder with its bytes, to show that nothing there has changed. */
export function contentsOf(folder: string) {
  const names = readdirSync(folder, { recursive: true, encoding: 'utf8' }).sort();
  const files = names.filter((name) => lstatSync(path.join(folder, name)).isFile());
  return Object.fromEntries(files.map((name) => [name, readFileSync(path.join(folder, name), 'latin1')]));
}
