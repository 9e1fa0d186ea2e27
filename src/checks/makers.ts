// Commands of the project's own that may make an ignored file. Nobody asked for them, so only harmless ones count.
import { posix } from 'node:path';
import { riskOf } from '../core/contract/command-risks';
import { filesIn, foldersUpFrom, joinPath } from '../core/paths';
import type { ImportsRequest } from '../ports/checks';
import { toolchains } from '../toolchains/all';
import type { TreeProject } from '../toolchains/project';
import { projectInTree } from './commands/projects';
import { reachOf } from './commands/reach';

const risks = toolchains.flatMap((toolchain) => toolchain.risks ?? []);
const task =
  /^(pre)?(gen(erate)?|code-?gen|protos?|protoc|compile|build)([:_-](?!.*(watch|dev|doc|site|image|release|prod))[\w:-]+)?$/;
/** What reaches past the copy, or never ends. */
const outreach = /(^| )(docker|podman|kubectl|install|develop|deploy|migrate|push|publish|--watch)( |$)/;
const mostFolders = 8;

export async function makersOf(
  outputs: string[],
  { trees, tree, folder, rules }: Omit<ImportsRequest, 'ran'>,
): Promise<string[]> {
  const project = await projectInTree(trees, tree);
  const folders = [...new Set([...outputs.flatMap(foldersUpFrom), folder])]
    // A folder's name goes into a shell command.
    .filter((each) => /^[\p{L}\p{N}_@./-]*$/u.test(each) && filesIn(project.files, each).length > 0)
    .slice(-mostFolders);
  const found: string[] = [];
  for (const at of folders) {
    const place = {
      project,
      folder: at,
      outputs,
      commands: rules.commands,
      isTask: (name: string) => task.test(name),
    };
    const scripts = await scriptsNaming(outputs, at, project);
    for (const { copy } of toolchains) {
      const commands = (await copy?.makers?.({ ...place, scripts })) ?? [];
      const way = posix.relative(`/${folder}`, `/${at}`);
      found.push(...commands.map((command) => (way === '' ? command : `cd ${way} && ${command}`)));
    }
  }
  const harmless: string[] = [];
  for (const command of new Set(found))
    if (!rules.build_commands.includes(command) && (await isHarmless(command, folder, project)))
      harmless.push(command);
  // A generator is quicker than a whole build, and often has to come before it.
  const isBuild = (command: string): number => Number(/build|compile/.test(command));
  return harmless.sort((one, other) => isBuild(one) - isBuild(other));
}

/** Files that are named like such a task and that mention an output, relative to the folder. */
async function scriptsNaming(outputs: string[], folder: string, project: TreeProject): Promise<string[]> {
  const names = [
    ...new Set(outputs.flatMap((path) => [posix.basename(path), posix.basename(posix.dirname(path))])),
  ];
  const scripts: string[] = [];
  for (const below of ['', 'scripts', 'script', 'tools', 'bin']) {
    for (const path of filesIn(project.files, joinPath(folder, below))) {
      const { name, base } = posix.parse(path);
      const text = task.test(name) && /^[\w.-]+$/.test(base) ? await project.read(path) : null;
      if (text && riskOf(text, risks) === null && names.some((each) => each !== '.' && text.includes(each)))
        scripts.push(joinPath(below, base));
    }
  }
  return scripts;
}

async function isHarmless(command: string, folder: string, project: TreeProject): Promise<boolean> {
  const { invocations } = await reachOf([command], folder, project);
  return invocations.every(({ written }) => {
    const line = written.join(' ');
    // A build may clear its own output first.
    const clearsOwn = written[0] === 'rm' && !/ [/~]|\$|\.\./.test(line);
    return clearsOwn || (riskOf(line, risks) === null && !outreach.test(line));
  });
}
