import { diffArrays } from 'diff';

export interface RevertedHunk {
  line_start: number;
  line_end: number;
  /** The new file with only this hunk taken back. */
  text: string;
}

const hashComments = /\.(py|rb|sh|pl|ya?ml|toml)$/;
const indentMatters = /\.(py|ya?ml)$/;

/** Each hunk of a file that changes more than comments and white space. */
export function hunksToProbe(path: string, before: string, after: string): RevertedHunk[] {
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

  const meaning = codeOf(path, after);
  return hunks
    .map(({ start, length, old }) => ({
      line_start: Math.max(1, Math.min(start + 1, current.length)),
      line_end: Math.max(1, Math.min(start + Math.max(1, length), current.length)),
      text: [...current.slice(0, start), ...old, ...current.slice(start + length)].join(''),
    }))
    .filter(({ text }) => codeOf(path, text) !== meaning);
}

/** The text without comments and layout. Strings are kept whole, so a `//` or a space inside one still counts. */
function codeOf(path: string, text: string): string {
  const string = String.raw`"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|\x60(?:\\.|[^\x60\\])*\x60`;
  const comment = hashComments.test(path) ? String.raw`^[ \t]*"""[^]*?"""|#.*` : String.raw`//.*|/\*[^]*?\*/`;
  const code = text.replace(new RegExp(`(${comment})|${string}`, 'gm'), (match, isComment?: string) =>
    isComment ? '' : match.replace(/\s/g, '\0'),
  );
  if (!indentMatters.test(path)) return code.replace(/\s+/g, '');
  return code
    .split('\n')
    .filter((row) => row.trim())
    .map((row) => row.replace(/(?<=\S)\s+/g, ''))
    .join('\n');
}
