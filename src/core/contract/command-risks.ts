// Reads shell commands for honest mistakes. It is no defence against a command written to deceive.
import { parse } from 'shell-quote';

interface Part {
  /** The operator before it. */
  after: string | null;
  words: string[];
}

const separators = new Set([';', '&&', '||', '|', '|&', '&']);
const inert = new Set([
  'true',
  ':',
  'echo',
  'echo.',
  'printf',
  'pwd',
  'ls',
  'dir',
  'date',
  'sleep',
  'cd',
  'export',
  'set',
  'rem',
  'whoami',
  'yes',
]);
const filters = new Set([
  'tee',
  'cat',
  'tail',
  'head',
  'sort',
  'wc',
  'less',
  'more',
  'sed',
  'tr',
  'cut',
  'uniq',
]);

/** Why the command's exit code is 0 whatever the code does, or null. */
export function whyCannotFail(command: string): string | null {
  const parts = partsOf(command);
  if (parts === null) return null;
  if (parts.every(({ words }) => provesNothing(words))) return 'it runs no check';
  const last = parts.at(-1);
  if (last?.words.length === 0) return 'it does not wait for the check';

  // The last list decides the exit code, unless the shell was told to stop at the first failure.
  const lastList = parts.slice(
    Math.max(
      0,
      parts.findLastIndex(({ after }) => after === ';' || after === '&'),
    ),
  );
  const stopsEarly =
    /\bset\s+(-\w*e|-o\s+errexit)/.test(command) ||
    parts.some(({ words }) => words[0] === 'exit' && !provesNothing(words));
  if (!stopsEarly && lastList.every(({ words }) => provesNothing(words)))
    return `it ends with "${textOf(lastList)}"`;
  const fallback = lastList.slice(
    Math.max(
      0,
      lastList.findLastIndex(({ after }) => after === '||'),
    ),
  );
  if (fallback[0]?.after === '||' && fallback.every(({ words }) => provesNothing(words))) {
    return `"${textOf(fallback)}" hides its failure`;
  }
  const filter = last?.after === '|' && !command.includes('pipefail') ? last.words : null;
  if (filter && (filters.has(filter[0] ?? '') || provesNothing(filter))) {
    return `its exit code is that of "${filter.join(' ')}", after the pipe`;
  }
  const script = parts.length === 1 && last ? innerScript(last.words) : null;
  return script === null ? null : whyCannotFail(script);
}

/** A pattern of commands, and what they do. */
export type Risk = [RegExp, string];

const risks: Risk[] = [
  [
    /\brm\s+(-\w+\s+)*(-\w*[rRf]|--recursive|--force)|\b(rmdir|del)\s+\/[sq]|\bRemove-Item\b|\bfind\b.*\s-delete\b/,
    'deletes files',
  ],
  [/(^|[\s;&|(])(sudo|doas|su)\s/, 'asks for administrator rights'],
  [
    /\b(curl|wget|iwr)\b[^;&]*\|\s*(sudo\s+)?((ba|z)?sh|python3?|node|iex)\b/,
    'runs a script from the network',
  ],
  [
    /\bgit\s+(-\S+\s+(\S+\s+)?)*(push|reset|clean|checkout|restore|switch|stash|commit|rebase|merge|add)\b/,
    "changes git's state",
  ],
  [
    /\w\s+publish(\s|$)|\bdocker\s+push\b|\b(terraform|kubectl|helm|pulumi)\s+(apply|destroy|delete|install|up)\b|\b(run|make)\s+deploy\b/,
    'publishes or deploys',
  ],
  [/(^|[\s;&|(])(curl|wget|ssh|scp|rsync)\s/, 'uses the network'],
  [
    /(^|[\s;&|(])(mkfs\S*|dd|shutdown|reboot|killall|pkill)\s|\bch(mod|own)\s+-R\b|\bdrop\s+(database|table)\b/i,
    'can do damage beyond the project',
  ],
  [
    /--update-?snapshots?\b|--snapshot-update\b|--test-update-snapshots\b/i,
    'rewrites the results that tests expect',
  ],
  [/--pass-?with-?no-?tests\b|--exit-zero\b|--if-present\b/i, 'can pass without checking anything'],
  [/\s--watch(All)?(?![\w=-])/, 'watches for changes and never ends'],
];

/** What the command does that a user should know before approving it. */
export function riskOf(command: string, more: Risk[]): string | null {
  return [...risks, ...more].find(([pattern]) => pattern.test(command))?.[1] ?? null;
}

/** Null for a command that cannot be read. A final `&` leaves an empty last part. */
function partsOf(command: string): Part[] | null {
  const parts: Part[] = [];
  for (const line of command
    .replace(/\\\r?\n/g, ' ')
    .replace(/(&&|\|)\s*\n/g, '$1 ')
    .split('\n')) {
    let part: Part = { after: parts.length > 0 ? ';' : null, words: [] };
    let redirected = false;
    let tokens: ReturnType<typeof parse>;
    try {
      tokens = parse(line.replace(/\d?>&\d|&(?=>)/g, ' '), (name) => `$${name}`);
    } catch {
      return null;
    }
    for (const token of tokens) {
      if (typeof token === 'string' || 'pattern' in token) {
        const word = typeof token === 'string' ? token : token.pattern;
        const prefix = part.words.length === 0 && /^(\w+=.*|[{}]|env|command|exec|time)$/.test(word);
        if (!redirected && !prefix) part.words.push(word);
        redirected = false;
      } else if ('op' in token && separators.has(token.op)) {
        if (part.words.length > 0) parts.push(part);
        part = { after: token.op, words: [] };
      } else {
        redirected = 'op' in token && /^[<>]/.test(token.op);
      }
    }
    if (part.words.length > 0 || part.after === '&') parts.push(part);
  }
  return parts;
}

function provesNothing([program = 'true', ...rest]: string[]): boolean {
  const name = program.replace(/^.*\//, '').toLowerCase();
  if (name === 'exit') return rest.at(-1) === '0';
  if (rest.length === 1 && /^--(version|help)$/.test(rest[0] ?? '')) return true;
  // An interpreter takes its program from one of these flags. To a search they mean something else.
  const script =
    rest.length === 2 && /^-[ec]$/.test(rest[0] ?? '') && !/grep$|^rg$/.test(name) ? (rest[1] ?? '') : null;
  if (script !== null)
    return /^(import sys; ?)?(pass|0|true|((process|sys)\.)?exit\(0?\)|(print|console\.log)\((['"][^'"]*['"]|\d*)\))?;?$/.test(
      script.trim(),
    );
  // `ls dist/app.js` fails when the file is missing.
  return inert.has(name) && (!['ls', 'dir'].includes(name) || rest.every((word) => word.startsWith('-')));
}

function innerScript([program = '', flag = '', script]: string[]): string | null {
  return /(^|\/)((ba|z|da)?sh|cmd)$/.test(program) && /^(-l?c|\/c)$/.test(flag) ? (script ?? null) : null;
}

function textOf(parts: Part[]): string {
  return parts.map(({ after, words }) => [after ?? '', ...words].join(' ').trim()).join(' ');
}
