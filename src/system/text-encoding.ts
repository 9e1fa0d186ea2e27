import { ensureString } from 'ensure-string';
import type { DecodedText } from './text';

/** Null when the encoding cannot hold the text. */
type Encoder = (text: string, original: DecodedText) => Buffer | null;

/** What each byte is read as, which for some bytes depends on the version of Node. */
const LATIN1 = ensureString(Uint8Array.from({ length: 256 }, (_, byte) => byte));

const latin1: Encoder = (text) => {
  const narrow = text.replace(/[\u0080-\uffff]/g, (each) => String.fromCharCode(LATIN1.indexOf(each)));
  return narrow.includes('\uffff') ? null : Buffer.from(narrow, 'latin1');
};

/** Half of a surrogate pair is read as U+FFFD, so each of those gets back the two bytes that it stood for. */
function utf16(mark: string, order: 'le' | 'be'): Encoder {
  const replaced = (text: string): number[] =>
    [...(mark + text).matchAll(/\ufffd/g)].map(({ index }) => 2 * index);
  return (text, original) => {
    const bytes = Buffer.from(mark + text, 'utf16le');
    if (order === 'be') bytes.swap16();
    const units = replaced(original.text).map((at) => original.bytes.subarray(at, at + 2));
    if (units.every((unit) => unit.includes(0xfd) && unit.includes(0xff))) return bytes;
    const places = replaced(text);
    if (places.length !== units.length) return null;
    units.forEach((unit, index) => bytes.set(unit, places[index]));
    return bytes;
  };
}

const encoders = {
  utf8: (text) => Buffer.from(text),
  'utf8 with BOM': (text) => Buffer.from(`\ufeff${text}`),
  'utf16le with BOM': utf16('\ufeff', 'le'),
  'utf16be with BOM': utf16('\ufeff', 'be'),
  utf16le: utf16('', 'le'),
  utf16be: utf16('', 'be'),
  latin1,
} satisfies Record<string, Encoder>;

/** `latin1` stands for any legacy encoding. */
export type Encoding = keyof typeof encoders;

/** The encoding that gives back every byte of the file, so that an edit changes no others. Null if none does. */
export function encodingOf(file: DecodedText): Encoding | null {
  const names = Object.keys(encoders) as Encoding[];
  return names.find((name) => encoders[name](file.text, file)?.equals(file.bytes)) ?? null;
}

/** The text, written as the original is. Null when that encoding cannot hold it. */
export function encodeLike(original: DecodedText, text: string): Uint8Array | null {
  const encoding = encodingOf(original);
  return encoding && encoders[encoding](text, original);
}
