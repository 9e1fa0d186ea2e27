import { advanced, hunkStart, type Patch, type Position } from './change-text';

/** A file's diff, or a stretch of it that starts at these lines. */
export interface Piece extends Patch {
  start: Position;
  label: string;
}

/** A piece's fence, its evidence id and its place in the reply. */
function overhead(path: string): number {
  return 100 + 2 * path.length;
}

export function fits(patch: Patch, room: number): boolean {
  return patch.text.length + overhead(patch.path) <= room;
}

/** Every line of every patch, in order, in parts of at most `room` characters. There is always one part. */
export function splitIntoParts(patches: Patch[], room: number): Piece[][] {
  const parts: Piece[][] = [];
  let part: Piece[] = [];
  let used = 0;
  for (const piece of patches.flatMap((patch) => piecesOf(patch, room))) {
    const size = piece.text.length + overhead(piece.path);
    if (part.length > 0 && used + size > room) {
      parts.push(part);
      [part, used] = [[], 0];
    }
    part.push(piece);
    used += size;
  }
  return [...parts, part];
}

function piecesOf(patch: Patch, room: number): Piece[] {
  const { path } = patch;
  let at: Position = { old: 0, new: 0 };
  if (fits(patch, room)) return [{ ...patch, start: at, label: path }];

  const limit = Math.max(200, room - overhead(path) - 60);
  let current = { start: at, text: '' };
  const stretches = [current];
  let inHunk = false;
  for (const line of patch.text.replace(/\n$/, '').split('\n')) {
    const hunk = hunkStart(line);
    for (const stretch of slices(line, limit)) {
      if (current.text !== '' && current.text.length + stretch.length >= limit) {
        // A header of its own keeps the line numbers of a continued hunk true.
        current = { start: hunk ?? at, text: hunk ? '' : `@@ -${at.old} +${at.new} @@ continued\n` };
        stretches.push(current);
      }
      current.text += `${stretch}\n`;
    }
    at = hunk ?? (inHunk ? advanced(at, line) : at);
    inHunk ||= hunk !== null;
  }
  return stretches.map((stretch, index) => ({
    path,
    ...stretch,
    label: `${path}, piece ${index + 1} of ${stretches.length}`,
  }));
}

/** A line longer than a whole part is cut, and each slice keeps the line's sign. */
function slices(line: string, limit: number): string[] {
  if (line.length < limit) return [line];
  const cut: string[] = [];
  for (let start = 1; start < line.length; start += limit - 2) {
    cut.push(line.charAt(0) + line.slice(start, start + limit - 2));
  }
  return cut;
}

/** The part that shows a place; the first part for a place that none shows. */
export function partShowing(parts: Piece[][], path: string, line: number, side: keyof Position): number {
  const showing = (pieces: Piece[]): boolean =>
    pieces.some((piece) => piece.path === path && piece.start[side] <= line);
  return Math.max(0, parts.findLastIndex(showing));
}
