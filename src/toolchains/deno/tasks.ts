import { parse } from 'jsonc-parser';
import { foldersUpFrom, joinPath } from '../../core/paths';
import type { Trail } from '../commands';
import { asRecord } from '../data';
import { programName } from '../program-name';
import type { Project } from '../project';

export const manifests = ['deno.json', 'deno.jsonc'];

export const parseConfig = (text: string | null): Record<string, unknown> => asRecord(parse(text ?? ''));

export type Tasks = Record<string, { command: string; dependencies: string[] } | undefined>;

export function tasksIn(text: string | null): Tasks {
  return Object.fromEntries(
    Object.entries(asRecord(parseConfig(text).tasks)).map(([name, task]) => {
      const { command = task, dependencies } = asRecord(task);
      return [
        name,
        {
          command: typeof command === 'string' ? command : '',
          dependencies: Array.isArray(dependencies) ? dependencies.map(String) : [],
        },
      ];
    }),
  );
}

async function nearestConfig(folder: string, project: Project): Promise<[file: string, text: string] | null> {
  for (const above of foldersUpFrom(joinPath(folder, 'deno.json'))) {
    for (const file of manifests.map((name) => joinPath(above, name))) {
      const text = await project.read(file);
      if (text !== null) return [file, text];
    }
  }
  return null;
}

export async function followTasks(words: string[], cwd: string, trail: Trail): Promise<boolean> {
  const [program = '', subcommand, name, ...args] = words.filter((word) => !/^(-q|--quiet)$/.test(word));
  if (programName(program) !== 'deno' || subcommand !== 'task' || name === undefined) return false;
  const [file, text] = (await nearestConfig(cwd, trail.project)) ?? [];
  const task = tasksIn(text ?? null)[name];
  if (file === undefined || !task) return false;
  const { scripts } = trail.reach;
  scripts.set(file, (scripts.get(file) ?? new Set<string>()).add(name));
  const lines = [...task.dependencies.map((each) => `deno task ${each}`), [task.command, ...args].join(' ')];
  for (const line of lines) await trail.follow(line, joinPath(file, '..'));
  return true;
}
