import { locateWorkspace, openWorkspace } from '../../src/workspace/index';
import { checkRules, realChecks } from './checks';
import { repository, temporaryFolder, type Files } from './repository';

export async function openTrees(root: string) {
  const options = { env: process.env, signal: new AbortController().signal };
  return openWorkspace(await locateWorkspace(root, process.env), {
    ...options,
    home: temporaryFolder('state'),
  });
}

/** A repository in which `after` was written over `before`, and how that change splits. */
export async function changeOf(before: Files, after: Files, rules = {}) {
  const { root, git, commit } = repository(before);
  commit(after);
  const [base, snapshot] = git('rev-parse', 'HEAD~^{tree}', 'HEAD^{tree}').split('\n');
  const trees = await openTrees(root);
  const changes = await trees.changes(base, snapshot);
  const request = {
    trees,
    folder: '',
    base,
    snapshot,
    changes,
    rules: checkRules({ commands: ['npm test'], ...rules }),
  };
  return { ...request, request, split: await realChecks().split(request) };
}
