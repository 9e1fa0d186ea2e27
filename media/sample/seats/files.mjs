import { existsSync, readFileSync } from 'node:fs';

/** A seat's working folder is a scratch copy of the project. */
export function read(path) {
  return existsSync(path) ? readFileSync(path, 'utf8').replaceAll('\r\n', '\n') : '';
}

/** The item, pointed at the line that holds the quote. Nothing if the user has changed that line. */
export function at(path, quote, item) {
  const line =
    read(path)
      .split('\n')
      .findIndex((text) => text.includes(quote)) + 1;
  return line > 0 ? [{ ...item, path, line_start: line, line_end: line, quote }] : [];
}
