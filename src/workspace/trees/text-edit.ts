import { clipped, listed } from '../../core/wording';

type Edited = { text: string } | { problem: string };

interface Match {
  start: number;
  end: number;
  replacement: string;
}

const COMMENT = /^\s*(\/\/|#|\/\*|\*|<!--|--|;|\{\s*\/\*|\.\.\.|…|\[|\()/;
const ELLIPSIS = /\.\.\.|…/;
const ELISION =
  /\b(rest|remain\w*|existing|unchanged|previous|original|omitted|same|other|more|as before)\b/i;
const SPELLED_OUT =
  /^\W*(the )?(rest of (the )?(\w+ )?(code|file|class|function|module|methods?|implementation|tests?)|(existing|remaining|previous|other) (code|methods|functions|tests|implementation))( (is|are|goes|remains?|stays?))?( (here|unchanged|omitted|the same|as before))*\W*$/i;

/** The whole text replaced, in the line ends and with the final newline of the old one. */
export function replaceWhole(old: string | null, content: string): Edited {
  const placeholder = findPlaceholder(old ?? '', content, old !== null && content.length < old.length / 2);
  if (old === null || old === '') return { text: content };
  if (placeholder) return placeholder;
  let text = content.replace(/^\ufeff/, '').replaceAll('\r\n', '\n');
  if (!old.endsWith('\n')) text = text.replace(/\n$/, '');
  else if (text !== '' && !text.endsWith('\n')) text += '\n';
  return { text: withLineEnds(text, old, lineEndOf(old)) };
}

/** Replaces the one place that holds `oldText`. Every byte outside it stays. */
export function replacePart(text: string, oldText: string, newText: string): Edited {
  if (oldText === '') {
    if (text === '') return { text: newText };
    return { problem: 'old_text is empty. Quote the text to replace, or send the whole file as content.' };
  }
  const placeholder = findPlaceholder(text, newText, newText.length < oldText.length / 2);
  if (placeholder) return placeholder;

  const [plain, wanted, fresh] = [text, oldText, newText].map((part) => part.replaceAll('\r\n', '\n')) as [
    string,
    string,
    string,
  ];
  let matches = exactMatches(plain, wanted, fresh);
  if (matches.length === 0) matches = reindentedMatches(plain, wanted, fresh);
  const [match] = matches;
  if (!match) return { problem: `old_text was not found. ${nearestText(plain, wanted)}` };
  if (matches.length > 1) {
    const lines = matches.map(({ start }) => String(plain.slice(0, start).split('\n').length));
    return {
      problem: `old_text matches in more than one place, at lines ${listed(lines, 10)}. Quote more of the lines around the one that you mean.`,
    };
  }
  const [start, end] = [offsetIn(text, match.start), offsetIn(text, match.end)];
  const lineStop = text.indexOf('\n', end - 1);
  const lineEnd = lineEndOf(lineStop < 0 ? text : text.slice(start, lineStop + 1));
  const replacement = withLineEnds(match.replacement, text.slice(start, end), lineEnd);
  const edited = text.slice(0, start) + replacement + text.slice(end);
  if (end < text.length || edited === '' || edited.endsWith('\n') === text.endsWith('\n'))
    return { text: edited };
  return { text: text.endsWith('\n') ? edited + lineEnd : edited.replace(/\r?\n$/, '') };
}

function findPlaceholder(old: string, fresh: string, shrinks: boolean): { problem: string } | null {
  const isPlaceholder = (line: string): boolean =>
    line.length < 200 &&
    COMMENT.test(line) &&
    (SPELLED_OUT.test(line) ||
      (/^\W*(\.\.\.|…)\s|(\.\.\.|…)\W*$/.test(line) &&
        ELISION.test(line) &&
        !/[=,]|\w\(|\.\.\.\w+[\])]/.test(line)) ||
      (shrinks && ELLIPSIS.test(line) && /^\s*(\/\/|#|\/\*|<!--)\W*$/.test(line)));
  const known = new Set(old.split('\n').map((line) => line.trim()));
  const line = fresh.split('\n').find((each) => !known.has(each.trim()) && isPlaceholder(each));
  if (line === undefined) return null;
  return {
    problem: `"${line.trim()}" is a placeholder, and would replace real code. Write the code in full, or change only the lines that differ with old_text and new_text.`,
  };
}

function exactMatches(text: string, wanted: string, replacement: string): Match[] {
  const matches: Match[] = [];
  for (let at = text.indexOf(wanted); at >= 0 && matches.length < 50; at = text.indexOf(wanted, at + 1)) {
    matches.push({ start: at, end: at + wanted.length, replacement });
  }
  return matches;
}

const indentOf = (line: string): string => /^[ \t]*/.exec(line)?.[0] ?? '';

/** Whole lines that differ only in the white space around them. The new lines take the file's indentation. */
function reindentedMatches(text: string, wanted: string, fresh: string): Match[] {
  const lines = text.split('\n');
  const quoted = wanted.replace(/\n$/, '').split('\n');
  if (wanted.trim() === '') return [];
  const matches: Match[] = [];
  let start = 0;
  for (const [index, line] of lines.entries()) {
    if (quoted.every((each, offset) => each.trim() === lines[index + offset]?.trim())) {
      const real = lines.slice(index, index + quoted.length);
      const replacement = reindent(fresh, quoted, real);
      // Indentation that cannot be translated is not guessed: the retry shows the exact text.
      if (replacement === null) return [];
      const end = Math.min(text.length, start + real.join('\n').length + (wanted.endsWith('\n') ? 1 : 0));
      matches.push({ start, end, replacement });
    }
    start += line.length + 1;
  }
  return matches;
}

function reindent(fresh: string, quoted: string[], real: string[]): string | null {
  const pairs = quoted.flatMap((line, index) =>
    line.trim() === '' ? [] : [[indentOf(line), indentOf(real[index] ?? '')] as const],
  );
  const known = new Map(pairs);
  const oneToOne = new Set(known.values()).size === known.size;
  if (!oneToOne || pairs.some(([from, to]) => known.get(from) !== to)) return null;
  const tabWidth = [2, 4, 8].find(
    (width) =>
      pairs.some(([, to]) => to.includes('\t')) &&
      pairs.every(([from, to]) => from === to.replaceAll('\t', ' '.repeat(width))),
  );
  const translate = (indent: string): string | undefined => {
    if (known.has(indent)) return known.get(indent);
    if (tabWidth) return indent.replaceAll(' '.repeat(tabWidth), '\t');
    return pairs.every(([from, to]) => from === to) ? indent : undefined;
  };
  const lines: string[] = [];
  for (const line of fresh.split('\n')) {
    const indent = line.trim() === '' ? '' : translate(indentOf(line));
    if (indent === undefined) return null;
    lines.push(indent + line.trimStart());
  }
  return lines.join('\n');
}

/** Shows the lines that share the most with the quote, exactly, so that one retry can succeed. */
function nearestText(text: string, wanted: string): string {
  const lines = text.split('\n');
  const trimmed = lines.map((line) => line.trim());
  const quoted = wanted.split('\n', 40).map((line) => line.trim());
  let best = { index: 0, shared: 0 };
  for (const index of lines.keys()) {
    const shared = quoted.reduce((sum, line, at) => sum + sharedStart(line, trimmed[index + at] ?? ''), 0);
    if (shared > best.shared) best = { index, shared };
  }
  if (best.shared < 4) return 'Read the file again and quote it exactly.';
  const exact = lines.slice(best.index, best.index + quoted.length).join('\n');
  return `The nearest text starts at line ${best.index + 1} and is exactly: ${JSON.stringify(clipped(exact, 2000))}`;
}

function sharedStart(a: string, b: string): number {
  let length = 0;
  while (length < a.length && a[length] === b[length]) length++;
  return length;
}

/** Where an offset into the text without its CRLFs lies in the text itself. */
function offsetIn(text: string, plainOffset: number): number {
  let offset = plainOffset;
  for (let at = text.indexOf('\r\n'); at >= 0 && at < offset; at = text.indexOf('\r\n', at + 2)) offset++;
  return offset;
}

function lineEndOf(text: string): string {
  const crlf = text.split('\r\n').length - 1;
  return crlf * 2 > text.split('\n').length - 1 ? '\r\n' : '\n';
}

/** In a file of mixed line ends, a line that was there before keeps its own. */
function withLineEnds(plain: string, old: string, usual: string): string {
  const ends = new Map<string, string[]>();
  for (const line of old.split('\n').slice(0, -1)) {
    const bare = line.replace(/\r$/, '');
    const queue = ends.get(bare) ?? [];
    queue.push(bare === line ? '\n' : '\r\n');
    ends.set(bare, queue);
  }
  const lines = plain.split('\n');
  const last = lines.pop() ?? '';
  return lines.map((line) => line + (ends.get(line)?.shift() ?? usual)).join('') + last;
}

/** The text with the line ends that `old` has. */
export function restoreLineEnds(text: string, old: string): string {
  return withLineEnds(text.replaceAll('\r\n', '\n'), old, lineEndOf(old));
}
