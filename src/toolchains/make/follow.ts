import { joinPath } from '../../core/paths';
import type { Trail } from '../commands';
import { programName } from '../program-name';
import { expandVariables, makefileNames, parseMakefile, reachedEntries } from './makefile';

export async function followMake(
  [program = '', ...args]: string[],
  start: string,
  trail: Trail,
): Promise<boolean> {
  if (!/^g?make$/.test(programName(program))) return false;
  const { project, reach } = trail;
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
    await trail.follow(expandVariables(line, entries).replace(/^[@+\-\s]+/, ''), cwd);
  }
  return reached.length > 0;
}
