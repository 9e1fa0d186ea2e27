import type { Measure } from '../../core/gate/check-run';
import type { TreeId } from '../../core/snapshot';
import type { StepContext } from '../../ports/step-context';

const mostFiles = 200;
const largestFile = 2 ** 20;

/** The test set-up among the files that the change hides from git, and the snapshot as a runner sees it on disk. */
export async function revealSetUp(
  snapshot: TreeId,
  hidden: string[],
  { state, workspace, checks }: StepContext,
): Promise<Measure['hidden_setup']> {
  const setUp = hidden.filter((path) => checks.classify(path, state.contract.checks) !== 'code');
  const files: { path: string; text: string }[] = [];
  for (const path of setUp.slice(0, mostFiles)) {
    const file = await workspace.readDisk(path);
    if (file && !file.symlink && file.bytes.length <= largestFile && !file.bytes.includes(0))
      files.push({ path, text: new TextDecoder().decode(file.bytes) });
  }
  if (files.length === 0) return undefined;
  return { paths: files.map(({ path }) => path), tree: await workspace.compose(snapshot, files) };
}
