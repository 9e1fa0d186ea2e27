import type { ChangeRequest } from '../../ports/checks';
import { toolchains } from '../../toolchains/all';
import { outlineIn } from '../commands/projects';
import type { Side } from './file-kinds';
import { findReferences } from './references';

/** Whether no changed test file can affect the result of another file. */
export async function areIsolated(
  testFiles: string[],
  sides: [base: Side, snapshot: Side],
  { trees }: ChangeRequest,
): Promise<boolean> {
  for (const { project, settings } of sides) {
    const { runners, text } = settings;
    if (runners.length === 0 || runners.some((runner) => !runner?.isolates)) return false;
    if (!testFiles.every((path) => runners.some((runner) => runner?.isolates?.(path)))) return false;

    const side = {
      trees,
      project,
      isBase: project === sides[0].project,
      settings: text,
      outline: (path: string) => outlineIn(project, path),
      async areUsed(files: string[]): Promise<boolean> {
        const references = await findReferences(trees, project, files);
        return references === null || [...references.values()].some((users) => users.length > 0);
      },
    };
    for (const { setUp } of toolchains) if (await setUp?.entangles?.(testFiles, side)) return false;
  }
  return true;
}
