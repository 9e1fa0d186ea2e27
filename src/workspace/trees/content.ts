import type { TreeId } from '../../core/snapshot';
import { decodeText, type DecodedText } from '../../system/text';
import { encodingOf, type Encoding } from '../../system/text-encoding';
import { isSource } from '../../toolchains/source';
import type { Store } from '../git/store';
import { entryAt, isFile, OPAQUE, type Entry } from './entries';

const MAX_TEXT_BYTES = 16 * 2 ** 20;

export type TextContent = DecodedText & { encoding: Encoding };
type Content = TextContent | { unreadable: string };

/** For reading, not for writing back: a NUL in a comment must not make source "binary" and spare it a review. */
export async function readableContent(store: Store, entry: Entry, path: string): Promise<Content> {
  const content = await contentOf(store, entry);
  if (!('unreadable' in content) || content.unreadable !== 'binary' || !isSource(path)) return content;
  const body = await store.body(entry.id);
  // Video shares this extension with source, and starts each packet of 188 bytes with a "G".
  if (path.endsWith('.ts') && [0, 188, 376].every((at) => body[at] === 0x47)) return content;
  return { text: body.toString().replaceAll('\0', '␀'), bytes: body, encoding: 'utf8' };
}

export async function contentOf(store: Store, entry: Entry): Promise<Content> {
  if (entry.mode === OPAQUE) {
    return { unreadable: 'a submodule, a nested repository or a file that is not stored' };
  }
  const object = await store.reader.read(entry.id, MAX_TEXT_BYTES);
  if (object?.body === null) return { unreadable: `larger than ${MAX_TEXT_BYTES / 2 ** 20} MB` };
  const decoded = decodeText(object?.body ?? (await store.body(entry.id)));
  const encoding = decoded && encodingOf(decoded);
  return encoding ? { ...decoded, encoding } : { unreadable: 'binary' };
}

/** Null for anything but a text file. A link is not followed. */
export async function readText(store: Store, tree: TreeId, path: string): Promise<string | null> {
  const entry = await entryAt(store, tree, path.replace(/^(\.\/)+/, ''));
  const content = isFile(entry) ? await readableContent(store, entry, path) : null;
  return content && 'text' in content ? content.text : null;
}
