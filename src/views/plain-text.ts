import { stripVTControlCharacters } from 'node:util';

/** Text from a model, a test or a file, with nothing left that a terminal or a CI log would obey. */
export function plain(text: string): string {
  return stripVTControlCharacters(text)
    .replace(/\r\n/g, '\n')
    .replace(/[^\P{Cc}\n\t]|[\u202a-\u202e\u2066-\u2069]/gu, '\ufffd')
    .replace(/^(\s*):(?=:)/gm, '$1:\u200b')
    .replace(/#(?=#\[|#vso\[)/g, '#\u200b');
}
