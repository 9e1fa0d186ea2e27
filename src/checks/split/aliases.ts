import { posix } from 'node:path';
import { parse } from 'jsonc-parser';
import type { ChangeRequest } from '../../engine/ports/checks';
import { asRecord } from '../../toolchains/data';
import type { TreeProject } from '../../toolchains/project';
import { classify, isScript } from './classify';
import { escape, moduleOf } from './references';

/** An import name that leads the tests, and only them, away from a file that the change edits. */
export interface Diversion {
  manifest: string;
  specifier: string;
  file: string;
}

/** The paths that each name stands for. A name and its paths may hold one `*`. */
type Aliases = Map<string, string[]>;

const declaresAliases = /(^|\/)(package|[tj]sconfig[\w.-]*)\.json$/;
const mostImports = 20_000;

/** An alias counts as code, so every cell with the new code follows it, and none would run the edited file. */
export async function findDiversions(
  request: ChangeRequest,
  base: TreeProject,
  snapshot: TreeProject,
): Promise<Diversion[]> {
  const edited = request.changes.filter(({ status }) => status === 'modified').map(({ path }) => path);
  const diversions: Diversion[] = [];
  for (const manifest of edited.filter((path) => declaresAliases.test(path))) {
    const [before, after] = [await readAliases(manifest, base), await readAliases(manifest, snapshot)];
    if (before.size === 0 || JSON.stringify([...before]) === JSON.stringify([...after])) continue;
    const modules = new Map(edited.filter(isScript).map((path) => [moduleOf(path), path]));
    for (const specifier of await importedOnlyByTests(before, manifest, request)) {
      const targets = resolve(specifier, before);
      if (targets.join() === resolve(specifier, after).join()) continue;
      const file = targets.map((target) => modules.get(moduleOf(target))).find(Boolean);
      if (file !== undefined) diversions.push({ manifest, specifier, file });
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

const patternOf = (name: string): string => name.split('*').map(escape).join(`([^'" ]+)`);

/** Judged at the base, so that a change cannot hand an alias to the program. */
async function importedOnlyByTests(
  aliases: Aliases,
  manifest: string,
  { trees, base, rules }: ChangeRequest,
): Promise<string[]> {
  const text = `['"](${[...aliases.keys()].map(patternOf).join('|')})['"]`;
  const under = manifest.includes('/') ? { under: posix.dirname(manifest) } : {};
  const hits = await trees.search(base, { text, regex: true, limit: mostImports, ...under });
  const [ofTests, ofProgram] = [new Set<string>(), new Set<string>()];
  for (const hit of hits.filter(({ path }) => isScript(path))) {
    const users = classify(hit.path, rules) === 'code' ? ofProgram : ofTests;
    for (const [, specifier = ''] of hit.text.matchAll(new RegExp(text, 'g'))) users.add(specifier);
  }
  return [...ofTests].filter((specifier) => !ofProgram.has(specifier));
}
