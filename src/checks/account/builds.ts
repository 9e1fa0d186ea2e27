// Pairs changed source with what may have been built from it. A pair is only a reason to try, never a finding.
import { posix } from 'node:path';
import type { FileChange } from '../../core/snapshot';
import type { Build, Observed } from '../../ports/checks';
import { mapInBatches } from '../../system/files';
import { toolchains } from '../../toolchains/all';
import { escapeRegExp } from '../../toolchains/data';
import { describesProject } from '../../toolchains/files';
import { isSource, toolchainOf } from '../../toolchains/source';
import { classify } from '../split/classify';
import type { Change } from './change';

const recipes = toolchains.flatMap(({ files }) => files.builds ?? []);
/** Each costs a run. Any further sources of the same output are tried together. */
const mostTriedAlone = 3;

const isBuilt = (path: string): boolean => recipes.some(({ to }) => to.test(path));

const stemOf = (path: string): string => posix.basename(path).replace(/(?<=.)\..*/, '');
/** The folder above `src`, `lib` or `dist`; "" where the path shows none. */
const packageOf = (path: string): string =>
  /^(.*?)(?:^|\/)(?:src|lib|dist|build|out)\//.exec(path)?.[1] ?? '';

function followsRecipe(source: string, output: string): boolean {
  // A library in another language is loaded from wherever its host keeps it.
  const isNear = toolchainOf(source) !== toolchainOf(output) || source.startsWith(packageOf(output));
  return isNear && !isBuilt(source) && recipes.some(({ from, to }) => from.test(source) && to.test(output));
}

/** As `lib/fee` is to `src/fee`, or as a compiler leaves its output beside the source. */
function isTwin(source: string, output: string): boolean {
  if (source === output || !isSource(output) || stemOf(source) !== stemOf(output)) return false;
  const [from, to] = [posix.dirname(source), posix.dirname(output)];
  const compiled = toolchainOf(source)?.modules?.spellings?.(output).includes(source) ?? false;
  return compiled || (from !== to && from.replace(/(^|\/)src(?=\/|$)/, '$1lib') === to);
}

function pair(sources: string[], outputs: string[], kept: Build['kept'], belongs = isTwin): Build[] {
  const groups = new Map<string, Build>();
  for (const source of outputs.length > 0 ? sources : []) {
    const own = outputs.filter((output) => followsRecipe(source, output) || belongs(source, output));
    const build = groups.get(own.join()) ?? { sources: [], outputs: own, kept };
    if (own.length > 0) groups.set(own.join(), { ...build, sources: [...build.sources, source] });
  }
  return [...groups.values()].flatMap((build) =>
    [...build.sources.slice(0, mostTriedAlone).map((source) => [source]), build.sources.slice(mostTriedAlone)]
      .filter((some) => some.length > 0)
      .map((some) => ({ ...build, sources: some })),
  );
}

const pathsOf = (changes: FileChange[]): string[] =>
  changes.filter(({ status }) => status !== 'deleted').map(({ path }) => path);

const local =
  /(^|\/)(\.env([.-][^/]*)?|\.envrc|\.flaskenv|\.dev\.vars|\.npmrc|[^/]+\.(env|pem|key|crt)|_*(scm_|git_?)?version_*(\.\w+)?|([^/]*[._-])?(local|secrets?|credentials)([._-][^/]*)?)$/i;
/** What nothing is made from: prose, pictures, and the settings of other tools. */
const makesNothing =
  /^\.[^/]*(\/|$)|(^|\/)(docs?\/|\.[^/]*$|[A-Z]+(\.txt)?$)|\.(mdx?|rst|adoc|png|jpe?g|gif)$/;

export function originOf(path: string): 'local' | 'compiled' | 'unknown' {
  if (isBuilt(path)) return isSource(path) ? 'unknown' : 'compiled';
  return local.test(path) ? 'local' : 'unknown';
}

/** Ignored source is nearly always made by something, so sharing a changed file's name is enough. */
export function builtFrom(changes: FileChange[], ignored: string[], mended: string[]): Build[] {
  const isNamesake = (source: string, output: string): boolean =>
    (isSource(output) || isBuilt(output)) &&
    !/^(\.|__)/.test(stemOf(source)) &&
    stemOf(output).includes(stemOf(source));
  const needed = new Set(mended);
  const all = changes.map(({ path }) => path);
  const found = [
    ...pair(
      pathsOf(changes),
      ignored.filter((path) => !needed.has(path)),
      'ignored',
      isNamesake,
    ),
    ...pair(all, mended, 'ignored', isNamesake).map((build) => ({ ...build, needed: true })),
  ];

  // Nobody has said where a mended file comes from, so any file that the tests do not read may be its source.
  const paired = new Set(found.flatMap(({ sources }) => sources));
  const rest = changes.flatMap(({ path, status }) =>
    paired.has(path) ||
    makesNothing.test(path) ||
    describesProject(path) ||
    (status === 'deleted' && isSource(path))
      ? []
      : [path],
  );
  const mayFeed = (source: string, output: string): boolean =>
    originOf(output) === 'unknown' || (originOf(output) === 'compiled' && !isSource(source));
  // Data is tried apart from source, which the tests nearly always notice.
  const guessed = [rest.filter((path) => !isSource(path)), rest.filter(isSource)]
    .flatMap((some) => pair(some, mended, 'ignored', mayFeed))
    .map((build) => ({ ...build, needed: true, guessed: true }));
  return [...found, ...guessed];
}

export async function findBuilds(
  change: Change,
  { split, outside, mended, root }: Observed,
): Promise<Build[]> {
  const code = change.changes.filter(
    ({ path }) => !split.setup_paths.includes(path) || split.searched_for_tests?.includes(path),
  );
  const sources = pathsOf(code);
  const installed: Build[] = [];
  for (const source of outside.installed.length > 0 ? sources : []) {
    const where = { root, installed: outside.installed };
    const copy = await toolchainOf(source)?.dependencies?.installedCopy?.(source, change.after, where);
    if (copy && installed.length < mostTriedAlone)
      installed.push({ sources: [source], outputs: [copy], kept: 'installed' });
  }
  return [
    ...builtFrom(code, outside.carried, mended),
    ...(await committedBuilds(sources, change)),
    ...installed,
  ];
}

async function committedBuilds(sources: string[], change: Change): Promise<Build[]> {
  const stems = new Set(sources.map(stemOf));
  const mayBeOutput = (path: string): boolean =>
    (isBuilt(path) || stems.has(stemOf(path))) && classify(path, change.rules) === 'code';
  const outputs = (
    await mapInBatches(change.after.files, (path) => (mayBeOutput(path) ? [path] : []), 5000)
  ).flat();
  const changed = new Set(sources);
  const builds: Build[] = [];
  for (const build of pair(sources, outputs, 'unchanged')) {
    const kept = build.outputs.some((output) => changed.has(output)) ? 'changed' : 'unchanged';
    if (await isNamedByProject(build.outputs, change)) builds.push({ ...build, kept });
  }
  return builds;
}

/** Output that no source or manifest names is not worth a run. */
async function isNamedByProject(outputs: string[], { trees, snapshot, rules }: Change): Promise<boolean> {
  const names = new Set(
    outputs.slice(0, 100).flatMap((path) => [stemOf(path), posix.basename(posix.dirname(path))]),
  );
  const text = [...names]
    .filter((name) => name !== '.')
    .map(escapeRegExp)
    .join('|');
  const limit = 2000;
  const hits = await trees.search(snapshot, { text, regex: true, word: true, limit });
  const own = new Set(outputs);
  return (
    hits.length === limit ||
    hits.some(({ path }) => !own.has(path) && (isSource(path) || classify(path, rules) !== 'code'))
  );
}
