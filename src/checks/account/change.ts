import type { ChangeRequest } from '../../ports/checks';
import type { TreeProject } from '../../toolchains/project';
import { projectInTree } from '../commands/projects';

/** A change with its two ends open for reading. */
export interface Change extends ChangeRequest {
  before: TreeProject;
  after: TreeProject;
}

export async function openChange(request: ChangeRequest): Promise<Change> {
  const { trees, base, snapshot } = request;
  return {
    ...request,
    before: await projectInTree(trees, base),
    after: await projectInTree(trees, snapshot),
  };
}
