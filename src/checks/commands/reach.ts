import { joinPath } from '../../core/paths';
import { toolchains } from '../../toolchains/all';
import type { Reach } from '../../toolchains/commands';
import { anyOf } from '../../toolchains/file-kinds';
import { programName } from '../../toolchains/program-name';
import type { Project } from '../../toolchains/project';
import { isPlain, runnerOf } from './programs';
import { simpleCommands, unwrap } from './shell';

const launchers = anyOf(...toolchains.map(({ commands }) => commands?.launchers));

export async function reachOf(commands: string[], folder: string, project: Project): Promise<Reach> {
  const reach: Reach = {
    invocations: [],
    scripts: new Map(),
    targets: new Map(),
    shellScripts: new Set(),
    libraries: new Set(),
  };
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
        reach.invocations.push({
          words,
          written,
          folder: cwd,
          runner: runnerOf(words),
          plain: isPlain(words),
        });
    }
  }

  async function expand(words: string[], cwd: string): Promise<boolean> {
    const [first = '', ...args] = words;
    for (const { commands: known } of toolchains) {
      if (await known?.follow?.(words, cwd, { project, reach, follow })) return true;
    }
    const isShell = /^((ba|z|da)?sh|source|\.)$/.test(programName(first));
    const operand = isShell ? args.find((word) => !word.startsWith('-')) : first;
    if (operand === undefined || !(isShell || operand.includes('/'))) return false;
    if (isShell && args.some((word) => /^-\w*c$/.test(word))) return follow(operand, cwd).then(() => true);

    const file = joinPath(cwd, operand);
    const text = launchers.test(file) ? null : await project.read(file);
    if (text === null || !(isShell || file.endsWith('.sh') || /^#!.*\b(ba|z|da)?sh\b/.test(text)))
      return false;
    reach.shellScripts.add(file);
    if (/^(source|\.)$/.test(first) && /^\s*(function \w|[\w:-]+ *\(\))/m.test(text))
      reach.libraries.add(file);
    await follow(text, cwd);
    return true;
  }

  for (const command of commands) await follow(command, folder);
  return reach;
}
