import { posix } from 'node:path';
import { parse } from 'jsonc-parser';
import { asRecord, escapeRegExp } from '../data';
import type { TreeProject } from '../project';
import type { Sides } from '../toolchain';
import { isScript } from './syntax';

/** The paths that each name stands for. A name and its paths may hold one `*`. */
type Aliases = Map<string, string[]>;

const declaresAliases = /(^|\/)(package|[tj]sconfig[\w.-]*)\.json$/;
const mostImports = 20_000;

const moduleOf = (path: string): string => path.replace(/(\/index)?\.[cm]?[jt]sx?$/, '');

/** An alias counts as code, so every cell with the new code follows it, and none would run the edited file. */
export async function findDiversions(change: Sides): Promise<{ manifest: string; message: string }[]> {
  const { base, snapshot, edited } = change;
  const diversions = [];
  for (const manifest of edited.filter((path) => declaresAliases.test(path))) {
    const [before, after] = [await readAliases(manifest, base), await readAliases(manifest, snapshot)];
    if (before.size === 0 || JSON.stringify([...before]) === JSON.stringify([...after])) continue;
    const modules = new Map(edited.filter(isScript).map((path) => [moduleOf(path), path]));
    for (const specifier of await importedOnlyByTests(before, manifest, change)) {
      const targets = resolve(specifier, before);
      if (targets.join() === resolve(specifier, after).join()) continue;
      const file = targets.map((target) => modules.get(moduleOf(target))).find(Boolean);
      if (file === undefined) continue;
      const message = `The tests reached ${file} as "${specifier}", which ${manifest} now points elsewhere, so the edit to that file may go untested. Restore the alias, or repoint it in a change of its own.`;
      diversions.push({ manifest, message });
    }
  }
  return diversions;
}

async function readAliases(manifest: string, project: TreeProject): Promise<Aliases> {
  const { imports, compilerOptions } = asRecord(parse((await project.read(manifest)) ?? ''));
  const { paths, baseUrl } = asRecord(compilerOptions);
  const folder = posix.join(manifest, '..', typeof baseUrl === 'string' ? baseUrl : '');
  const targetsOf = (value: unknown): string[] =>
    typeof value === 'string'
      ? [posix.join(folder, value)]
      : Object.values(asRecord(value)).flatMap(targetsOf);
  return new Map(Object.entries(asRecord(imports ?? paths)).map(([name, value]) => [name, targetsOf(value)]));
}

/** An exact name comes first, then the pattern with the longest start. */
function resolve(specifier: string, aliases: Aliases): string[] {
  const patterns = [...aliases].sort(([a], [b]) => b.indexOf('*') - a.indexOf('*'));
  const matches = patterns.flatMap(([name, targets]) => {
    const match = new RegExp(`^${patternOf(name)}$`).exec(specifier);
    return match ? [targets.map((target) => target.replaceAll('*', () => match[1] ?? ''))] : [];
  });
  return aliases.get(specifier) ?? matches[0] ?? [];
}

const patternOf = (name: string): string => name.split('*').map(escapeRegExp).join(`([^'" ]+)`);

/** Judged at the base, so that a change cannot hand an alias to the program. */
async function importedOnlyByTests(aliases: Aliases, manifest: string, change: Sides): Promise<string[]> {
  const text = `['"](${[...aliases.keys()].map(patternOf).join('|')})['"]`;
  const under = manifest.includes('/') ? { under: posix.dirname(manifest) } : {};
  const hits = await change.trees.search(change.base.tree, {
    text,
    regex: true,
    limit: mostImports,
    ...under,
  });
  const [ofTests, ofProgram] = [new Set<string>(), new Set<string>()];
  for (const hit of hits.filter(({ path }) => isScript(path))) {
    const users = change.isCode(hit.path) ? ofProgram : ofTests;
    for (const [, specifier = ''] of hit.text.matchAll(new RegExp(text, 'g'))) users.add(specifier);
  }
  return [...ofTests].filter((specifier) => !ofProgram.has(specifier));
}
