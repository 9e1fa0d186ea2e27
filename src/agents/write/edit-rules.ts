import { redactionMarker, treePath } from '../../core/findings/anchors';
import type { TreeId } from '../../core/snapshot';
import type { StepContext } from '../../ports/step-context';
import type { Edit, EditOutcome } from '../../ports/workspace';
import { exclusionOf } from '../visible-tree';

type Problems = Extract<EditOutcome, { problems: unknown }>['problems'];

export async function applyEdits(context: StepContext, tree: TreeId, edits: Edit[]): Promise<EditOutcome> {
  // Refused before they are tried, since a failed match would quote the excluded file.
  const problems = excludedAmong(
    context,
    edits.map(({ path }) => treePath(path) ?? path),
  );
  if (problems.length > 0) return { problems };
  const outcome = edits.length > 0 ? await context.workspace.edit(tree, edits) : { tree };
  return 'tree' in outcome ? vetWork(context, tree, outcome.tree) : outcome;
}

/** Judges the real difference, so that it holds for edits and for an agent's copy alike. */
export async function vetWork(context: StepContext, from: TreeId, to: TreeId): Promise<EditOutcome> {
  const paths = (await context.workspace.changes(from, to)).map(({ path }) => path);
  const problems = [
    ...excludedAmong(context, paths),
    ...(await markersOverSecrets(context, from, to, paths)),
  ];
  return problems.length > 0 ? { problems } : { tree: to };
}

function excludedAmong(context: StepContext, paths: string[]): Problems {
  return paths.filter(exclusionOf(context)).map((path) => ({
    path,
    message: 'This path is excluded or holds secrets, and may not be changed.',
    outside: false,
  }));
}

/** A model that saw a marker in place of a secret would destroy the secret by writing the file back. */
async function markersOverSecrets(
  context: StepContext,
  from: TreeId,
  to: TreeId,
  paths: string[],
): Promise<Problems> {
  const read = async (tree: TreeId, path: string): Promise<string> =>
    (await context.workspace.read(tree, path)) ?? '';
  const markers = (text: string): number => text.match(redactionMarker)?.length ?? 0;
  const marked: string[] = [];
  for (const path of paths) {
    const after = markers(await read(to, path));
    if (after > 0 && after > markers(await read(from, path))) marked.push(path);
  }
  // The secret may have stood in another of the files, if code was moved.
  for (const path of marked.length > 0 ? paths : []) {
    const before = await read(from, path);
    if ((await context.redact(before)) === before) continue;
    const message =
      'This writes a redaction marker where a secret stood. Change only the lines around it, with old_text and new_text.';
    return marked.map((file) => ({ path: file, message, outside: false }));
  }
  return [];
}
