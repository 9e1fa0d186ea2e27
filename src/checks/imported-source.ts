import { posix } from 'node:path';
import type { ImportsRequest } from '../ports/checks';
import { mapInBatches } from '../system/files';
import { isSource, outlineOf, toolchainOf } from '../toolchains/source';
import { classify, isTest } from './split/classify';

const testFilesRead = 200;
const mostFiles = 1000;

/** Source files that the tests' imports seem to name, the likeliest first. Tests that name none run none. */
export async function importedSource({ trees, tree, folder, ran, rules }: ImportsRequest): Promise<string[]> {
  const under = folder && `${folder}/`;
  const keep = async (paths: readonly string[], wanted: (path: string) => boolean): Promise<string[]> =>
    (await mapInBatches(paths, (path) => (wanted(path) ? [path] : []), 5000)).flat();
  const files = await keep(
    await trees.list(tree),
    (path) => path.startsWith(under) && isSource(path) && !/\.d\.\w+$/.test(path),
  );
  const tests = await keep(files, (path) => isTest(path, rules) && (ran?.includes(path) ?? true));

  const named = new Set<string>();
  for (const path of tests.slice(0, testFilesRead)) {
    for (const name of await moduleNames(path, (await trees.read(tree, path)) ?? '')) named.add(name);
  }
  const depthOfMatch = (path: string): number =>
    path
      .slice(under.length, -posix.extname(path).length)
      .split('/')
      .reverse()
      .findIndex((part) => named.has(part));
  const source = await keep(files, (path) => depthOfMatch(path) >= 0 && classify(path, rules) === 'code');
  return source
    .map((path) => ({ path, depth: depthOfMatch(path) }))
    .sort((one, other) => one.depth - other.depth)
    .slice(0, mostFiles)
    .map(({ path }) => path);
}

async function moduleNames(path: string, text: string): Promise<string[]> {
  const modules = toolchainOf(path)?.modules;
  // Without a parser, what a line says that it loads will do: a wrong name only breaks one more file.
  const specifiers =
    (await outlineOf(path, text))?.imports ??
    [...text.matchAll(/^\s*(?:import|require\w*|use)\b[\s('"]*([\w./:@-]+)/gm)].map(([, name = '']) => name);
  return specifiers
    .filter((specifier) => !modules?.isBuiltIn?.(specifier))
    .flatMap((specifier) =>
      /^[./]+$/.test(specifier) ? (modules?.entry ?? []) : specifier.split(/[/.:@{},\s]+/),
    )
    .concat(modules?.packageRoot ?? []);
}
