import fc from 'fast-check';
import { beforeAll, expect, it } from 'vitest';
import { project } from '../../support/workspace';

const utf8 = (text: string) => Buffer.from(text);
const little = (text: string) => Buffer.from(text, 'utf16le');
const big = (text: string) => little(text).swap16();
const raw = (text: string) => Buffer.from(text, 'latin1');

const unicode = ['é', '中', '😀', '\ufeff', '\ufffd'];
const halves = ['\ud83d', '\ude00'];

/** How a file starts, how its characters are written, and those that are particular to it. */
const kinds = {
  'UTF-8': ['', utf8, unicode],
  'UTF-8 with a BOM': ['\ufeff', utf8, unicode],
  'UTF-16LE': ['\ufeff', little, unicode],
  'UTF-16BE': ['\ufeff', big, unicode],
  'UTF-16LE without a BOM': ['// start', little, unicode],
  'UTF-16BE without a BOM': ['// start', big, unicode],
  'UTF-16LE with half a character': ['\ufeff', little, [...unicode, ...halves]],
  'UTF-16BE with half a character': ['\ufeff', big, [...unicode, ...halves]],
  'Latin-1': ['', raw, ['\xe9', '\xdf', '\xa0']],
  'Windows-1252': ['', raw, ['\x80', '\x93', '\x94', '\x81', '\x9d']],
  'Shift-JIS': ['', raw, ['\x93\xfa', '\x95\x5c', '\x83\x41', '\xb1']],
  'UTF-8 mixed with Latin-1': ['', raw, ['\xc3\xa9', '\xe9', '\xe4\xb8']],
  'a BOM before invalid UTF-8': ['\xef\xbb\xbf', raw, ['\xc3\xa9', '\xff']],
} as const;

const samples = Object.entries(kinds).map(([name, [start, write, own]], kind) => {
  const around = fc.string({ unit: fc.constantFrom('a', ' ', '\n', '\r\n', '\r', ...own), maxLength: 10 });
  const fresh = fc.string({ unit: fc.constantFrom('b', '$&', ...(write === raw ? [] : ['ñ', '😀'])) });
  const files = fc
    .sample(fc.tuple(around, fresh, around), { seed: 20_26, numRuns: 12 })
    .map(([before, text, after], index) => ({
      edit: { path: `${kind}-${index}.txt`, old_text: '<OLD>', new_text: `<${text}>` },
      before: write(`${start}${before}<OLD>${after}`),
      after: write(`${start}${before}<${text}>${after}`),
    }));
  return { name, files };
});

const readable = {
  'plain.txt': utf8('café\r\n'),
  'marked.txt': utf8('\ufeffcafé\r\n'),
  'little.txt': little('\ufeffcafé\r\n'),
  'big.txt': big('\ufeffcafé\r\n'),
  'latin.txt': raw('café\r\n'),
};
const unreadable = {
  'image.png': raw('\x89PNG\r\n\x1a\n\0\0\0\rIHDR'),
  'cut.txt': little('\ufeffx=1\n').subarray(0, -1),
  'utf32.txt': little('\ufeff\0x\0=\0'),
};

let workspace, base;
beforeAll(async () => {
  ({ workspace, base } = await project({
    ...Object.fromEntries(
      samples.flatMap(({ files }) => files.map(({ edit, before }) => [edit.path, before])),
    ),
    ...readable,
    ...unreadable,
    'quotes.txt': raw('\x93x=1\x94\n'),
    'late-zero.txt': utf8(`x=1\n${'é'.repeat(4000)}\0`),
  }));
});

async function edited(edits) {
  const outcome = await workspace.edit(base, edits);
  expect(outcome).toEqual({ tree: expect.any(String) });
  const { files } = await workspace.planWrites(base, outcome.tree);
  return Object.fromEntries(files.map(({ path, after }) => [path, Buffer.from(after.bytes)]));
}

it.each(samples)('an edit to $name changes no byte outside it', async ({ files }) => {
  expect(await edited(files.map(({ edit }) => edit))).toEqual(
    Object.fromEntries(files.map(({ edit, after }) => [edit.path, after])),
  );
});

it.each(Object.keys(readable))('%s reads as it was typed', async (path) => {
  expect(await workspace.read(base, path)).toBe('café\r\n');
});

it('a legacy file can be sent back whole, as it was read', async () => {
  const content = (await workspace.read(base, 'quotes.txt')).replace('x=1', 'x=2');
  expect(await edited([{ path: 'quotes.txt', content }])).toEqual({ 'quotes.txt': raw('\x93x=2\x94\n') });
});

it('a zero byte far into a file does not make it binary', async () => {
  expect(await edited([{ path: 'late-zero.txt', old_text: 'x=1', new_text: 'x=2' }])).toEqual({
    'late-zero.txt': utf8(`x=2\n${'é'.repeat(4000)}\0`),
  });
});

it.each([
  ...Object.keys(unreadable).map((path) => [path, 'x', 'This is binary']),
  ['latin.txt', 'ñ', 'legacy encoding'],
  ['latin.txt', '中', 'legacy encoding'],
])('an edit to %s that adds %s is refused with the cause', async (path, text, cause) => {
  expect(await workspace.edit(base, [{ path, old_text: 'caf', new_text: text }])).toMatchObject({
    problems: [{ path, message: expect.stringContaining(cause) }],
  });
});
