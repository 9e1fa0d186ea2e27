import { pathWord } from '../system/shell-words';

export { pathWord, quoteForShell } from '../system/shell-words';

export const inFolder = (folder: string, command: string): string =>
  folder === '' ? command : `cd ${pathWord(folder.replace(/^-/, './-'))} && ${command}`;
