import type { FileChange, TreeId } from '../../core/snapshot';
import type { FileDiff } from '../../ports/workspace';
import { mapInBatches } from '../../system/files';
import { recentAnswers } from '../../system/recent';
import type { Store } from '../git/store';
import { readableContent, type TextContent } from './content';
import { changedEntries, FILE, LINK, withEntries, type Entry, type EntryChange } from './entries';

/** A change with each side as a UTF-8 blob, or the reason why it cannot be read as text. */
interface TextChange extends EntryChange {
  texts: [before: Entry | null, after: Entry | null];
  unreadable: string | null;
  recoded: string | null;
}

const comparisons = recentAnswers<string>(4, 30_000);

export async function measureChanges(store: Store, from: TreeId, to: TreeId): Promise<FileChange[]> {
  const changes = await decodeChanges(store, await changedEntries(store, from, to));
  const rows = (await compareTexts(store, changes, ['--numstat'])).split('\n').map((row) => row.split('\t'));
  const counts = new Map(rows.map(([added, removed, index]) => [index, { added, removed }]));
  return changes.map(({ path, before, after, unreadable }, index) => ({
    path,
    status: before && after ? 'modified' : after ? 'added' : 'deleted',
    added: Number(counts.get(String(index))?.added) || 0,
    removed: Number(counts.get(String(index))?.removed) || 0,
    binary: unreadable !== null,
    symlink: before?.mode === LINK || after?.mode === LINK,
    object: after?.id ?? null,
  }));
}

export async function diffTrees(
  store: Store,
  from: TreeId,
  to: TreeId,
  { paths, context = 3 }: { paths?: string[]; context?: number } = {},
): Promise<FileDiff[]> {
  const wanted = paths && new Set(paths);
  const entries = (await changedEntries(store, from, to)).filter(({ path }) => wanted?.has(path) ?? true);
  const changes = await decodeChanges(store, entries);
  const output = await compareTexts(store, changes, ['-p', '--text', `-U${context}`]);
  const hunks = new Map<number, string>();
  // Only a line feed starts a line here: every line of content follows one with a sign or a space.
  for (const section of `\n${output}`.split(/(?<=\n)diff --git a\//).slice(1)) {
    const start = section.indexOf('\n@@ ');
    if (start >= 0) hunks.set(parseInt(section, 10), section.slice(start + 1));
  }
  return changes.map((change, index) =>
    change.unreadable === null
      ? { path: change.path, patch: headerOf(change) + (hunks.get(index) ?? ''), why: null }
      : { path: change.path, patch: null, why: change.unreadable },
  );
}

function decodeChanges(store: Store, changes: EntryChange[]): Promise<TextChange[]> {
  const asUtf8 = async (entry: Entry | null, content: TextContent | null): Promise<Entry | null> => {
    if (!entry || !content) return null;
    const plain = content.encoding === 'utf8' && !content.bytes.includes(0);
    return { mode: FILE, id: plain ? entry.id : await store.write('blob', Buffer.from(content.text)) };
  };
  return mapInBatches(changes, async (change): Promise<TextChange> => {
    const [before, after] = await Promise.all([
      change.before && readableContent(store, change.before, change.path),
      change.after && readableContent(store, change.after, change.path),
    ]);
    const unread = { ...change, texts: [null, null] as TextChange['texts'], recoded: null };
    if (after && 'unreadable' in after) return { ...unread, unreadable: after.unreadable };
    if (before && 'unreadable' in before) {
      // Text that replaces something unreadable is still shown, as new.
      if (!after) return { ...unread, unreadable: before.unreadable };
      const texts: TextChange['texts'] = [null, await asUtf8(change.after, after)];
      return {
        ...change,
        texts,
        unreadable: null,
        recoded: `from ${before.unreadable} to ${after.encoding}`,
      };
    }
    const recoded = before && after && before.encoding !== after.encoding;
    return {
      ...change,
      texts: [await asUtf8(change.before, before), await asUtf8(change.after, after)],
      unreadable: null,
      recoded: recoded ? `from ${before.encoding} to ${after.encoding}` : null,
    };
  });
}

/**
 * Git compares two flat trees of the decoded texts, each named by its number. No attribute can then hide a
 * file, no setting can reword the output and no path needs unquoting.
 */
async function compareTexts(store: Store, changes: TextChange[], options: string[]): Promise<string> {
  if (changes.length === 0) return '';
  const flatten = (side: 0 | 1): Promise<TreeId> =>
    withEntries(
      store,
      store.emptyTree,
      changes.map(({ texts }, index) => [String(index), texts[side]] as const),
    );
  const trees = await Promise.all([flatten(0), flatten(1)]);
  const args = ['diff-tree', '--no-renames', ...options, ...trees];
  return comparisons([store.home, ...args].join(), async () => (await store.plain.bytes(args)).toString());
}

function headerOf({ path, before, after, recoded }: TextChange): string {
  // A line break in a name would forge a line of the diff.
  const named = (side: string): string => (/\p{Cc}/u.test(path) ? JSON.stringify(side + path) : side + path);
  const lines = [`diff --git ${named('a/')} ${named('b/')}`];
  if (!before && after) lines.push(`new file mode ${after.mode}`);
  if (before && !after) lines.push(`deleted file mode ${before.mode}`);
  if (before && after && before.mode !== after.mode) {
    lines.push(`old mode ${before.mode}`, `new mode ${after.mode}`);
  }
  if (recoded !== null) lines.push(`encoding changed ${recoded}`);
  lines.push(`--- ${before ? named('a/') : '/dev/null'}`, `+++ ${after ? named('b/') : '/dev/null'}`);
  return `${lines.join('\n')}\n`;
}
