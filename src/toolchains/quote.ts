export const quoteForShell = (text: string): string => `'${text.replaceAll("'", String.raw`'\''`)}'`;

/** A path as one word of a command, in the platform's shell. */
export function pathWord(path: string): string {
  if (/^[\p{L}\p{N}_@./+-]+$/u.test(path) && process.platform !== 'win32') return path;
  return process.platform === 'win32' ? `"${path.replaceAll('/', '\\')}"` : quoteForShell(path);
}

export const inFolder = (folder: string, command: string): string =>
  folder === '' ? command : `cd ${pathWord(folder.replace(/^-/, './-'))} && ${command}`;
