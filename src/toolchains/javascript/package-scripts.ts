import picomatch from 'picomatch';
import { asRecord } from '../data';
import { programName } from '../program-name';

export interface ScriptCall {
  /** Script names, or patterns of them. */
  names: string[];
  /** Relative to where the command runs. */
  folder: string;
  /** The scripts are those of the workspace's packages. */
  recursive: boolean;
  /** Passed on to the script. */
  args: string[];
}

const folderFlags = /^(--prefix|-C|--dir|--cwd)$/;
const packageFlags = /^(-w|--workspace|--filter|-F|--scope)$/;

/** What a package manager or a task runner was asked to run; null for other programs. */
export function scriptCall(words: string[]): ScriptCall | null {
  const program = programName(words[0] ?? '');
  const args = words.slice(1).flatMap((word) => (word.startsWith('--') ? word.split(/=(.*)/, 2) : [word]));
  const operands = args.filter(
    (word, index) =>
      !word.startsWith('-') &&
      ![folderFlags, packageFlags].some((flags) => flags.test(args[index - 1] ?? '')),
  );
  const call = { folder: '.', recursive: false, args: [] };
  if (/^(npm-run-all2?|run-[sp])$/.test(program)) return { ...call, names: operands };
  if (/^(turbo|lerna|nx|wsrun)$/.test(program)) return { ...call, names: operands, recursive: true };
  if (program === 'node' && args[0] === '--run') return { ...call, names: operands.slice(0, 1) };
  if (program === 'concurrently') {
    return { ...call, names: operands.map((word) => word.replace(/^(npm|pnpm|yarn)(:| run | )/, '')) };
  }
  if (!/^(npm|pnpm|yarn|bun)$/.test(program) || (program === 'bun' && operands[0] === 'test')) return null;

  const [name] = operands
    .slice(operands[0] === 'workspace' ? 2 : 0)
    .filter((word) => !/^(run|run-script|workspaces|foreach|recursive)$/.test(word));
  if (name === undefined) return null;
  return {
    names: [/^(t|tst)$/.test(name) ? 'test' : name],
    folder: args.find((_, index) => folderFlags.test(args[index - 1] ?? '')) ?? '.',
    recursive: args.some(
      (word) => packageFlags.test(word) || /^(-r|--recursive|--?ws|(--)?workspaces?)$/.test(word),
    ),
    args: words.slice(words.indexOf(name) + 1).filter((word) => word !== '--'),
  };
}

export function parseManifest(text: string | null): Record<string, unknown> {
  try {
    return asRecord(JSON.parse(text ?? ''));
  } catch {
    return {};
  }
}

/** With the scripts that run before and after them, whether or not those exist yet. */
export function scriptNames(patterns: string[], existing: string[]): string[] {
  return patterns
    .flatMap((pattern) =>
      pattern.includes('*') ? existing.filter((name) => picomatch(pattern)(name)) : [pattern],
    )
    .flatMap((name) => [`pre${name}`, name, `post${name}`]);
}
