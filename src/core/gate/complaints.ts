// What linters, type checkers and compilers print: a place, on the line of the message or near it.
const place = /[^\s:()'"]+\.\w+(:\d+(:\d+)?|\(\d+,\d+\))/;
const placeUnderHeading = /^\s+\d+:\d+\s/;
const pointer = /^\s*(-->|[╭┌,]-?─?\[?)/;
const unformatted = /^(\[warn] \S+\.\w+$|would reformat|ERROR: \S+ Imports are)/i;
const mild = /(^|[\s:])(warning|note|help)(\[[\w-]+])?[:\s]|^\s+at /;

interface Complaint {
  text: string;
  /** What stays the same when lines move, with and without the file. */
  inFile: string;
  anywhere: string;
}

function complaintsIn(output: string): Complaint[] {
  let heading = '';
  const lines = output.split(/\r?\n/);
  return lines.flatMap((line, index) => {
    if (/^\S+\.\w+$/.test(line) || /^([A-Z]:)?[\\/].*\.\w+$/.test(line)) heading = line;
    const text = placeUnderHeading.test(line)
      ? `${heading}:${line.trim()}`
      : pointer.test(line) && place.test(line)
        ? `${place.exec(line)?.[0] ?? ''} ${lines[index - 1]?.trim() ?? ''}`
        : line;
    if (!(place.test(text) || unformatted.test(text)) || mild.test(text)) return [];
    const plain = (words: string): string => words.replace(/\b\d+\b/g, '').replace(/\s+/g, ' ');
    return [
      {
        text: text.trim().replace(/\s+/g, ' '),
        inFile: plain(text),
        anywhere: plain(text.replace(place, '')),
      },
    ];
  });
}

function beyond(after: Complaint[], before: Complaint[], key: 'inFile' | 'anywhere'): Complaint[] {
  const left = new Map<string, number>();
  for (const each of before) left.set(each[key], (left.get(each[key]) ?? 0) + 1);
  return after.filter((each) => {
    const remaining = left.get(each[key]) ?? 0;
    left.set(each[key], remaining - 1);
    return remaining <= 0;
  });
}

/** The complaints of one output that the other lacks, or null if it has none that can be read. One that only moved is not new. */
export function newComplaints(output: string, earlier: string): string[] | null {
  const [after, before] = [complaintsIn(output), complaintsIn(earlier)];
  if (after.length === 0) return null;
  const grown = new Set(beyond(after, before, 'anywhere').map(({ anywhere }) => anywhere));
  return beyond(after, before, 'inFile')
    .filter(({ anywhere }) => grown.has(anywhere))
    .map(({ text }) => text);
}
