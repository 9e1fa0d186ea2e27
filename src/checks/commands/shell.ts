import { parse, type ParseEntry } from 'shell-quote';
import { toolchains } from '../../toolchains/all';
import { anyOf } from '../../toolchains/file-kinds';
import { programName } from '../../toolchains/program-name';
import { isWindows } from '../../system/platform';

const redirections = new Set(['>', '>>', '<', '>&', '<&', '<<<']);
const keywords = /^(if|then|else|elif|do|while|until|!|\{|\}|fi|done|esac)$/;
const known = toolchains.flatMap(({ commands }) => commands ?? []);
/** Programs that run the rest of their arguments as a command. */
const wrappers = anyOf(
  /^(env|exec|time|timeout|nice|command|xvfb-run)$/,
  ...known.map((each) => each.wrappers),
);
const wrapperValues = anyOf(/^-[nefui]$/, ...known.map((each) => each.wrapperValues));

/** The simple commands of a script, each as its words. Good enough to follow a script, not to run it. */
export function simpleCommands(script: string): string[][] {
  const commands: string[][] = [];
  for (const line of script.replace(/\\\r?\n/g, ' ').split('\n')) {
    let words: string[] = [];
    let redirected = false;
    for (const token of [...tokenise(line), { op: ';' }]) {
      if (typeof token === 'string' || 'pattern' in token) {
        if (!redirected) words.push(typeof token === 'string' ? token : token.pattern);
        redirected = false;
      } else if ('op' in token && redirections.has(token.op)) {
        if (/^\d$/.test(words.at(-1) ?? '')) words.pop();
        redirected = true;
      } else {
        if (words.length > 0) commands.push(words);
        words = [];
      }
    }
  }
  return commands;
}

function tokenise(line: string): ParseEntry[] {
  try {
    return parse(line, (name) => `$${name}`, isWindows() ? { escape: '^' } : {});
  } catch {
    return line.split(/\s+/).filter(Boolean);
  }
}

/** Drops assignments, keywords and wrappers, down to the program that does the work. */
export function unwrap(words: string[]): string[] {
  const [first, second = '', ...others] = words;
  if (first === undefined) return [];
  const name = programName(first);
  if (/^\w+=/.test(first) || keywords.test(first)) return unwrap(words.slice(1));
  const inner = known.map((each) => each.unwrap?.(name, words)).find(Boolean);
  if (inner) return unwrap(inner);

  const rest = wrappers.test(name) ? words.slice(1) : wrappers.test(`${name} ${second}`) ? others : null;
  if (rest === null) return words;
  const start = rest.findIndex(
    (word, index) => !/^(-|\d+[smh]?$)/.test(word) && !wrapperValues.test(rest[index - 1] ?? ''),
  );
  return start < 0 ? words : unwrap(rest.slice(start));
}
