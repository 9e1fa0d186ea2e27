import type { TreeId } from '../../core/snapshot';
import type { ChangeRequest } from '../../ports/checks';
import { isSource } from '../../toolchains/source';
import { readingOf, type Reading } from '../../toolchains/tokens';
import { bestPairs, likeness } from './edits';

export interface File extends Reading {
  path: string;
}

/** A changed file on both sides. A moved file has another path on each. */
export interface FilePair {
  before: File | null;
  after: File | null;
}

const largestRead = 400_000;
const known = new WeakMap<ChangeRequest['changes'], Map<string, Promise<Reading | null>>>();

/** Null for a file that is absent, huge, or in a language with no parser. */
export async function fileIn(
  { trees, changes }: ChangeRequest,
  tree: TreeId,
  path: string,
): Promise<File | null> {
  const text = isSource(path) ? await trees.read(tree, path) : null;
  if (text === null || text.length > largestRead) return null;
  const readings = known.get(changes) ?? new Map<string, Promise<Reading | null>>();
  const key = `${path}\0${text}`;
  const pending = readings.get(key) ?? readingOf(path, text);
  known.set(changes, readings.set(key, pending));
  const reading = await pending;
  return reading && { ...reading, path };
}

export async function pairFiles(
  request: ChangeRequest,
  paths: string[],
  from = request.base,
): Promise<FilePair[]> {
  const pairs: FilePair[] = [];
  for (const path of paths)
    pairs.push({
      before: await fileIn(request, from, path),
      after: await fileIn(request, request.snapshot, path),
    });
  const deleted = pairs.flatMap(({ before, after }) => (before && !after ? [before] : []));
  const added = pairs.flatMap(({ before, after }) => (after && !before ? [after] : []));
  const moved = bestPairs(deleted, added, (one, other) => {
    const score = likeness(one.tokens, other.tokens);
    return score >= 0.5 ? score : 0;
  });
  const arrived = new Set(moved.values());
  return pairs.flatMap(({ before, after }): FilePair[] =>
    before
      ? [{ before, after: after ?? moved.get(before) ?? null }]
      : after && !arrived.has(after)
        ? [{ before, after }]
        : [],
  );
}
