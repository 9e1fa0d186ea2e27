import { InputError } from '../../core/errors';
import type { Workspace } from '../../ports/workspace';

/** The rules of git-check-ref-format. */
const invalidName = /[\p{Cc} ~^:?*[\\]|\.\.|@\{|\/\/|^[-/.]|[/.]$|\/\.|\.lock(\/|$)|^(@|HEAD)?$/u;

/** Checked now, so that a run is not paid for and then left with nowhere to go. True names it from the task. */
export async function branchFor(
  workspace: Workspace,
  wanted: string | boolean | undefined,
  objective: string,
): Promise<string | null> {
  if (wanted === undefined || wanted === false) return null;
  if (wanted !== true) {
    if (invalidName.test(wanted)) {
      throw new InputError(
        'bad_branch',
        `Git does not allow "${wanted}" as a branch's name. Try "${nameFromTask(wanted)}".`,
      );
    }
    if (!(await exists(workspace, wanted))) return wanted;
    throw new InputError(
      'bad_branch',
      `The branch "${wanted}" exists, and Panda commits only to a new one. Give another name.`,
    );
  }
  const name = nameFromTask(objective);
  for (let number = 1; ; number++) {
    const candidate = number === 1 ? name : `${name}-${number}`;
    if (!(await exists(workspace, candidate))) return candidate;
  }
}

function nameFromTask(objective: string): string {
  const [title = ''] = objective.trim().split('\n');
  const words = title
    .normalize('NFC')
    .toLowerCase()
    .match(/[\p{L}\p{M}\p{N}]+/gu) ?? ['change'];
  const slug = words.reduce((name, word, index) =>
    index < 8 && name.length < 40 ? `${name}-${word}` : name,
  );
  return `panda/${Array.from(slug).slice(0, 60).join('')}`;
}

async function exists(workspace: Workspace, branch: string): Promise<boolean> {
  try {
    await workspace.resolve({ type: 'commit', ref: `refs/heads/${branch}` });
    return true;
  } catch (error) {
    if (error instanceof InputError) return false;
    throw error;
  }
}
