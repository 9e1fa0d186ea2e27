import picomatch from 'picomatch';
import { joinPath } from '../../core/paths';
import type { Trail } from '../commands';
import { asRecord } from '../data';
import { programName } from '../program-name';
import type { Project } from '../project';

interface ScriptCall {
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
function scriptCall(words: string[]): ScriptCall | null {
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

function matches(expression: string, name: string): boolean {
  try {
    return new RegExp(expression).test(name);
  } catch {
    return false;
  }
}

/** With the scripts that run before and after them, whether or not those exist yet. */
function scriptNames(patterns: string[], existing: string[]): string[] {
  return patterns
    .flatMap((pattern) => {
      // pnpm takes a regular expression between slashes.
      if (/^\/.+\/$/.test(pattern)) return existing.filter((name) => matches(pattern.slice(1, -1), name));
      return pattern.includes('*') ? existing.filter((name) => picomatch(pattern)(name)) : [pattern];
    })
    .flatMap((name) => [`pre${name}`, name, `post${name}`]);
}

export async function followScripts(words: string[], cwd: string, trail: Trail): Promise<boolean> {
  const { project, reach } = trail;
  const call = scriptCall(words);
  if (!call) return false;
  const own = await nearestManifest(joinPath(cwd, call.folder), project);
  const manifests = call.recursive
    ? (await project.manifests('package.json')).filter((file) => file !== own)
    : [own];
  let found = false;
  for (const manifest of manifests) {
    const scripts = asRecord(parseManifest(await project.read(manifest)).scripts);
    for (const name of scriptNames(call.names, Object.keys(scripts))) {
      reach.scripts.set(manifest, (reach.scripts.get(manifest) ?? new Set<string>()).add(name));
      const script = scripts[name];
      if (typeof script !== 'string') continue;
      found = true;
      const args = call.names.includes(name) && !call.recursive ? call.args : [];
      await trail.follow([script, ...args].join(' '), joinPath(manifest, '..'));
    }
  }
  // pnpm and Yarn run an installed program when no script has its name.
  if (found || !/^(pnpm|yarn)$/.test(programName(words[0] ?? '')) || call.names[0] === 'test') return found;
  await trail.follow([...call.names, ...call.args].join(' '), cwd);
  return true;
}

async function nearestManifest(folder: string, project: Project): Promise<string> {
  const file = joinPath(folder, 'package.json');
  if (folder === '' || /^(\/|\.\.)/.test(folder) || (await project.read(file)) !== null) return file;
  return nearestManifest(joinPath(folder, '..'), project);
}
