import { joinPath } from '../../core/paths';
import { asRecord } from '../../toolchains/data';
import {
  parseManifest,
  scriptCall,
  scriptNames,
  type ScriptCall,
} from '../../toolchains/javascript/package-scripts';
import { programName } from '../../toolchains/program-name';
import type { Project } from '../../toolchains/project';
import { expandVariables, makefileNames, parseMakefile, reachedEntries } from './makefile';
import { simpleCommands, unwrap } from './shell';

export interface Invocation {
  /** Without wrappers: the program that does the work and its arguments. */
  words: string[];
  /** As written. */
  written: string[];
  folder: string;
}

/** What commands stand for, followed through package scripts, Makefiles and shell scripts. */
export interface Reach {
  invocations: Invocation[];
  /** Script names by package.json. */
  scripts: Map<string, Set<string>>;
  /** Target lists by Makefile; an empty list is the default target. */
  targets: Map<string, string[][]>;
  shellScripts: Set<string>;
}

export async function reachOf(commands: string[], folder: string, project: Project): Promise<Reach> {
  const reach: Reach = { invocations: [], scripts: new Map(), targets: new Map(), shellScripts: new Set() };
  const visited = new Set<string>();

  async function follow(script: string, start: string): Promise<void> {
    // Scripts can call each other in a ring, with arguments that grow on each round.
    if (visited.has(`${start}\0${script}`) || visited.size > 2000) return;
    visited.add(`${start}\0${script}`);
    let cwd = start;
    for (const written of simpleCommands(script)) {
      const words = unwrap(written);
      if (words[0] === 'cd') cwd = /[$~]/.test(words[1] ?? '$') ? cwd : joinPath(cwd, words[1] ?? '');
      else if (words.length > 0 && !(await expand(words, cwd)))
        reach.invocations.push({ words, written, folder: cwd });
    }
  }

  async function expand(words: string[], cwd: string): Promise<boolean> {
    const [first = '', ...args] = words;
    const call = scriptCall(words);
    if (call) return followScripts(call, cwd, programName(first));
    if (/^g?make$/.test(programName(first))) return followMake(args, cwd);
    const isShell = /^((ba|z|da)?sh|source|\.)$/.test(programName(first));
    const operand = isShell ? args.find((word) => !word.startsWith('-')) : first;
    if (operand === undefined || !(isShell || operand.includes('/'))) return false;
    if (isShell && args.some((word) => /^-\w*c$/.test(word))) return follow(operand, cwd).then(() => true);

    const file = joinPath(cwd, operand);
    const text = /(^|\/)(mvnw|gradlew|node_modules\/.*)$/.test(file) ? null : await project.read(file);
    if (text === null || !(isShell || file.endsWith('.sh') || /^#!.*\b(ba|z|da)?sh\b/.test(text)))
      return false;
    reach.shellScripts.add(file);
    await follow(text, cwd);
    return true;
  }

  async function followScripts(call: ScriptCall, cwd: string, program: string): Promise<boolean> {
    const own = await nearestManifest(joinPath(cwd, call.folder), project);
    const members = call.recursive ? (await project.packages()).filter((file) => file !== own) : [];
    let found = false;
    for (const manifest of call.recursive ? members : [own]) {
      const scripts = asRecord(parseManifest(await project.read(manifest)).scripts);
      for (const name of scriptNames(call.names, Object.keys(scripts))) {
        reach.scripts.set(manifest, (reach.scripts.get(manifest) ?? new Set<string>()).add(name));
        const script = scripts[name];
        if (typeof script !== 'string') continue;
        found = true;
        const args = call.names.includes(name) && !call.recursive ? call.args : [];
        await follow([script, ...args].join(' '), joinPath(manifest, '..'));
      }
    }
    // pnpm and Yarn run an installed program when no script has its name.
    if (found || !/^(pnpm|yarn)$/.test(program) || call.names[0] === 'test') return found;
    await follow([...call.names, ...call.args].join(' '), cwd);
    return true;
  }

  async function followMake(args: string[], start: string): Promise<boolean> {
    const valueOf = (flag: string): string | undefined => args.find((_, index) => args[index - 1] === flag);
    const cwd = joinPath(start, valueOf('-C') ?? '.');
    const targets = args.filter(
      (word, index) => !/^-|=|^\d+$/.test(word) && !/^-[Cf]$/.test(args[index - 1] ?? ''),
    );
    const given = valueOf('-f');
    const files = new Set<string>();
    for (const file of (given ? [given] : makefileNames).map((name) => joinPath(cwd, name))) {
      if (files.size === 0 && (await project.read(file)) !== null) files.add(file);
    }
    const entries = [];
    for (const file of files) {
      const own = parseMakefile((await project.read(file)) ?? '');
      entries.push(...own);
      for (const { value } of own.filter(({ kind }) => kind === 'directive')) {
        const included = /^[-s]?include\s+(.*)/.exec(value)?.[1]?.split(/\s+/) ?? [];
        for (const name of included) files.add(joinPath(cwd, name));
      }
    }
    const reached = reachedEntries(entries, targets);
    // Names reached through one file may be defined in another.
    const lists = [targets, reached.flatMap(({ names }) => names)];
    for (const file of files) reach.targets.set(file, [...(reach.targets.get(file) ?? []), ...lists]);
    for (const line of reached.flatMap(({ recipe }) => recipe)) {
      await follow(expandVariables(line, entries).replace(/^[@+\-\s]+/, ''), cwd);
    }
    return reached.length > 0;
  }

  for (const command of commands) await follow(command, folder);
  return reach;
}

async function nearestManifest(folder: string, project: Project): Promise<string> {
  const file = joinPath(folder, 'package.json');
  if (folder === '' || /^(\/|\.\.)/.test(folder) || (await project.read(file)) !== null) return file;
  return nearestManifest(joinPath(folder, '..'), project);
}
