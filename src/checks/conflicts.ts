import { diffLines } from 'diff';
import picomatch from 'picomatch';
import { foldersUpFrom, joinPath } from '../core/paths';
import type { ChangeRequest } from '../ports/checks';
import { isInside, type Span } from '../toolchains/divider';
import { isSource, outlineOf } from '../toolchains/source';
import { classify } from './split/classify';

/** A row of equals signs alone also underlines a heading. */
const marker = /^(<{7}|>{7})( .*)?\r?$/gm;

/** The files to which the change adds conflict markers, other than those that it quotes as an example. */
export async function conflictMarkers(request: ChangeRequest): Promise<string[]> {
  const { trees, base, snapshot, changes, rules } = request;
  const marked: string[] = [];
  for (const { path } of changes.filter(({ added }) => added > 0)) {
    const text = (await trees.read(snapshot, path)) ?? '';
    const markers = [...text.matchAll(marker)].map(({ index }) => ({ start: index, end: index + 1 }));
    if (markers.length === 0) continue;

    const before = await trees.read(base, path);
    const isSample =
      before === null &&
      (/\.(patch|diff)$/.test(path) || (!isSource(path) && classify(path, rules) === 'support'));
    if (isSample || (await hasOwnMarkerSize(path, request))) continue;
    const added = addedSpans(before ?? '', text);
    const isAdded = ({ start }: Span): boolean =>
      added.some((span) => isInside({ start, end: start + 1 }, span));
    // A merge also puts markers inside a quotation, but only inside one that was there before.
    const quotations = (await quotationsIn(path, text)).filter(isAdded);
    if (markers.some((each) => isAdded(each) && !quotations.some((quotation) => isInside(each, quotation))))
      marked.push(path);
  }
  return marked;
}

function addedSpans(before: string, after: string): Span[] {
  let end = 0;
  return diffLines(before, after).flatMap(({ added, removed, value }) => {
    if (!removed) end += value.length;
    return added ? [{ start: end - value.length, end }] : [];
  });
}

async function quotationsIn(path: string, text: string): Promise<Span[]> {
  const outline = await outlineOf(path, text);
  if (outline) return outline.sound ? [...outline.strings, ...outline.inert] : [];
  const fences = /\.mdx?$/.test(path) ? [...text.matchAll(/^(```|~~~)[^]*?^\1/gm)] : [];
  return fences.map(({ index, 0: whole }) => ({ start: index, end: index + whole.length }));
}

/** Git's own way to say that such lines are a file's content. As with every rule, the base's counts. */
async function hasOwnMarkerSize(path: string, { trees, base }: ChangeRequest): Promise<boolean> {
  for (const folder of foldersUpFrom(path)) {
    const rules = (await trees.read(base, joinPath(folder, '.gitattributes'))) ?? '';
    for (const [, pattern = ''] of rules.matchAll(/^\/?([^\s#]+)\s.*\bconflict-marker-size=(?!7\b)/gm)) {
      const inside = folder === '' ? path : path.slice(folder.length + 1);
      if (picomatch.isMatch(inside, pattern, { dot: true, basename: !pattern.includes('/') })) return true;
    }
  }
  return false;
}
