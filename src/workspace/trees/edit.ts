import { posix } from 'node:path';
import type { TreeId } from '../../core/snapshot';
import type { Edit, EditOutcome, Override } from '../../ports/workspace';
import { ancestorsOf, mapInBatches } from '../../system/files';
import { encodeLike } from '../../system/text-encoding';
import type { Store } from '../git/store';
import { pathFault } from '../safe-path';
import { generatedFinder } from '../snapshots/generated';
import { notIgnoredBy } from '../snapshots/hidden';
import { contentOf, type TextContent } from './content';
import {
  changedEntries,
  entryAt,
  FILE,
  FOLDER,
  isFile,
  LINK,
  OPAQUE,
  withEntries,
  type Entry,
} from './entries';
import { replacePart, replaceWhole } from './text-edit';

type Problem = Extract<EditOutcome, { problems: unknown }>['problems'][number];
type Refusal = Omit<Problem, 'path'>;

const refuse = (message: string, outside = false): Refusal => ({ message, outside });

/** Each edit sees those before it. Every problem is reported, so that one retry can mend them all. */
export async function editTree(store: Store, tree: TreeId, edits: Edit[]): Promise<EditOutcome> {
  const problems: Problem[] = [];
  let edited = tree;
  for (const edit of edits) {
    const path = posix.normalize(edit.path.replaceAll('\\', '/'));
    const outcome = (await pathRefusal(store, edited, path)) ?? (await editFile(store, edited, path, edit));
    if (outcome && 'message' in outcome) problems.push({ path: edit.path, ...outcome });
    else edited = await withEntries(store, edited, [[path, outcome]]);
  }
  if (problems.length === 0) problems.push(...(await unseenFiles(store, tree, edited)));
  return problems.length > 0 ? { problems } : { tree: edited };
}

/** A new file that snapshots leave out would pass the checks and then be missing from every review and commit. */
async function unseenFiles(store: Store, tree: TreeId, edited: TreeId): Promise<Problem[]> {
  const added = (await changedEntries(store, tree, edited))
    .filter((each) => !each.before)
    .map((each) => each.path);
  const visible = new Set(await notIgnoredBy(store, edited, added));
  const findGenerated = generatedFinder(store.root);
  const message =
    'This path is ignored by git, or lies among dependencies or caches. Put the file elsewhere.';
  return added
    .filter((path) => !visible.has(path) || findGenerated(path))
    .map((path) => ({ path, ...refuse(message) }));
}

async function pathRefusal(store: Store, tree: TreeId, path: string): Promise<Refusal | null> {
  const fault = pathFault(path);
  if (fault !== null) {
    return refuse(
      `The path ${fault}. Name a file relative to the repository's root.`,
      !fault.includes('name'),
    );
  }
  for (const folder of ancestorsOf(path)) {
    const entry = await entryAt(store, tree, folder);
    if (entry?.mode === LINK) return linkRefusal(store, folder, entry);
    if (entry?.mode === OPAQUE) return refuse(`${folder} is a repository of its own, and cannot be edited.`);
    if (isFile(entry)) return refuse(`${folder} is a file, not a folder. Choose another path.`);
  }
  return null;
}

async function linkRefusal(store: Store, path: string, link: Entry): Promise<Refusal> {
  const written = (await store.body(link.id)).toString();
  const target = posix.isAbsolute(written) ? written : posix.join(posix.dirname(path), written);
  const fault = pathFault(target.replace(/\/$/, ''));
  return fault === null || target === '.'
    ? refuse(`${path} is a link to ${target}. Use that path instead.`)
    : refuse(`${path} is a link to a place that ${fault}, and cannot be edited.`, true);
}

async function editFile(
  store: Store,
  tree: TreeId,
  path: string,
  edit: Edit,
): Promise<Entry | Refusal | null> {
  const entry = await entryAt(store, tree, path);
  if (entry?.mode === FOLDER) return refuse('This is a folder. Name each file.');
  if ('delete' in edit && entry?.mode !== OPAQUE) {
    return entry ? null : refuse('There is no such file to delete. Check the path.');
  }
  if (entry?.mode === LINK) return linkRefusal(store, path, entry);
  const old = entry && (await contentOf(store, entry));
  if (old && 'unreadable' in old) return refuse(`This is ${old.unreadable}, and cannot be edited. Leave it.`);
  if ('delete' in edit) return null;
  if ('old_text' in edit && !old && edit.old_text !== '') {
    return refuse('There is no such file. Check the path, or send content to create it.');
  }
  const edited =
    'content' in edit
      ? replaceWhole(old?.text ?? null, edit.content)
      : replacePart(old?.text ?? '', edit.old_text, edit.new_text);
  if ('problem' in edited) return refuse(edited.problem);
  const bytes = old ? encodeLike(old, edited.text) : Buffer.from(edited.text);
  if (!bytes || (old && manglesLegacyText(old, edited.text, 'content' in edit))) {
    return refuse(
      'The file is in a legacy encoding. Change it with old_text and new_text, add only ASCII, and leave its other characters as they are.',
    );
  }
  return { mode: entry?.mode ?? FILE, id: await store.write('blob', bytes) };
}

/**
 * The real encoding is unknown, so a new character beyond ASCII would be written as the wrong bytes. A whole
 * file that lacks some of the old ones was most likely "corrected" by the model.
 */
function manglesLegacyText(old: TextContent, text: string, whole: boolean): boolean {
  if (old.encoding !== 'latin1') return false;
  const runsOf = (each: string): Set<string> => new Set(each.match(/[\u0080-\uffff]+/g));
  const [before, after] = [runsOf(old.text), runsOf(text)];
  return [...after].some((run) => !before.has(run)) || (whole && after.size < before.size);
}

export async function composeTree(store: Store, tree: TreeId, overrides: Override[]): Promise<TreeId> {
  const entries = await mapInBatches(overrides, async (override): Promise<[string, Entry | null]> => {
    const { path } = override;
    const fault = pathFault(path);
    if (fault !== null) throw new Error(`${path} ${fault}.`);
    if ('from' in override) return [path, await entryAt(store, override.from, path)];
    const entry = await entryAt(store, tree, path);
    const old = isFile(entry) ? await contentOf(store, entry) : null;
    const encoded = old && 'text' in old ? encodeLike(old, override.text) : null;
    // Source that holds zero bytes is read with a sign in their place.
    const text = old && 'unreadable' in old ? override.text.replaceAll('␀', '\0') : override.text;
    const id = await store.write('blob', encoded ?? Buffer.from(text));
    return [path, { mode: isFile(entry) ? entry.mode : FILE, id }];
  });
  return withEntries(store, tree, entries);
}
