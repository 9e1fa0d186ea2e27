import { parse } from 'jsonc-parser';
import { joinPath } from '../../core/paths';
import type { Trail } from '../commands';
import { valueAt } from '../data';
import { programName } from '../program-name';

export async function followScripts(words: string[], cwd: string, trail: Trail): Promise<boolean> {
  if (programName(words[0] ?? '') !== 'composer') return false;
  const [name = '', ...args] = words.slice(1).filter((word) => !/^(run|run-script|--)$/.test(word));
  const manifest = joinPath(cwd, 'composer.json');
  const script = valueAt(parse((await trail.project.read(manifest)) ?? ''), ['scripts', name]);
  if (script === undefined) return false;
  const { scripts } = trail.reach;
  scripts.set(manifest, (scripts.get(manifest) ?? new Set<string>()).add(name));
  for (const line of [script].flat().map(String)) {
    // A line can also be a method of PHP, or set a variable.
    if (/^(\S+::\w+$|@putenv )/.test(line)) continue;
    await trail.follow(
      [line.replace(/^@(php|composer) /, '$1 ').replace(/^@/, 'composer '), ...args].join(' '),
      cwd,
    );
  }
  return true;
}
