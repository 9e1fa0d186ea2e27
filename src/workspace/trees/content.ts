import type { TreeId } from '../../core/snapshot';
import { decodeText, type DecodedText } from '../../system/text';
import type { Store } from '../git/store';
import { entryAt, isFile, OPAQUE, type Entry } from './entries';

export const MAX_TEXT_BYTES = 16 * 2 ** 20;

export type Content = DecodedText | { unreadable: string };

export async function contentOf(store: Store, entry: Entry): Promise<Content> {
  if (entry.mode === OPAQUE) {
    return { unreadable: 'a submodule, a nested repository or a file that is not stored' };
  }
  const object = await store.reader.read(entry.id, MAX_TEXT_BYTES);
  if (object?.body === null) return { unreadable: `larger than ${MAX_TEXT_BYTES / 2 ** 20} MB` };
  return decodeText(object?.body ?? (await store.body(entry.id))) ?? { unreadable: 'binary' };
}

/** Null for anything but a text file. A link is not followed. */
export async function readText(store: Store, tree: TreeId, path: string): Promise<string | null> {
  const entry = await entryAt(store, tree, path.replace(/^(\.\/)+/, ''));
  const content = isFile(entry) ? await contentOf(store, entry) : null;
  return content && 'text' in content ? content.text : null;
}
