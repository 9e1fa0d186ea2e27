export type Encoding = 'utf8' | 'utf16le' | 'utf16be' | 'latin1';

export interface DecodedText {
  text: string;
  /** `latin1` stands for any legacy encoding: one character for each byte, so it encodes back exactly. */
  encoding: Encoding;
  bom: boolean;
}

/** Null for binary content. */
export function decodeText(bytes: Uint8Array): DecodedText | null {
  const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  const marked = markedEncoding(buffer);
  const wide = marked ?? unmarkedUtf16(buffer);
  if (wide === 'utf16le' || wide === 'utf16be') {
    if (buffer.length % 2 !== 0) return null;
    const text = (wide === 'utf16be' ? Buffer.from(buffer).swap16() : buffer).toString('utf16le');
    return text.includes('\0')
      ? null
      : { text: marked ? text.slice(1) : text, encoding: wide, bom: marked !== null };
  }
  if (buffer.subarray(0, 8000).includes(0)) return null;
  try {
    return {
      text: new TextDecoder('utf-8', { fatal: true }).decode(buffer),
      encoding: 'utf8',
      bom: marked !== null,
    };
  } catch {
    return { text: buffer.toString('latin1'), encoding: 'latin1', bom: false };
  }
}

/** Null when the encoding cannot hold the text. */
export function encodeText({ text, encoding, bom }: DecodedText): Uint8Array | null {
  if (encoding === 'latin1') return /[\u0100-\uffff]/.test(text) ? null : Buffer.from(text, 'latin1');
  const marked = bom ? `\ufeff${text}` : text;
  return encoding === 'utf16be' ? Buffer.from(marked, 'utf16le').swap16() : Buffer.from(marked, encoding);
}

function markedEncoding([first, second, third]: Buffer): Encoding | null {
  if (first === 0xff && second === 0xfe) return 'utf16le';
  if (first === 0xfe && second === 0xff) return 'utf16be';
  return first === 0xef && second === 0xbb && third === 0xbf ? 'utf8' : null;
}

/** Without a BOM, UTF-16 shows as printable ASCII with a zero in every other byte. */
function unmarkedUtf16(buffer: Buffer): Encoding | null {
  const head = buffer.subarray(0, 16);
  const printable = (byte: number): boolean => (byte >= 32 && byte < 127) || [9, 10, 13].includes(byte);
  const alternates = (zeroAt: number): boolean =>
    head.length >= 4 && head.every((byte, index) => (index % 2 === zeroAt ? byte === 0 : printable(byte)));
  if (alternates(1)) return 'utf16le';
  return alternates(0) ? 'utf16be' : null;
}
