// Changed set-up that holds no test of its own: snapshots, golden files, fixtures, helpers and settings.
import { structuredPatch } from 'diff';
import type { Objection } from '../../core/gate/changed-tests';
import type { ChangeRequest } from '../../ports/checks';

export interface DataEdit {
  path: string;
  line: number;
  removed: string[];
  added: string[];
  /** The nearest line above that is not indented, which in a file of snapshots names the test. */
  label: string;
}

const holdsExpected = /snap|golden|expected|approved|baseline|\.(out|stdout|stderr|ambr)$/i;

export async function dataEditsOf(
  { trees, snapshot }: ChangeRequest,
  from: string,
  paths: string[],
): Promise<DataEdit[]> {
  const edits: DataEdit[] = [];
  for (const path of paths) {
    const [before, after] = [(await trees.read(from, path)) ?? '', (await trees.read(snapshot, path)) ?? ''];
    const lines = after.split('\n');
    const hunks =
      structuredPatch('', '', before, after, '', '', { context: 0, maxEditLength: 5000 })?.hunks ?? [];
    for (const { lines: changed, newStart } of hunks) {
      const side = (sign: string): string[] =>
        changed.filter((line) => line.startsWith(sign)).map((line) => line.slice(1).trimEnd());
      const label = lines.slice(0, newStart).findLast((line) => /^(exports\[|# name:)/.test(line)) ?? '';
      edits.push({ path, line: Math.max(1, newStart), removed: side('-'), added: side('+'), label });
    }
    if (hunks.length === 0) edits.push({ path, line: 1, removed: [], added: [], label: '' });
  }
  return edits;
}

const squeezed = (text: string): string => text.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, '');

/** The edit that most likely made this test fail, and whether it is to what the test expects. */
export function causeAmong(
  edits: DataEdit[],
  { id, message = '' }: Objection,
  mentions: string,
): { edit: DataEdit; isExpectation: boolean } | null {
  const title = squeezed(id.split(/ > |::|\//).at(-1) ?? '');
  const said = squeezed(message);
  const scored = edits.map((edit) => {
    const { path, label, removed, added } = edit;
    const stem = (path.split('/').at(-1) ?? '').replace(/\..*/, '');
    const isShown = (lines: string[]): boolean =>
      lines.some((line) => squeezed(line) !== '' && said.includes(squeezed(line)));
    const isNamed = title.length > 2 && (squeezed(label).includes(title) || squeezed(path).includes(title));
    const isMentioned = stem.length > 2 && mentions.includes(stem);
    const score =
      Number(isNamed) * 4 +
      Number(isShown(removed)) +
      Number(isShown(added)) +
      Number(isMentioned) +
      Number(removed.length > 0) / 2;
    const isOthers = label !== '' && !isNamed;
    return {
      edit,
      score: isOthers ? 0 : score + 0.1,
      isExpectation:
        holdsExpected.test(path) ||
        (removed.length + added.length > 0 &&
          [removed, added].every((lines) => lines.length === 0 || isShown(lines))),
    };
  });
  const [best] = scored.sort((a, b) => b.score - a.score);
  return best && best.score > 0 ? best : null;
}

/** The parts of two lines that differ, widened to whole words. */
export function differingParts({ removed, added }: DataEdit): [string | null, string | null] {
  const [was, is] = [removed, added].map((lines) => lines.find((line) => line !== '')?.trim());
  if (was === undefined || is === undefined) return [was ?? null, is ?? null];
  const value = (line: string): string => line.replace(/^exports\[.*\] = `(.*)`;$/, '$1');
  return [value(was), value(is)];
}
