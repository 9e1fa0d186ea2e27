import { ensureString } from 'ensure-string';

export interface DecodedText {
  /** Without its BOM. A legacy encoding is read as Latin-1, one character for each byte. */
  text: string;
  bytes: Uint8Array;
}

/** Null for binary content: as in git, that has a zero within its first 8,000 bytes. */
export function decodeText(bytes: Uint8Array): DecodedText | null {
  const text = ensureString(bytes, { encoding: unmarkedUtf16(bytes) });
  return bytes.subarray(0, 8000).includes(0) && text.includes('\0') ? null : { text, bytes };
}

/** The library knows UTF-16 only by its BOM. Without one, it starts as ASCII with a zero in every other byte. */
function unmarkedUtf16(bytes: Uint8Array): string | undefined {
  const head = String.fromCharCode(...bytes.subarray(0, 16));
  if (/^([ -~\t\n\r]\0){2,}$/.test(head)) return 'utf-16le';
  return /^(\0[ -~\t\n\r]){2,}$/.test(head) ? 'utf-16be' : undefined;
}
