import { diffArrays } from 'diff';

export interface RevertedHunk {
  line_start: number;
  line_end: number;
  /** The new file with only this hunk taken back. */
  text: string;
}

/** Each hunk of a file that changes more than comments and white space. */
export async function hunksToProbe(
  before: string,
  after: string,
  meaningOf: (text: string) => Promise<string>,
): Promise<RevertedHunk[]> {
  const lines = (text: string): string[] => text.split(/(?<=\n)/).filter(Boolean);
  const current = lines(after);
  const hunks: { start: number; length: number; old: string[] }[] = [];
  let line = 0;
  let open: (typeof hunks)[number] | null = null;
  for (const part of diffArrays(lines(before), current)) {
    if (!part.added && !part.removed) open = null;
    else if (!open) hunks.push((open = { start: line, length: 0, old: [] }));
    if (open && part.added) open.length += part.value.length;
    if (open && part.removed) open.old = open.old.concat(part.value);
    if (!part.removed) line += part.value.length;
  }

  const meaning = await meaningOf(after);
  const reverted: RevertedHunk[] = [];
  for (const { start, length, old } of hunks) {
    const text = [...current.slice(0, start), ...old, ...current.slice(start + length)].join('');
    if ((await meaningOf(text)) === meaning) continue;
    const lineAt = (wanted: number): number => Math.max(1, Math.min(wanted, current.length));
    reverted.push({ line_start: lineAt(start + 1), line_end: lineAt(start + Math.max(1, length)), text });
  }
  return reverted;
}
