// Reads CMakeLists.txt as a flat list of commands. No grammar for it ships with the parser.
import type { Span } from '../divider';

export interface Command extends Span {
  /** In lower case. */
  name: string;
  args: string[];
}

const token = /#\[(=*)\[[^]*?]\1]|#.*|\[(=*)\[[^]*?]\2]|[()]|(?:"(?:\\[^]|[^"\\])*"|\\[^]|[^\s()"#\\])+/g;

export function commandsIn(text: string): Command[] {
  const commands: Command[] = [];
  let open: Command | null = null;
  let depth = 0;
  for (const { 0: word, index } of text.matchAll(token)) {
    if (word.startsWith('#')) continue;
    if (!open) open = { name: word.toLowerCase(), args: [], start: index, end: index };
    else if (word === '(' && depth++ === 0) continue;
    else if (word === ')' && --depth === 0) {
      commands.push({ ...open, end: index + 1 });
      open = null;
    } else open.args.push(word);
  }
  if (open) throw new Error('a bracket is not closed');
  return commands;
}

export const soundsLikeTests = (word: string): boolean =>
  /(?<![a-z])(unit)?(tests?|specs?)(?![a-z])|[a-z]Tests?\b|\bTEST|_TEST/.test(word);
